/* The instructions that the kernels spell out, in plain C and at any width. With these in their
 * place, the AVX-512 and AVX-VNNI kernels run on a CPU or an emulator that has only AVX2. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#define __AVX512BW__ 1
#define __AVX512VNNI__ 1
#define __AVXVNNI__ 1

#define LANES(type, name, value)              \
    __typeof__(value) name##_whole = (value); \
    type name[sizeof(value) / sizeof(type)];  \
    memcpy(name, &name##_whole, sizeof name)
#define EACH(out, type, lane)                                                   \
    type o[sizeof(out) / sizeof(type)];                                         \
    for (unsigned i = 0; i < sizeof o / sizeof *o; i++) o[i] = (type)(lane);    \
    memcpy(&(out), o, sizeof o)
#define OF_TWO(out, first, second, from, to, lane) \
    do { LANES(from, xs, first); LANES(from, ys, second); EACH(out, to, lane); } while (0)
#define WIDEN(out, in, from, to) do { EACH(out, to, ((const from *)&(in))[i]); } while (0)
#define DOT(at) (uint8_t)xs[4 * i + at] * ys[4 * i + at]

#define vmaxps(out, x, y) OF_TWO(out, x, y, float, float, xs[i] > ys[i] ? xs[i] : ys[i])
#define vminps(out, x, y) OF_TWO(out, x, y, float, float, xs[i] < ys[i] ? xs[i] : ys[i])
#define vpmaxsd(out, x, y) OF_TWO(out, x, y, int32_t, int32_t, xs[i] > ys[i] ? xs[i] : ys[i])
#define vpminsd(out, x, y) OF_TWO(out, x, y, int32_t, int32_t, xs[i] < ys[i] ? xs[i] : ys[i])
#define vpmuldq(out, x, y) OF_TWO(out, x, y, int32_t, int64_t, (int64_t)xs[2 * i] * ys[2 * i])
#define vpmaddwd(out, x, y) \
    OF_TWO(out, x, y, int16_t, int32_t, xs[2 * i] * ys[2 * i] + xs[2 * i + 1] * ys[2 * i + 1])
#define vpdpbusd(sum, x, y) \
    OF_TWO(sum, x, y, int8_t, int32_t, sum[i] + DOT(0) + DOT(1) + DOT(2) + DOT(3))
#define vpmovsxbw(out, x) WIDEN(out, x, int8_t, int16_t)
#define vpmovsxbd(out, x) WIDEN(out, x, int8_t, int32_t)
#define vpmovsdb(out, x) \
    OF_TWO(out, x, x, int32_t, int8_t, xs[i] > 127 ? 127 : xs[i] < -128 ? -128 : xs[i])
#define vcvtph2ps(out, x) WIDEN(out, x, _Float16, float)
#define vmovups(out, mask, x) do { EACH(out, float, mask >> i & 1 ? (x)[i] : 0); } while (0)
#define vreduceps(out, x) OF_TWO(out, x, x, float, float, xs[i] - floorf(xs[i]))
#define vscalefps(out, x, y) OF_TWO(out, x, y, float, float, xs[i] * exp2f(floorf(ys[i])))
