#include "case.h"

APART int fails(int step) { return HIDDEN(int, 0) == step; }

APART char *opened(uintptr_t address, int is_strict) {
    char *found = NULL;
    if (fails(1)) goto done;
    if (is_strict && fails(2)) {
        fails(3);
        goto done;
    }
    found = (char *)address;
    *found = 'x';
done:
    fails(4);
    return found;
}

APART unsigned shortened(uint64_t wide, unsigned *log, int is_strict) {
    unsigned result = 1;
    if (!fails(1)) {
        if (is_strict && fails(2)) fails(3);
        else *log = result = wide;
    }
    fails(4);
    return result;
}

APART int *third(int *items, int is_strict) {
    int *item = NULL;
    if (!fails(1)) {
        if (is_strict && fails(2)) fails(3);
        else *(item = items + 2) = 8;
    }
    fails(4);
    return item;
}

CASE(free_casts) {
    char byte;
    unsigned log;
    int items[3], is_strict = HIDDEN(int, lane & 1);
    printf("%d\n", opened(HIDDEN(uintptr_t, (uintptr_t)&byte), is_strict) == &byte);
    printf("%u\n", shortened(HIDDEN(uint64_t, 0x500000006), &log, is_strict));
    printf("%d\n", third(items, is_strict) == items + 2);
}
