/* Locks as people write them in C. Every thread counts under each, and the last one shows the counts. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline)) static

static int counts[7];

static atomic_int word;
static void textbook(void) {
    while (atomic_exchange(&word, 1)) {}
    counts[0]++;
    atomic_store(&word, 0);
}

APART void take(atomic_flag *flag) {
    for (unsigned tries = 0; atomic_flag_test_and_set_explicit(flag, memory_order_acquire); tries++)
        if (tries > 3) sched_yield();
}
APART void give(atomic_flag *flag) { atomic_flag_clear_explicit(flag, memory_order_release); }
static atomic_flag flags[2];
static int halves[2];
APART void in_other_functions(int number) {
    for (int trip = 0; trip < 2; trip++) {
        take(&flags[(number + trip) % 2]);
        halves[(number + trip) % 2]++;
        give(&flags[(number + trip) % 2]);
    }
}

static struct { atomic_uint next, serving; } tickets;
static int ticket(void) {
    unsigned mine = atomic_fetch_add(&tickets.next, 1);
    while (atomic_load(&tickets.serving) != mine) {}
    counts[1]++;
    atomic_store(&tickets.serving, mine + 1);
    return mine;
}

static volatile int old;
APART int early_return(int number) {
    while (__sync_lock_test_and_set(&old, 1))
        while (old) {}
    if (number % 3 == 0) return counts[2]++, __sync_lock_release(&old), 1;
    for (int trip = 0; trip < number % 5; trip++) free(malloc(8));
    counts[2]++;
    __sync_lock_release(&old);
    return 0;
}

static atomic_int state;
static void once(void) {
    if (atomic_compare_exchange_strong(&state, &(int){0}, 1)) counts[3] += 7, atomic_store(&state, 2);
    else while (atomic_load(&state) != 2) {}
    if (counts[3] != 7) abort();
}

static pthread_mutex_t outer = PTHREAD_MUTEX_INITIALIZER, inner = PTHREAD_MUTEX_INITIALIZER;
static void hand_over_hand(void) {
    pthread_mutex_lock(&outer), counts[4]++, pthread_mutex_lock(&inner);
    pthread_mutex_unlock(&outer), counts[5]++, pthread_mutex_unlock(&inner);
}

/* The lock's place is read again for the release, and what follows has releases of its own. */
struct reader { FILE *stream; int number; };
static int reread[2];
static void nothing(void *unused) {}
static void (*volatile pass_on)(void *) = nothing;
APART void *renew(void *block) { return free(block), malloc(8); }
APART void through_memory(int number) {
    struct reader reader = {stderr, number % 2};
    flockfile(reader.stream), pass_on(&reader), reread[0]++, funlockfile(reader.stream);
    static atomic_int locks[2];
    static int under[2];
    while (atomic_exchange(&locks[reader.number], 1)) {}
    pass_on(&reader), under[reader.number]++;
    atomic_store(&locks[reader.number], 0);
    free(renew(malloc(8)));
    flockfile(stderr), reread[1] = under[0] + under[1], funlockfile(stderr);
}

/* A store to another element of the lock's array is no release. */
static atomic_int mixed[4];
static int beside[2];
APART void clear(atomic_int *lock) { *lock = 0; }
APART void clear_number(int number) { mixed[number] = 0; }
APART void among_data(int number) {
    int other = number + 2;
    pass_on(&other);
    while (atomic_exchange(&mixed[number], 1)) {}
    mixed[other] = 1, beside[number]++, clear(&mixed[number]);
}
APART void among_data_by_number(int number) {
    int other = number + 2;
    pass_on(&other);
    while (atomic_exchange(&mixed[number], 1)) {}
    mixed[other] = 1, beside[number]++, clear_number(number);
}

/* The wait itself reads the lock's place from a local on each trip. */
APART void through_locals(int number) {
    atomic_int *lock = &mixed[number];
    while (atomic_exchange(lock, 1)) {}
    pass_on(&lock), beside[number]++, *lock = 0;
    while (atomic_exchange(&mixed[number], 1)) {}
    pass_on(&number), beside[number]++, mixed[number] = 0;
}

static void (*volatile take_unseen)(atomic_flag *) = take;
static atomic_int done;

int main(int argc, char **argv) {
    if (!strcmp(argv[1], "lost")) return take_unseen(flags), give(flags), 0;
    if (!strcmp(argv[1], "exit")) {
        take(flags);
        if (argc > 2) exit(5);
        return give(flags), 0;
    }
    int number = ticket();
    textbook(), in_other_functions(number), early_return(number), once(), hand_over_hand();
    through_memory(number), among_data(number % 2), among_data_by_number(number % 2);
    through_locals(number % 2);
    flockfile(stdout), counts[6]++, funlockfile(stdout);
    if (++done < atoi(argv[1])) return 0;
    for (int at = 0; at < 7; at++) printf("%d ", counts[at]);
    printf("%d %d %d %d %d %d\n", halves[0], halves[1], reread[0], reread[1], beside[0], beside[1]);
}
