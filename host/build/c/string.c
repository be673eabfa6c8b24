/* Linked with every C file, and dropped where unused. Rust's own copies of these functions are
   private by the time the linker sees C's calls to them. */
#include <string.h>

#define WEAK __attribute__((weak))

WEAK void *memcpy(void *to, const void *from, size_t size) {
    return __builtin_memcpy(to, from, size);
}

WEAK void *memmove(void *to, const void *from, size_t size) {
    return __builtin_memmove(to, from, size);
}

WEAK void *memset(void *to, int byte, size_t size) {
    return __builtin_memset(to, byte, size);
}

WEAK int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right;
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

WEAK size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}
