/* The threads that help a session's caller. It is a part of roadcap.c.
 *
 * Each turn is cut into a share for each thread. The caller does the first, and then any that its
 * thread hasn't begun, so one that is still waking up or has lost its core holds nothing up.
 */
enum { RESTING, WORKING, LEAVING };

typedef struct {
    crew *all;
    pthread_t id;
    unsigned begun; /* the last round whose share someone has taken */
} helper;

struct crew {
    const roadcap_session *session;
    const rc_turn *turn;
    pid_t process; /* A forked one has none of the threads. */
    int size, state;
    unsigned round, owed;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    helper helpers[MOST_THREADS];
};

typedef char crew_fits[sizeof(crew) + sizeof(uint64_t) <= ROADCAP_CREW_BYTES ? 1 : -1];

/* A turn takes microseconds, unless a thread has lost its core. */
static void spin(int *spins) {
    enum { PATIENCE = 2000 };
    if (*spins < PATIENCE) ++*spins;
    else sched_yield();
}

static void try_share(crew *all, int share, unsigned round) {
    unsigned before = round - 1;
    if (__atomic_compare_exchange_n(&all->helpers[share].begun, &before, round, 0, __ATOMIC_ACQ_REL,
                                    __ATOMIC_RELAXED)) {
        do_share(all->session, all->turn, share, all->size);
        __atomic_sub_fetch(&all->owed, 1, __ATOMIC_RELEASE);
    }
}

/* Sleeps while there is no run, and returns whether to carry on. */
static int stays(crew *all) {
    int state = __atomic_load_n(&all->state, __ATOMIC_ACQUIRE);
    if (state == RESTING) {
        pthread_mutex_lock(&all->lock);
        while ((state = __atomic_load_n(&all->state, __ATOMIC_ACQUIRE)) == RESTING)
            pthread_cond_wait(&all->changed, &all->lock);
        pthread_mutex_unlock(&all->lock);
    }
    return state == WORKING;
}

static void *help(void *argument) {
    const helper *self = argument;
    crew *all = self->all;
    const int share = (int)(self - all->helpers);
    if (all->session->pin) all->session->pin(share, all->session->user);
    unsigned seen = 0;
    for (int spins = 0; stays(all);) {
        const unsigned round = __atomic_load_n(&all->round, __ATOMIC_ACQUIRE);
        if (round == seen) {
            spin(&spins);
        } else {
            try_share(all, share, seen = round);
            spins = 0;
        }
    }
    return NULL;
}

static void crew_share(crew *all, const rc_turn *turn) {
    const unsigned round = all->round + 1;
    all->turn = turn;
    __atomic_store_n(&all->owed, (unsigned)all->size - 1, __ATOMIC_RELAXED);
    __atomic_store_n(&all->round, round, __ATOMIC_RELEASE);
    do_share(all->session, turn, 0, all->size);
    for (int share = 1; share < all->size && __atomic_load_n(&all->owed, __ATOMIC_RELAXED); share++)
        try_share(all, share, round);
    for (int spins = 0; __atomic_load_n(&all->owed, __ATOMIC_ACQUIRE);) spin(&spins);
}

static void announce(crew *all, int state) {
    pthread_mutex_lock(&all->lock);
    __atomic_store_n(&all->state, state, __ATOMIC_RELEASE);
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
}

/* It makes do with as many threads as can be started. */
static void crew_wake(crew *all, const roadcap_session *session) {
    if (all->process == getpid()) {
        announce(all, WORKING);
        return;
    }
    memset(all, 0, sizeof *all);
    all->session = session;
    all->process = getpid();
    all->state = WORKING;
    pthread_mutex_init(&all->lock, NULL);
    pthread_cond_init(&all->changed, NULL);
    for (all->size = 1; all->size < session->threads; all->size++) {
        helper *next = &all->helpers[all->size];
        next->all = all;
        if (pthread_create(&next->id, NULL, help, next)) break;
    }
}

static void crew_rest(crew *all) { __atomic_store_n(&all->state, RESTING, __ATOMIC_RELEASE); }

static void crew_dismiss(crew *all) {
    if (all->process != getpid()) return;
    announce(all, LEAVING);
    for (int at = 1; at < all->size; at++) pthread_join(all->helpers[at].id, NULL);
    pthread_cond_destroy(&all->changed);
    pthread_mutex_destroy(&all->lock);
    all->process = 0;
}
