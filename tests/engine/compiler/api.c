/* Uses every call of roadcap.h on a model with one input and two outputs. */
#define _GNU_SOURCE
#include <assert.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "net.h"

static int blocks, pinned[2], pins, finished, told;

static void *allocate(size_t bytes, void *user) { return ++*(int *)user, malloc(bytes); }
static void release(void *memory, void *user) { --*(int *)user, free(memory); }
static void done(int code, void *user) { *(int *)user = code == ROADCAP_OK; }

static void pin(int thread, void *user) {
    cpu_set_t cores;
    (void)user;
    if (thread) pins++;
    pinned[thread] = !sched_getaffinity(0, sizeof cores, &cores) &&
                     !sched_setaffinity(0, sizeof cores, &cores);
}

static void observe(const roadcap_progress *progress, void *user) {
    *(int *)user += progress->end_row == progress->rows && !strcmp(progress->name, "CONV_2D");
}

int main(void) {
    const roadcap_model *model = &net_model;
    const size_t sizes[] = {model->inputs[0].bytes, model->outputs[0].bytes, model->outputs[1].bytes};
    unsigned char *image = malloc(sizes[0]), *map = calloc(1, sizes[1]), *scores = malloc(sizes[2]);
    unsigned char *again = malloc(sizes[2]);
    for (size_t at = 0; at < sizes[0]; at++) image[at] = (unsigned char)(at * at);
    assert(!strcmp(model->outputs[1].name, "scores") && model->inputs[0].type == ROADCAP_UINT8);

    roadcap_session *first, *second;
    roadcap_options options = {0};
    assert(roadcap_create(model, &options, &first) == ROADCAP_NO_MEMORY && !first);
    options.allocate = allocate, options.release = release, options.user = &blocks;
    options.pin = pin, options.threads = ROADCAP_MOST_THREADS + 1;
    assert(roadcap_create(model, &options, &first) == ROADCAP_NO_THREADS);
    options.threads = 2, options.weights = image + 1;
    assert(roadcap_create(model, &options, &first) == ROADCAP_BAD_ARGUMENT);
    options.weights = NULL;
    assert(!roadcap_create(model, &options, &first) && blocks == 1);

    assert(roadcap_run(first, ROADCAP_ALL) == ROADCAP_NOT_BOUND);
    assert(strstr(roadcap_last_error(), "isn't bound"));
    assert(roadcap_bind_input(first, 0, image, sizes[0] - 1) == ROADCAP_BAD_ARGUMENT);
    assert(roadcap_bind_output(first, 2, map, sizes[1]) == ROADCAP_BAD_ARGUMENT);
    assert(!roadcap_bind_input(first, 0, image, sizes[0]));
    assert(!roadcap_bind_output(first, 1, scores, sizes[2]));
    assert(roadcap_run(first, ROADCAP_OUTPUT(2)) == ROADCAP_BAD_ARGUMENT);

    assert(!roadcap_observe(first, observe, &finished));
    assert(!roadcap_run(first, ROADCAP_OUTPUT(1)) && finished == 3 && pinned[0] && pinned[1]);
    assert(!roadcap_bind_output(first, 0, map, sizes[1]));
    assert(!roadcap_start(first, ROADCAP_ALL, done, &told));
    assert(roadcap_run(first, ROADCAP_ALL) == ROADCAP_BUSY);
    assert(!roadcap_wait(first) && told && finished == 3 + 4);
    assert(!roadcap_destroy(first) && blocks == 0);

    options.keep_threads = 1, pins = 0;
    assert(!roadcap_create(model, &options, &first));
    assert(!roadcap_bind_input(first, 0, image, sizes[0]));
    assert(!roadcap_bind_output(first, 1, again, sizes[2]));
    for (int run = 0; run < 50; run++) {
        memset(again, 0, sizes[2]);
        assert(!roadcap_run(first, ROADCAP_OUTPUT(1)) && !memcmp(scores, again, sizes[2]));
    }
    assert(!roadcap_destroy(first) && blocks == 0 && pins == 1);

    size_t bytes;
    roadcap_options shared = {0};
    assert(!roadcap_memory_bytes(model, &shared, &bytes) && bytes == NET_MEMORY_BYTES(1));
    shared.shared_arena = 1;
    assert(!roadcap_memory_bytes(model, &shared, &shared.memory_bytes) && shared.memory_bytes < 512);
    assert(!roadcap_arena_bytes(model, 1, &bytes));
    char *memory = malloc(shared.memory_bytes + 1), *arena = malloc(bytes + 1);
    shared.memory = memory + 1;
    assert(!roadcap_create(model, &shared, &second));
    assert(roadcap_set_arena(second, arena, bytes - 1) == ROADCAP_NO_MEMORY);
    assert(!roadcap_set_arena(second, arena + 1, bytes));
    assert(!roadcap_bind_input(second, 0, image, sizes[0]));
    assert(!roadcap_bind_output(second, 1, again, sizes[2]));
    assert(!roadcap_run(second, ROADCAP_OUTPUT(1)) && !memcmp(scores, again, sizes[2]));

    free(image), free(map), free(scores), free(again);
    const int code = roadcap_destroy(second);
    free(memory), free(arena);
    return code;
}
