#include "config.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "words.h"

#if defined HAVE_NO_SUCH_FUNCTION || defined HAVE_NO_SUCH_HEADER_H || !defined HAVE_STRNDUP || SIZEOF_LONG != 8
#error "a feature check has given the wrong answer"
#endif

size_t words_count(const char *text) {
    size_t count = 0;
    for (; *text; text++) count += !isspace(*text) && (!text[1] || isspace(text[1]));
    return count;
}

double words_spread(const char *text) { return log((double)strlen(text) / words_count(text)); }
