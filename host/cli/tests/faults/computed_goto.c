#include "case.h"

/* Each lane runs its own program. */
APART int interpreted(const char *code) {
    static void *const operations[] = {&&stop, &&increment, &&twice, &&again};
    int value = 1, repeats = 2;
    const char *next = code;
    goto *operations[(int)*next++];
increment:
    value++;
    goto *operations[(int)*next++];
twice:
    value *= 2;
    goto *operations[(int)*next++];
again:
    if (repeats--) next = code;
    goto *operations[(int)*next++];
stop:
    return value;
}

APART int by_offset(unsigned which) {
    static const int offsets[] = {(char *)&&first - (char *)&&first, (char *)&&second - (char *)&&first};
    void *back = &&end;
    int value = 0;
    goto *((char *)&&first + offsets[which & 1]);
first:
    value += 10;
second:
    value += 5;
    goto *back;
end:
    return value;
}

APART int only_compared(void) {
here:
    return HIDDEN(uintptr_t, (uintptr_t)&&here) != 0;
}

CASE(computed_goto) {
    static const char *const programs[LANES] = {"", "\1\2", "\2\1\3", "\1\1\2\3\2"};
    printf("%d %d %d\n", interpreted(programs[lane]), by_offset(lane), only_compared());
}
