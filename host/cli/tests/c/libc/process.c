#include "seeded.h"
#include <assert.h>

static _Thread_local int own = 40;

__attribute__((constructor(200))) static void later(void) { puts("constructor 200"); }
__attribute__((constructor(101))) static void earlier(void) { puts("constructor 101"); }
__attribute__((destructor(200))) static void sooner(void) { puts("destructor 200"); }
__attribute__((destructor(101))) static void last(void) { puts("destructor 101"); }

static void added_late(void) { puts("added late"); }
static void first(void) { puts("first"); }
static void second(void) { printf("second %d\n", atexit(added_late)); }
static void quick(void) { puts("quick"), fflush(0); }

int main(int argc, char **argv, char **environment) {
    for (int at = 1; at <= argc; at++) printf("[%s]", argv[at] ? argv[at] : "end");
    for (; *environment; environment++) printf("{%s}", *environment);
    const char *names[] = {"LC_ALL", "LC", "EMPTY", "", "HOME", "SUM", "SUM=a"};
    for (size_t at = 0; at < COUNT(names); at++) printf("(%s)", getenv(names[at]) ? getenv(names[at]) : "unset");
    own += atexit(first) + atexit(second) + at_quick_exit(quick) + argc;
    printf("%d\n", own), fflush(0);
    assert(argc > 2);
    int status = atoi(argv[2]);
    if (!strcmp(argv[1], "exit")) exit(status);
    if (!strcmp(argv[1], "quick_exit")) quick_exit(status);
    if (!strcmp(argv[1], "_Exit")) _Exit(status);
    if (!strcmp(argv[1], "abort")) abort();
    if (status) return status;
}
