/* Sessions: their memory and buffers, and the walk through a model's plan. */
#ifdef ROADCAP_THREADS
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200112L
#endif
#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#define PER_THREAD __thread
#define MOST_THREADS ROADCAP_MOST_THREADS
#else
#define PER_THREAD
#define MOST_THREADS 1
#endif

#include <string.h>

#include "roadcap_plan.h"

typedef struct crew crew;

struct roadcap_session {
    const roadcap_model *model;
    int threads, busy;
    uint32_t outputs; /* of the run in hand */
    void *allocated, *user;
    void (*release)(void *memory, void *user);
    void (*pin)(int thread, void *user);
    roadcap_observer *observer;
    void *observer_user;
#ifdef ROADCAP_THREADS
    crew *kept;
    pthread_t starter;
    roadcap_done *done;
    void *done_user;
#endif
    unsigned char *places[]; /* by an operand's `place` */
};

typedef char session_fits[sizeof(roadcap_session) <= (20 - RC_BUFFERS) * sizeof(void *) ? 1 : -1];

static PER_THREAD const char *last_error = "";

static int fail(int code, const char *why) {
    last_error = why;
    return code;
}

static int missing(void) { return fail(ROADCAP_BAD_ARGUMENT, "an argument is NULL"); }

static int idle(const roadcap_session *session) {
    if (!session) return missing();
    return session->busy ? fail(ROADCAP_BUSY, "a run was started: wait for it") : ROADCAP_OK;
}

static unsigned char *aligned(void *memory, size_t alignment) {
    return (unsigned char *)memory + (-(uintptr_t)memory & (alignment - 1));
}

static size_t arena_bytes(const struct rc_plan *plan, int threads) {
    return plan->arena_bytes + (size_t)threads * plan->scratch_bytes;
}

/* One thread's share of a turn. */
static void do_share(const roadcap_session *session, const rc_turn *turn, int share, int shares) {
    const struct rc_plan *plan = session->model->plan;
    const rc_step *step = &plan->steps[turn->step];
    rc_call call;
    for (int at = 0; at < 3; at++) {
        const rc_operand *operand = &step->operands[at];
        rc_rows *rows = at ? &call.in[at - 1] : &call.out;
        rows->base = session->places[operand->place] + operand->offset;
        rows->lent = session->places[step->lender];
        rows->rows = operand->rows;
        rows->pitch = operand->pitch;
    }
    call.weights = session->places[RC_WEIGHTS] + step->weights;
    call.scratch = session->places[RC_ARENA] + arena_bytes(plan, share);
    call.first = turn->first;
    call.end = turn->end;
    call.thread = share;
    call.threads = shares;
    step->kernel(&call);
}

#ifdef ROADCAP_THREADS
#include "roadcap_crew.h"
#endif

static void walk(const roadcap_session *session, crew *helpers) {
    const struct rc_plan *plan = session->model->plan;
    if (session->pin) session->pin(0, session->user);
    for (const rc_turn *turn = plan->turns; turn < plan->turns + plan->turn_count; turn++) {
        const rc_step *step = &plan->steps[turn->step];
        if (!(step->serves & session->outputs)) continue;
        if (!helpers) do_share(session, turn, 0, 1);
#ifdef ROADCAP_THREADS
        else crew_share(helpers, turn);
#endif
        if (session->observer) {
            const roadcap_progress done = {turn->step, step->name, turn->first, turn->end,
                                           (int)step->rows};
            session->observer(&done, session->observer_user);
        }
    }
}

#ifdef ROADCAP_THREADS
static void compute(const roadcap_session *session) {
    if (session->threads == 1) {
        walk(session, NULL);
        return;
    }
    crew own = {0}, *helpers = session->kept ? session->kept : &own;
    crew_wake(helpers, session);
    walk(session, helpers);
    if (session->kept) crew_rest(helpers);
    else crew_dismiss(helpers);
}

static void *compute_and_tell(void *argument) {
    const roadcap_session *session = argument;
    compute(session);
    if (session->done) session->done(ROADCAP_OK, session->done_user);
    return NULL;
}
#else
static void compute(const roadcap_session *session) { walk(session, NULL); }
#endif

static int prepare(roadcap_session *session, uint32_t outputs) {
    const int code = idle(session);
    if (code) return code;
    const roadcap_model *model = session->model;
    if (!session->places[RC_ARENA]) return fail(ROADCAP_NOT_BOUND, "no arena is set");
    uint32_t known = 0;
    for (int at = -model->input_count; at < model->output_count; at++) {
        const uint32_t bit = at < 0 ? 0 : ROADCAP_OUTPUT(at);
        known |= bit;
        if ((at < 0 || outputs & bit) && !session->places[RC_BUFFERS + model->input_count + at])
            return fail(ROADCAP_NOT_BOUND, "an input or a wanted output isn't bound");
    }
    if (outputs != ROADCAP_ALL && outputs & ~known)
        return fail(ROADCAP_BAD_ARGUMENT, "there is no such output");
    for (uint32_t at = 0; at < model->plan->turn_count; at++) {
        const rc_step *step = &model->plan->steps[model->plan->turns[at].step];
        if (step->serves & outputs && !session->places[step->operands[0].place])
            return fail(ROADCAP_NOT_BOUND, "an output that a wanted one is made from isn't bound");
    }
    session->outputs = outputs;
    return ROADCAP_OK;
}

static int bind(roadcap_session *session, int output, int index, const void *buffer, size_t bytes) {
    const int code = idle(session);
    if (code) return code;
    const roadcap_model *model = session->model;
    if (index < 0 || index >= (output ? model->output_count : model->input_count))
        return fail(ROADCAP_BAD_ARGUMENT, "there is no such input or output");
    const roadcap_tensor *tensor = (output ? model->outputs : model->inputs) + index;
    const int narrow = tensor->type == ROADCAP_INT8 || tensor->type == ROADCAP_UINT8;
    if (!buffer || bytes < tensor->bytes || (!narrow && (uintptr_t)buffer % 4))
        return fail(ROADCAP_BAD_ARGUMENT, "the buffer is NULL, too small or misaligned");
    session->places[RC_BUFFERS + (output ? model->input_count : 0) + index] = (void *)buffer;
    return ROADCAP_OK;
}

int roadcap_arena_bytes(const roadcap_model *model, int threads, size_t *bytes) {
    if (!model || !bytes) return missing();
    if (threads < 0 || threads > MOST_THREADS)
        return fail(ROADCAP_NO_THREADS, "this build hasn't that many threads");
    *bytes = arena_bytes(model->plan, threads ? threads : 1) + model->plan->alignment;
    return ROADCAP_OK;
}

int roadcap_memory_bytes(const roadcap_model *model, const roadcap_options *options,
                         size_t *bytes) {
    const int code = options ? roadcap_arena_bytes(model, options->threads, bytes) : missing();
    if (code) return code;
    *bytes = (options->shared_arena ? 0 : *bytes - model->plan->alignment) +
             ROADCAP_SESSION_BYTES((size_t)(model->input_count + model->output_count));
    if (options->keep_threads) *bytes += ROADCAP_CREW_BYTES;
    return ROADCAP_OK;
}

int roadcap_create(const roadcap_model *model, const roadcap_options *options,
                   roadcap_session **session) {
    size_t bytes;
    if (!session) return missing();
    *session = NULL;
    const int code = roadcap_memory_bytes(model, options, &bytes);
    if (code) return code;
    const void *weights = options->weights ? options->weights : model->plan->weights;
    if (!weights) return fail(ROADCAP_NOT_BOUND, "this library's weights must be given");
    if (aligned((void *)weights, model->plan->alignment) != weights)
        return fail(ROADCAP_BAD_ARGUMENT, "the weights are misaligned");
    void *memory = options->memory_bytes < bytes ? NULL : options->memory, *allocated = NULL;
    if (!options->memory && options->allocate)
        memory = allocated = options->allocate(bytes, options->user);
    if (!memory) return fail(ROADCAP_NO_MEMORY, "the memory is missing or too small");

    roadcap_session *made = (void *)aligned(memory, ROADCAP_ALIGNMENT);
    const size_t places = (size_t)(RC_BUFFERS + model->input_count + model->output_count);
    memset(made, 0, sizeof *made + places * sizeof(void *));
    made->model = model;
    made->threads = options->threads ? options->threads : 1;
    made->allocated = allocated;
    made->release = options->release;
    made->pin = options->pin;
    made->user = options->user;
    made->places[RC_WEIGHTS] = (void *)weights;
    unsigned char *rest = (unsigned char *)(made->places + places);
#ifdef ROADCAP_THREADS
    if (options->keep_threads) {
        made->kept = memset(aligned(rest, sizeof(uint64_t)), 0, sizeof(crew));
        rest += ROADCAP_CREW_BYTES;
    }
#endif
    if (!options->shared_arena) made->places[RC_ARENA] = aligned(rest, model->plan->alignment);
    *session = made;
    return ROADCAP_OK;
}

int roadcap_destroy(roadcap_session *session) {
    const int code = roadcap_wait(session);
#ifdef ROADCAP_THREADS
    if (!code && session->kept) crew_dismiss(session->kept);
#endif
    if (!code && session->allocated && session->release)
        session->release(session->allocated, session->user);
    return code;
}

int roadcap_set_arena(roadcap_session *session, void *arena, size_t bytes) {
    const int code = idle(session);
    if (code) return code;
    const struct rc_plan *plan = session->model->plan;
    if (!arena || bytes < arena_bytes(plan, session->threads) + plan->alignment)
        return fail(ROADCAP_NO_MEMORY, "the memory is missing or too small");
    session->places[RC_ARENA] = aligned(arena, plan->alignment);
    return ROADCAP_OK;
}

int roadcap_bind_input(roadcap_session *session, int index, const void *buffer, size_t bytes) {
    return bind(session, 0, index, buffer, bytes);
}

int roadcap_bind_output(roadcap_session *session, int index, void *buffer, size_t bytes) {
    return bind(session, 1, index, buffer, bytes);
}

int roadcap_run(roadcap_session *session, uint32_t outputs) {
    const int code = prepare(session, outputs);
    if (!code) compute(session);
    return code;
}

int roadcap_start(roadcap_session *session, uint32_t outputs, roadcap_done *done, void *user) {
    const int code = prepare(session, outputs);
    if (code) return code;
#ifdef ROADCAP_THREADS
    session->done = done;
    session->done_user = user;
    session->busy = 1;
    if (!pthread_create(&session->starter, NULL, compute_and_tell, session)) return ROADCAP_OK;
    session->busy = 0;
#else
    (void)done, (void)user;
#endif
    return fail(ROADCAP_NO_THREADS, "no thread can be started");
}

int roadcap_wait(roadcap_session *session) {
    if (!session) return missing();
#ifdef ROADCAP_THREADS
    if (session->busy && pthread_join(session->starter, NULL))
        return fail(ROADCAP_BUSY, "a run can't wait for itself");
    session->busy = 0;
#endif
    return ROADCAP_OK;
}

int roadcap_observe(roadcap_session *session, roadcap_observer *observer, void *user) {
    const int code = idle(session);
    if (code) return code;
    session->observer = observer;
    session->observer_user = user;
    return ROADCAP_OK;
}

const char *roadcap_last_error(void) { return last_error; }
