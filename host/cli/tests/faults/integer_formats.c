#include <string.h>

#include "case.h"

CASE(integer_formats) {
    const char *word = "letters" + lane;
    char text[40];
    printf("%d in %s\n", strlen(word), word);
    printf("%.*s|%c|%x|%s\n", strlen(word) - 2, word, 65L + lane, 0x123456789L + zero, "end");
    snprintf(text, sizeof text, "%ld %lx %g", lane + 5, HIDDEN(int, -2), 0.5);
    printf("%s %d\n", text, printf("%u %d\n", sizeof text, 2));
}
