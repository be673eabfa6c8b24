/* Locks that serve their threads in order. Every thread counts under the one that is named. */
#pragma clang diagnostic ignored "-Wignored-attributes"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline)) static
#define SLOTS 256

static int count;
static atomic_int latest, *volatile shown = &latest;

/* The atomic store is no release, though it looks like one. */
APART void add(void) { count++; }
__attribute__((always_inline)) static inline void work(void) { *shown = count, add(); }

/* Each waits on a node of its own. */
struct node { struct node *_Atomic next; atomic_int waits; };
static struct node *_Atomic tail;
APART struct node *join(void) {
    struct node *mine = calloc(1, sizeof *mine), *before;
    mine->waits = 1;
    if ((before = atomic_exchange(&tail, mine))) {
        before->next = mine;
        while (mine->waits) {}
    }
    return mine;
}
APART void leave(struct node *mine) {
    if (!atomic_compare_exchange_strong(&tail, &(struct node *){mine}, 0)) {
        while (!mine->next) {}
        mine->next->waits = 0;
    }
}
APART void own_node(void) {
    struct node *mine = join();
    work(), leave(mine);
}
APART void own_node_in_one_function(void) {
    struct node *mine;
    [[clang::always_inline]] mine = join();
    work();
    [[clang::always_inline]] leave(mine);
}

/* Each waits on the node of the one before. */
struct padded { char line[128]; atomic_int is_held; };
static struct padded first, *_Atomic last = &first;
APART struct padded *follow(void) {
    struct padded *mine = malloc(sizeof *mine), *before = last;
    mine->is_held = 1;
    while (!atomic_compare_exchange_weak(&last, &before, mine)) {}
    while (before->is_held) {}
    return mine;
}
APART void earlier_node(void) {
    struct padded *mine = follow();
    work(), mine->is_held = 0;
}

/* Each waits on the slot that its ticket chooses, and resets it at once. */
static struct { atomic_int is_open; char line[124]; } slots[SLOTS] = {{1}};
static atomic_uint drawn;
APART void slot(void) {
    unsigned mine = drawn++ % SLOTS;
    while (!slots[mine].is_open) {}
    slots[mine].is_open = 0, work(), slots[(mine + 1) % SLOTS].is_open = 1;
}

APART unsigned enter(void) {
    unsigned mine = drawn++ % SLOTS;
    while (!slots[mine].is_open) {}
    return slots[mine].is_open = 0, mine;
}
APART void open_next(unsigned mine) { slots[(mine + 1) % SLOTS].is_open = 1; }
APART void slot_in_other_functions(void) {
    unsigned mine = enter();
    work(), open_next(mine);
}

/* The slots lie behind a pointer, and the release resets. */
struct slots { atomic_uint drawn; volatile char *is_open; unsigned size; };
static struct slots *volatile indirect = &(struct slots){0, (char[SLOTS]){1}, SLOTS};
APART unsigned take(struct slots *lock) {
    unsigned mine = lock->drawn++ % lock->size;
    while (!lock->is_open[mine]) {}
    return atomic_thread_fence(memory_order_acquire), mine;
}
APART void give(struct slots *lock, unsigned mine) {
    lock->is_open[mine] = 0, atomic_thread_fence(memory_order_release);
    lock->is_open[(mine + 1) % lock->size] = 1;
}
APART void slot_behind_a_pointer(void) {
    struct slots *lock = indirect;
    unsigned mine = take(lock);
    work(), give(lock, mine);
}

/* A slot says whose turn it is, so the store to it is the release. */
static atomic_uint rounds[1];
static volatile unsigned size = 1;
APART void numbered_slot(void) {
    unsigned ticket = drawn++, mine = ticket % size;
    while (rounds[mine] != ticket / size) {}
    work(), rounds[mine] = ticket / size + 1;
}

static struct node *(*volatile join_unseen)(void) = join;
static struct padded *(*volatile follow_unseen)(void) = follow;
static atomic_int done;

#define TRY(name) if (!strcmp(argv[1], #name)) name()

int main(int argc, char **argv) {
    if (!strcmp(argv[1], "lost_own_node")) return leave(join_unseen()), 0;
    if (!strcmp(argv[1], "lost_earlier_node")) return follow_unseen()->is_held = 0;
    TRY(own_node);
    TRY(own_node_in_one_function);
    TRY(earlier_node);
    TRY(slot);
    TRY(slot_in_other_functions);
    TRY(slot_behind_a_pointer);
    TRY(numbered_slot);
    if (++done == atoi(argv[2])) printf("%d\n", count);
}
