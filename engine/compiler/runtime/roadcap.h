/* Runs models that `roadcap model compile` has written. C99, with no heap of its own.
 *
 * Compile roadcap.c with -DROADCAP_THREADS -pthread for several threads and for roadcap_start.
 * A session is for one caller at a time.
 */
#ifndef ROADCAP_H
#define ROADCAP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Every call returns one of these. After a failure, roadcap_last_error says more. */
enum {
    ROADCAP_OK = 0,
    ROADCAP_BAD_ARGUMENT = 1,
    ROADCAP_NO_MEMORY = 2,
    ROADCAP_NOT_BOUND = 3,
    ROADCAP_NO_THREADS = 4,
    ROADCAP_BUSY = 5
};

enum { ROADCAP_FLOAT32, ROADCAP_INT8, ROADCAP_UINT8, ROADCAP_INT32, ROADCAP_INT64 };

/* Which outputs to compute, by their place in the model. Those from the 32nd on share a bit. */
#define ROADCAP_OUTPUT(index) ((uint32_t)1 << ((index) < 31 ? (index) : 31))
#define ROADCAP_ALL UINT32_MAX

#define ROADCAP_MOST_THREADS 16
#define ROADCAP_ALIGNMENT 64
#define ROADCAP_CREW_BYTES 1024
/* A session without its arena, for a model with this many inputs and outputs. */
#define ROADCAP_SESSION_BYTES(buffers) ((20 + (buffers)) * sizeof(void *) + 2 * ROADCAP_ALIGNMENT)

typedef struct {
    const char *name;
    int type, rank;
    int32_t shape[6];
    size_t bytes;
    float scale; /* real = scale * (stored - zero_point); 0 where it isn't quantised */
    int32_t zero_point;
} roadcap_tensor;

typedef struct {
    int input_count, output_count;
    const roadcap_tensor *inputs, *outputs;
    const struct rc_plan *plan; /* private */
} roadcap_model;

/* Zero is the default for each. Give either `memory` or `allocate`. */
typedef struct {
    int threads;
    void *memory; /* at least roadcap_memory_bytes, at any address */
    size_t memory_bytes;
    void *(*allocate)(size_t bytes, void *user);
    void (*release)(void *memory, void *user);
    int shared_arena;                    /* leave the arena out, for roadcap_set_arena to give */
    const void *weights;                 /* for a library built without them; 64-byte aligned */
    void (*pin)(int thread, void *user); /* called on each thread as it joins a run */
    void *user;
    /* The threads then sleep between runs, until roadcap_destroy, which must be called. They are
     * pinned once. It takes ROADCAP_CREW_BYTES more memory. */
    int keep_threads;
} roadcap_options;

/* Operators take turns at a few rows each, so one is done when end_row == rows. */
typedef struct {
    int index;
    const char *name;
    int first_row, end_row, rows;
} roadcap_progress;

typedef struct roadcap_session roadcap_session;
typedef void roadcap_observer(const roadcap_progress *progress, void *user);
typedef void roadcap_done(int code, void *user);

int roadcap_memory_bytes(const roadcap_model *model, const roadcap_options *options, size_t *bytes);
int roadcap_create(const roadcap_model *model, const roadcap_options *options,
                   roadcap_session **session);
/* Waits for a started run. Memory from `allocate` goes to `release`. */
int roadcap_destroy(roadcap_session *session);

/* An arena holds nothing between runs, so models that run in turn can share the largest. */
int roadcap_arena_bytes(const roadcap_model *model, int threads, size_t *bytes);
int roadcap_set_arena(roadcap_session *session, void *arena, size_t bytes);

/* The buffers stay the caller's, and must not overlap. A run never writes to an input. */
int roadcap_bind_input(roadcap_session *session, int index, const void *buffer, size_t bytes);
int roadcap_bind_output(roadcap_session *session, int index, void *buffer, size_t bytes);

/* Runs only what these outputs need. The others needn't be bound, unless a wanted one is made
 * from them. */
int roadcap_run(roadcap_session *session, uint32_t outputs);

/* The same on another thread, which then calls `done`, if given. Until roadcap_wait has returned
 * the session is busy, also for `done`. */
int roadcap_start(roadcap_session *session, uint32_t outputs, roadcap_done *done, void *user);
int roadcap_wait(roadcap_session *session);

/* Calls `observer` after each operator's turn, or with NULL stops doing so. Like `pin`, it must
 * not use the session. */
int roadcap_observe(roadcap_session *session, roadcap_observer *observer, void *user);

/* Why this thread's last failed call failed. */
const char *roadcap_last_error(void);

#ifdef __cplusplus
}
#endif
#endif
