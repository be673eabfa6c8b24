#include <stdarg.h>

#include "case.h"

union cell { struct { char kind; double number; } tagged; unsigned char bytes[16]; };
struct entry { short key; union { struct { void *next; int count; } link; int words[4]; } value; };
union nested { struct { struct { char a; int b; } pairs[2]; } inner; unsigned char bytes[16]; };
#ifdef __AMDGPU__
union point { float __attribute__((ext_vector_type(3))) xyz; unsigned char bytes[16]; };
#else
union point { float xyz[3]; unsigned char bytes[16]; };
#endif

/* Out of line, so that the values must lie in memory. */
APART void show(const void *value, int size) {
    for (int i = 0; i < size; i++) printf("%d ", ((const unsigned char *)value)[i]);
    printf("\n");
}

#define ROUND_TRIP(type) \
    APART union type made_##type(int first) { \
        union type value; \
        for (int i = 0; i < 16; i++) value.bytes[i] = first + i; \
        return value; \
    } \
    static union type passed_##type(int before, union type value, int after) { \
        value.bytes[0] = before + after; \
        return value; \
    }
ROUND_TRIP(cell)
ROUND_TRIP(nested)
ROUND_TRIP(point)

APART struct entry bumped(struct entry entry) {
    entry.value.words[3] += entry.key;
    return entry;
}

static void listed(union cell first, ...) {
    va_list list;
    va_start(list, first);
    union cell second = va_arg(list, union cell);
    int last = va_arg(list, int);
    va_end(list);
    show(&first, 16), show(&second, 16), show(&last, 4);
}

CASE(unions) {
    union cell (*volatile through)(int, union cell, int) = passed_cell;
    union cell cell = through(1, made_cell(lane), 2);
    union nested nested = passed_nested(3, made_nested(20 + lane), 4);
    union point point = passed_point(5, made_point(40 + lane), 6);
    struct entry entry = bumped((struct entry){lane, {.words = {1, 2, 3, 4}}});
    show(&nested, 16), show(&point, 16), show(&entry.value, 16);
    listed(cell, made_cell(60), 77);
}
