/* wavelibc's <stdio.h>. */
#ifndef WAVELIBC_STDIO_H
#define WAVELIBC_STDIO_H

#include <features.h>

#define __need_size_t
#define __need_NULL
#include <stddef.h>

#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 256
#define L_tmpnam 40
#define TMP_MAX 2147483647

#define WAVELIBC_FORMAT(family, format, first) __attribute__((__format__(family, format, first)))

#ifdef __cplusplus
extern "C" {
#endif
typedef struct FILE FILE;
typedef long fpos_t;
#if __WAVELIBC_POSIX >= 2008
typedef long ssize_t;
#endif
/* The guard is that of clang's <stdarg.h>. */
#if (__WAVELIBC_XOPEN || __WAVELIBC_POSIX >= 2008) && !defined _VA_LIST
#define _VA_LIST
typedef __builtin_va_list va_list;
#endif

extern FILE *const stdin;
extern FILE *const stdout;
extern FILE *const stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

/* Generated from src/c/printf.rs src/c/stdio.rs builtins/src/libc/stdio/input.rs builtins/src/libc/stdio/scan.rs builtins/src/libc/stdio/files.rs builtins/src/libc/stdio/output.rs */
int printf(const char *, ...) WAVELIBC_FORMAT(__printf__, 1, 2);
int fprintf(FILE *, const char *, ...) WAVELIBC_FORMAT(__printf__, 2, 3);
int vprintf(const char *, __builtin_va_list) WAVELIBC_FORMAT(__printf__, 1, 0);
int vfprintf(FILE *, const char *, __builtin_va_list) WAVELIBC_FORMAT(__printf__, 2, 0);
int sprintf(char *, const char *, ...) WAVELIBC_FORMAT(__printf__, 2, 3);
int vsprintf(char *, const char *, __builtin_va_list) WAVELIBC_FORMAT(__printf__, 2, 0);
int puts(const char *);
int fputs(const char *, FILE *);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
size_t fwrite(const void *, size_t, size_t, FILE *);
int fflush(FILE *);
FILE *fopen(const char *, const char *);
int fclose(FILE *);
int ferror(FILE *);
void clearerr(FILE *);
int fgetc(FILE *);
int getc(FILE *);
int getchar(void);
int ungetc(int, FILE *);
size_t fread(void *, size_t, size_t, FILE *);
char *fgets(char *, int, FILE *);
int feof(FILE *);
int scanf(const char *, ...) WAVELIBC_FORMAT(__scanf__, 1, 2);
int fscanf(FILE *, const char *, ...) WAVELIBC_FORMAT(__scanf__, 2, 3);
int sscanf(const char *, const char *, ...) WAVELIBC_FORMAT(__scanf__, 2, 3);
int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *);
int fgetpos(FILE *, fpos_t *);
int fsetpos(FILE *, const fpos_t *);
FILE *freopen(const char *, const char *, FILE *);
FILE *tmpfile(void);
char *tmpnam(char *);
int remove(const char *);
int rename(const char *, const char *);
int setvbuf(FILE *, char *, int, size_t);
void setbuf(FILE *, char *);
void perror(const char *);
#if __WAVELIBC_C >= 1999
int vscanf(const char *, __builtin_va_list) WAVELIBC_FORMAT(__scanf__, 1, 0);
int vfscanf(FILE *, const char *, __builtin_va_list) WAVELIBC_FORMAT(__scanf__, 2, 0);
int vsscanf(const char *, const char *, __builtin_va_list) WAVELIBC_FORMAT(__scanf__, 2, 0);
#endif
#if __WAVELIBC_C >= 1999 || __WAVELIBC_XOPEN >= 500
int snprintf(char *, size_t, const char *, ...) WAVELIBC_FORMAT(__printf__, 3, 4);
int vsnprintf(char *, size_t, const char *, __builtin_va_list) WAVELIBC_FORMAT(__printf__, 3, 0);
#endif
#if __WAVELIBC_GNU
int asprintf(char **, const char *, ...) WAVELIBC_FORMAT(__printf__, 2, 3);
int vasprintf(char **, const char *, __builtin_va_list) WAVELIBC_FORMAT(__printf__, 2, 0);
#endif
#if __WAVELIBC_POSIX >= 2008
ssize_t getdelim(char **, size_t *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *);
#endif
/* End of what is generated. */
#ifdef __cplusplus
}
#endif

#undef WAVELIBC_FORMAT

#endif
