/* Wide and multibyte characters, in both locales. */
#include "seeded.h"
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

static Random seeds;

static wchar_t *wide(wchar_t *to, const char *pieces, unsigned most) {
    char text[200];
    mbstowcs(to, compose(&seeds, text, pieces, most), 64);
    return to;
}

static long at(const wchar_t *found, const wchar_t *start) { return found ? found - start : -1; }

static void conversions(void) {
    char text[40], bytes[40] = {0};
    wchar_t letters[12] = {0};
    compose(&seeds, text, "a|b|é|€|😀|é|€|😀|\xc3|\x80|\xed\xa0\x80|\xc0\x80|\xff", 5);
    mbstate_t state = {0}, other = {0};
    for (size_t start = 0, size; text[start]; start += size) {
        char32_t point = 0;
        size = 1 + below(&seeds, 2), size = size > strlen(text + start) ? 1 : size;
        other = state, printf("%zd", mbrlen(text + start, size, &other));
        other = state, printf(",%zd", mbrtoc32(&point, text + start, size, &other));
        ssize_t used = mbrtowc(letters, text + start, size, &state);
        printf(",%zd,%x,%x,%d ", used, point, *letters, used != -1 && !mbsinit(&state));
        if (used == -1) break;
        if (used > 0) size = used;
    }
    const char *rest = text;
    size_t room = below(&seeds, 8), most = below(&seeds, 12);
    state = other = (mbstate_t){0};
    printf("| %zd", mbsrtowcs(0, &rest, 0, &state));
    ssize_t count = mbsrtowcs(letters, &rest, room, &other);
    /* After an error glibc points into the bad character, and C before it. */
    printf(" %zd %ld", count, count < 0 ? 0 : place(rest, text));
    if (count < 0 || mbstowcs(letters, text, 11) == -1) return (void)puts("");
    rest = text, state = (mbstate_t){0};
    printf(" %zd", mbsnrtowcs((wchar_t[12]){0}, &rest, most, room, &state)), printf(" %ld", place(rest, text));
    const wchar_t *from = letters;
    state = (mbstate_t){0};
    printf(" %zd", wcsrtombs(bytes, &from, most, &state)), printf(" %ld", at(from, letters));
    from = letters, printf(" %zd", wcsnrtombs(bytes + 20, &from, room, most, &state)), printf(" %ld %u", at(from, letters), digest(bytes, 40));
    char16_t unit = 1;
    for (ssize_t start = 0, used; unit; start += used > 0 ? used : 0) {
        used = mbrtoc16(&unit, text + start, 4, &state);
        printf(" %zd,%x,%zd", used, unit, c16rtomb(bytes, unit, &(mbstate_t){0}));
    }
    puts("");
}

static void one_character(void) {
    static const unsigned limits[] = {128, 256, 0x600, 0x3100, 0x11000, 0x20000};
    static int (*const tests[])(wint_t) = {iswalnum, iswalpha, iswblank, iswcntrl, iswdigit, iswgraph, iswlower, iswprint, iswpunct, iswspace, iswupper, iswxdigit};
    wint_t letter = below(&seeds, limits[below(&seeds, COUNT(limits))]);
    char bytes[MB_LEN_MAX] = {0};
    printf("%x: ", letter);
    for (size_t test = 0; test < COUNT(tests); test++) printf("%d", !!tests[test](letter));
    printf(" %d %x %x %x", !!iswctype(letter, wctype("punct")), towlower(letter), towupper(letter), towctrans(letter, wctrans("toupper")));
    printf(" %d %d %x", wcwidth(letter), wctob(letter), btowc(letter & 127));
    printf(" %zd", wcrtomb(bytes, letter, 0)), printf(" %zd", c32rtomb(bytes + 8, letter, 0)), printf(" %u %zu\n", digest(bytes, 16), MB_CUR_MAX);
}

static void strings(void) {
    wchar_t text[64], other[64], copy[160] = {0}, *rest, *end;
    wide(text, "a|é|€|,|,", 9), wide(other, "a|é|,", 3);
    size_t size = below(&seeds, 6), len = wcslen(text);
    printf("%zu %zu %d %d %d %d", len, wcsnlen(text, size), sign(wcscmp(text, other)), sign(wcsncmp(text, other, size)), sign(wcscoll(text, other)), sign(wmemcmp(text, other, 1)));
    printf(" %ld %ld %ld %ld %ld", at(wcschr(text, L'é'), text), at(wcsrchr(text, L'é'), text), at(wcsstr(text, other), text), at(wcspbrk(text, other), text), at(wmemchr(text, L'€', len), text));
    printf(" %zu %zu %zu", wcsspn(text, other), wcscspn(text, other), wcsxfrm(copy, text, 64));
    wcsncat(wcscat(wcscpy(copy, other), text), text, size), wcsncpy(copy + 40, other, size), wmemset(copy + 50, L'€', size);
    wmemmove(copy + 1, copy, size), wmemcpy(copy + 60, text, len), printf(" %u", digest(copy, sizeof copy));
    wchar_t *own = wcsdup(text);
    for (wchar_t *word = wcstok(own, L",", &rest); word; word = wcstok(0, L",", &rest)) printf(" <%ls>", word);
    free(own), wide(text, " |-|0x|1|7|99999999999|.|e|f|é|inf", 5), puts("");
    int base = (int[]){0, 8, 10, 16}[below(&seeds, 4)];
    SHOW(wcstol(text, &end, base)), SHOW(end - text), SHOW(wcstoul(text, 0, base) + wcstoll(text, 0, base) + wcstoull(text, 0, base));
    SHOW(wcstoimax(text, 0, base) ^ wcstoumax(text, 0, 36));
    printf("%a %a %g", wcstod(text, &end), wcstof(text, 0), (double)wcstold(text, 0)), printf(" %ld\n", end - text);
}

#define WITH_LIST(name, call) \
    static int name(void *to, const wchar_t *format, ...) { \
        va_list values; \
        va_start(values, format); \
        int result = call; \
        return va_end(values), result; \
    }
WITH_LIST(print_text, vswprintf(to, 9, format, values))
WITH_LIST(print_file, to ? vfwprintf(to, format, values) : vwprintf(format, values))
WITH_LIST(scan_text, vswscanf(to, format, values))
WITH_LIST(scan_file, to ? vfwscanf(to, format, values) : vwscanf(format, values))

static void formats(void) {
    wchar_t text[64], made[99], word[64] = {0};
    int number = 0, width = below(&seeds, 9), used = 0;
    wide(text, "a|é|€| |7", 6);
    SHOW(swprintf(made, 99, L"«%*ls|%.2s|%-3lc|%d»", width, text, "é€x", L'€', width)), printf("%ls\n", made);
    SHOW(print_text(made, L"%ls€%d", text, width) > 0);
    SHOW(swscanf(text, L"%2ls%n %d", word, &used, &number)), SHOW(scan_text(text, L"%l[^ 7]", word + 9)), printf("%ls %ls %d %d\n", word, word + 9, used, number);
    SHOW(wcsftime(made, width * 3, L"%Y年%b", &(struct tm){.tm_year = 99, .tm_mon = width}));
    FILE *file = fopen("wide", "w+");
    SHOW(fwprintf(file, L"%d %ls\n", width, text)), print_file(file, L"%.1f", 2.5), fputwc(L'€', file), putwc(L'\n', file), fputws(text, file);
    SHOW(fwide(file, 1) > 0), rewind(file), SHOW(fwscanf(file, L"%d", &number)), SHOW(fgetws(made, 99, file) == made), printf("%d%ls", number, made);
    SHOW(scan_file(file, L"%d.%d", &number, &used)), SHOW(ungetwc(fgetwc(file), file)), SHOW(getwc(file)), fclose(file);
}

int main(int argc, char **argv) {
    seeds = seeded(argv);
    int first, second;
    if (argc > 2) {
        /* On the CPU a stream is either wide or not. */
        setlocale(LC_ALL, ""), wscanf(L"%d", &first), scan_file(0, L"é%d", &second);
        return wprintf(L"%d€", first), print_file(0, L"%d", second), putwchar(getwchar()), 0;
    }
    for (int round = 0; round < 2; round++) {
        printf("%s ", setlocale(LC_ALL, round ? "" : "POSIX")), printf("%s %d\n", setlocale(LC_CTYPE, 0), !setlocale(LC_ALL, "xx_YY"));
        printf("%s[%s]%d\n", localeconv()->decimal_point, localeconv()->thousands_sep, localeconv()->frac_digits);
        for (int count = 0; count < 150; count++) conversions(), one_character();
    }
    for (int count = 0; count < 60; count++) strings();
    for (int count = 0; count < 20; count++) formats();
}
