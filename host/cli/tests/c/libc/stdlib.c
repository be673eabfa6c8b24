#include "seeded.h"
#include <inttypes.h>
#include <limits.h>

#define PARSES(function, format, ...) \
    (errno = 0, end = 0, value = function(text, &end, ##__VA_ARGS__), printf(" " format "/%ld/%d", value, place(end, text), errno))

static void integers(Random *random) {
    char text[120], *end;
    wchar_t wide[120], *wide_end = 0;
    compose(random, text, " |\t|-|+|0|0x|0X|1|7|9|f|Z|.|214748364|922337203685477580|1844674407370955161", 5);
    int base = (int[]){0, 0, 10, 10, 16, 8, 2, 36, 1, 37, -1}[below(random, 11)];
    unsigned long long value;
    printf("'%s' %d: %d %ld %lld", text, base, atoi(text), atol(text), atoll(text));
    PARSES(strtol, "%llx", base), PARSES(strtoll, "%llx", base), PARSES(strtoimax, "%llx", base);
    PARSES(strtoul, "%llx", base), PARSES(strtoull, "%llx", base), PARSES(strtoumax, "%llx", base);
    mbstowcs(wide, text, COUNT(wide));
    printf(" %" PRIdMAX, wcstoimax(wide, &wide_end, base));
    printf(" %" PRIuMAX " %ld", wcstoumax(wide, 0, base), place(wide_end, wide));

    int64_t a = next(random), b = (int64_t)next(random) >> below(random, 60) | 1;
    div_t d = div(a, b);
    ldiv_t l = ldiv(a, b);
    lldiv_t ll = lldiv(b, a);
    imaxdiv_t m = imaxdiv(a, b);
    printf(" %d %ld %lld %" PRId64 " %d %d %ld %ld %lld %lld %jd %jd\n", abs((int)a), labs(a), llabs(b), imaxabs(b), d.quot,
           d.rem, l.quot, l.rem, ll.quot, ll.rem, m.quot, m.rem);
}

static void floats(Random *random) {
    char text[120], *end;
    compose(random, text, " |-|+|0|0x|1|5|.|.|e|e-|p|p-|f|inf|inity|nan|(|7)|,|38|308|324|1074|17976931348623158", 6);
    double value;
    printf("'%s': %a", text, atof(text));
    PARSES(strtod, "%a"), PARSES(strtof, "%a");
#ifdef __AMDGPU__
    PARSES(strtold, "%a");
#else
    PARSES(strtod, "%a");
#endif
    putchar('\n');
}

static void multibyte(Random *random) {
    char text[60], back[60] = {0};
    wchar_t wide[60] = {0}, one = 1;
    compose(random, text, "a|b|é|€|😀|é|€|\x80|\xc0\x80|\xe0\x80\x80|\xed\xa0\x80|\xf4\x90\x80\x80|\xf8\x88\x80\x80\x80|\xff|\xe2z", 3);
    size_t room = below(random, 9);
    SHOW(mbtowc(0, 0, 0) + mblen(0, 0) + wctomb(0, 0));
    SHOW(mbtowc(&one, text, 8)), SHOW(one), SHOW(mblen(text, 8));
    SHOW(mbstowcs(0, text, 0));
    if (errno == 0) SHOW(mbstowcs(wide, text, room)), SHOW(digest(wide, sizeof wide));
    wide[below(random, 6)] = next(random) >> (32 + below(random, 32));
    SHOW(wcstombs(0, wide, 0));
    if (errno == 0) SHOW(wcstombs(back, wide, room)), SHOW(digest(back, sizeof back));
    SHOW(wctomb(back, (wchar_t[]){0, 127, 128, 2047, 2048, 0xd800, 0xffff, 0x10000, 0x200000, INT_MAX, -1}[below(random, 11)]));
    SHOW(digest(back, sizeof back));
}

static int by_first_byte(const void *left, const void *right) { return *(const char *)left - *(const char *)right; }
static int by_mask(const void *left, const void *right, void *mask) {
    return (*(const char *)right & *(int *)mask) - (*(const char *)left & *(int *)mask);
}

/* Many items are equal, so the order shows whether the sort is stable. */
static void sorting(Random *random) {
    size_t size = (size_t[]){1, 3, 4, 8, 13}[below(random, 5)], count = below(random, 2) ? below(random, 20) : below(random, 200);
    char *items = calloc(count, size), key = below(random, 32);
    SHOW(digest(items, count * size));
    for (size_t at = 0; at < count * size; at++) items[at] = below(random, 32);
    qsort_r(items, count, size, by_mask, &(int){5});
    SHOW(digest(items, count * size));
    qsort(items, count, size, by_first_byte);
    SHOW(digest(items, count * size));
    SHOW(place(bsearch(&key, items, count, size, by_first_byte), items));
    free(items);
}

static void memory(Random *random) {
    size_t size = 1 + below(random, 1 << below(random, 13)), other = 1 + below(random, 1 << below(random, 13));
    size_t alignment = (size_t)8 << below(random, 14);
    void *aligned = aligned_alloc(alignment, size), *second = 0;
    SHOW(posix_memalign(&second, alignment, size));
    SHOW(((uintptr_t)aligned | (uintptr_t)second) % alignment);
    char *block = memset(malloc(size), size, size);
    SHOW((uintptr_t)block % 16);
    block = realloc(block, other);
    SHOW(digest(block, size < other ? size : other));
    free(aligned), free(second), free(block);
}

int main(int argc, char **argv) {
    Random random = seeded(argv);
    for (int round = 0; round < 200; round++) integers(&random), floats(&random);
    for (int round = 0; round < 60; round++) multibyte(&random);
    for (int round = 0; round < 25; round++) sorting(&random), memory(&random);
    for (int round = 0; round < 6; round++) {
        for (int draw = 0; draw < 40; draw++) printf("%d ", rand());
        srand(round ? next(&random) : 0);
    }
    void *block = 0;
    SHOW(RAND_MAX), SHOW(MB_CUR_MAX), SHOW(!malloc(0)), SHOW(!malloc(SIZE_MAX)), SHOW(!calloc(SIZE_MAX / 2, 3));
    SHOW(posix_memalign(&block, 24, 8)), SHOW(posix_memalign(&block, 4, 8)), SHOW(!aligned_alloc(SIZE_MAX, 8));
    SHOW(!(block = realloc(0, 5))), SHOW(!realloc(block, SIZE_MAX / 2)), SHOW(!realloc(block, 0));
    free(0);
}
