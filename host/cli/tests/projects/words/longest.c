#include <string.h>

#include "words.h"

char *words_longest(const char *text) {
    const char *best = text;
    size_t most = 0;
    while (*(text += strspn(text, " \n"))) {
        size_t len = strcspn(text, " \n");
        if (len > most) best = text, most = len;
        text += len;
    }
    return strndup(best, most);
}
