/* wavelibc's <string.h>. */
#ifndef WAVELIBC_STRING_H
#define WAVELIBC_STRING_H

#include <features.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

#if __WAVELIBC_DEFAULT
#include <strings.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif
/* Generated from builtins/src/libc/string/basic.rs builtins/src/libc/string.rs builtins/src/libc/string/search.rs */
void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);
char *strerror(int);
void *memchr(const void *, int, size_t);
char *strstr(const char *, const char *);
char *strchr(const char *, int);
char *strrchr(const char *, int);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strpbrk(const char *, const char *);
char *strtok(char *, const char *);
#if __WAVELIBC_C >= 2023 || __WAVELIBC_POSIX >= 2008
char *strndup(const char *, size_t);
#endif
#if __WAVELIBC_C >= 2023 || __WAVELIBC_POSIX >= 2008 || __WAVELIBC_XOPEN >= 420
char *strdup(const char *);
#endif
#if __WAVELIBC_DEFAULT
char *strsep(char **, const char *);
#endif
#if __WAVELIBC_GNU
void *memmem(const void *, size_t, const void *, size_t);
#endif
#if __WAVELIBC_POSIX
char *strtok_r(char *, const char *, char **);
#endif
#if __WAVELIBC_POSIX >= 2008
size_t strnlen(const char *, size_t);
char *stpcpy(char *, const char *);
#endif
/* End of what is generated. */
#ifdef __cplusplus
}
#endif

#endif
