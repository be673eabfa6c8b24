/* Counts the words of a text. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
size_t words_count(const char *text);
/* A copy of the longest word, on the heap. */
char *words_longest(const char *text);
double words_spread(const char *text);
#ifdef __cplusplus
}
#endif
