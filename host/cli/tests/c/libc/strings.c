#include "seeded.h"
#include <ctype.h>
#include <strings.h>

static void classes(void) {
    for (int c = -128; c < 256; c++)
        printf("%d: %d%d%d%d%d%d%d%d%d%d%d%d%d %d %d\n", c, !isalnum(c), !isalpha(c), !isascii(c), !isblank(c),
               !iscntrl(c), !isdigit(c), !isgraph(c), !islower(c), !isprint(c), !ispunct(c), !isspace(c),
               !isupper(c), !isxdigit(c), tolower(c), toupper(c));
    for (int number = -2; number < 137; number++) puts(strerror(number));
    puts(strerror(-2147483647 - 1));
}

static void searches(const char *a, const char *b, size_t n, int c) {
    size_t len = strlen(a), least = len < strlen(b) ? len : strlen(b);
    printf("'%s' '%s' %zu %d: %zu %zu, compare %d %d %d %d %d %d %d", a, b, n, c, len, strnlen(a, n),
           sign(strcmp(a, b)), sign(strncmp(a, b, n)), sign(strcoll(a, b)), sign(strcasecmp(a, b)),
           sign(strncasecmp(a, b, n)), sign(memcmp(a, b, least)), !bcmp(a, b, least));
    printf(", find %ld %ld %ld %ld %ld %ld %ld %ld, span %zu %zu\n", place(strchr(a, c), a), place(strrchr(a, c), a),
           place(index(a, c), a), place(rindex(a, c), a), place(memchr(a, c, len), a), place(strstr(a, b), a),
           place(memmem(a, len + 1, b, strlen(b) + n % 2), a), place(strpbrk(a, b), a), strspn(a, b), strcspn(a, b));
}

#define WRITES(call) (memset(to, '#', sizeof to), strcpy(to, b), result = (long)(call), digest(to, sizeof to) + result)

static void copies(const char *a, const char *b, size_t n, int c) {
    char to[96];
    long result, sums[] = {
        WRITES(place(strcpy(to, a), to)),      WRITES(place(stpcpy(to, a), to)),
        WRITES(place(strncpy(to, a, n), to)),  WRITES(place(strcat(to, a), to)),
        WRITES(place(strncat(to, a, n), to)),  WRITES(strxfrm(to, a, n)),
        WRITES(place(memset(to, c, n), to)),   WRITES(place(memcpy(to + 1, a, strlen(a)), to)),
        WRITES(place(memmove(to + 1, to, n), to)), WRITES(place(memmove(to, to + 2, n), to)),
        WRITES((bcopy(to, to + 3, n), 0)),     WRITES((bzero(to, n), 0)),
    };
    for (size_t at = 0; at < COUNT(sums); at++) printf("%lx ", sums[at]);
    char *whole = strdup(a), *part = strndup(a, n), *rest = strdup(a), *third = rest, *state;
    printf("'%s' '%s'", whole, part);
    for (char *token = strtok(whole, b); token; token = strtok(0, b)) printf(" (%s)", token);
    for (char *token = strtok_r(part, b, &state); token; token = strtok_r(0, b, &state)) printf(" [%s]", token);
    for (char *field; (field = strsep(&rest, b));) printf(" {%s}", field);
    putchar('\n');
    free(whole), free(part), free(third);
}

int main(int argc, char **argv) {
    Random random = seeded(argv);
    classes();
    for (int round = 0; round < 150; round++) {
        char a[40], b[40];
        compose(&random, a, "a|a|b|A|B|ab|,| |\xe9|_", 12);
        compose(&random, b, "a|a|b|A|,|\xe9", 3);
        if (round % 5 == 0) strcpy(b, a), b[below(&random, 8)] ^= round % 2 * 32, b[24] = 0;
        size_t n = below(&random, 14);
        int c = "ab,\xe9"[below(&random, 5)];
        searches(a, b, n, c);
        copies(a, b, n, c);
        uint64_t bits = next(&random) << below(&random, 64) << 1;
        printf("%d %d %d\n", ffs(bits), ffsl(bits), ffsll(bits));
    }
}
