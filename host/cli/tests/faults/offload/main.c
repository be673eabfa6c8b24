/* Runs each case that the macro CASES lists, in a `target` region. */
#include <stdio.h>

#define EACH(name) void name(unsigned, int);
CASES
#undef EACH

int main(int count, char **arguments) {
    int zero = count - 1;
#define EACH(name) \
    puts("== " #name); \
    _Pragma("omp target teams distribute parallel for num_teams(1) thread_limit(4)") \
    for (int lane = 0; lane < 4; lane++) name(lane, zero);
    CASES
}
