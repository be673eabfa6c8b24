/* The constructors, main and the exit handlers are one thread. With an argument, main calls exit. */
#include "seeded.h"
#include <time.h>

static _Thread_local int calls = 1;
static int *calls_at_first;
static struct tm *started;
static char words[] = "one two three four";

static void report(const char *where) {
    printf("%s: %d %d %d %s", where, calls++, calls_at_first == &calls, started->tm_year, strtok(0, " "));
    printf(" %d %d\n", errno, rand());
}

__attribute__((constructor)) static void start(void) {
    calls += 100, calls_at_first = &calls, started = gmtime(&(time_t){1000000000});
    strtok(words, " "), srand(5), errno = EDOM;
}

static void handler(void) { report("handler"); }

__attribute__((destructor)) static void finish(void) { report("destructor"); }

int main(int argc, char **argv) {
    atexit(handler), errno = ERANGE, report("main");
    if (argc > 1) exit(0);
}
