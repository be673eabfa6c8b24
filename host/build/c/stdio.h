/* The part of <stdio.h> that wavelibc provides. */
#ifndef WAVELIBC_STDIO_H
#define WAVELIBC_STDIO_H

#include <stdarg.h>
#include <stddef.h>

#define EOF (-1)

typedef struct FILE FILE;
extern FILE *const stdout;
extern FILE *const stderr;

#define WAVELIBC_FORMAT(format, first) __attribute__((__format__(__printf__, format, first)))
/* Generated from printf.rs stdio.rs */
int printf(const char *format, ...) WAVELIBC_FORMAT(1, 2);
int fprintf(FILE *stream, const char *format, ...) WAVELIBC_FORMAT(2, 3);
int vprintf(const char *format, va_list arguments) WAVELIBC_FORMAT(1, 0);
int vfprintf(FILE *stream, const char *format, va_list arguments) WAVELIBC_FORMAT(2, 0);
int snprintf(char *buffer, size_t size, const char *format, ...) WAVELIBC_FORMAT(3, 4);
int sprintf(char *buffer, const char *format, ...) WAVELIBC_FORMAT(2, 3);
int vsprintf(char *buffer, const char *format, va_list arguments) WAVELIBC_FORMAT(2, 0);
int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) WAVELIBC_FORMAT(3, 0);
int puts(const char *text);
int fputs(const char *text, FILE *stream);
int fputc(int character, FILE *stream);
int putc(int character, FILE *stream);
int putchar(int character);
size_t fwrite(const void *items, size_t size, size_t count, FILE *stream);
int fflush(FILE *stream);
FILE *fopen(const char *path, const char *mode);
int fclose(FILE *stream);
int ferror(FILE *stream);
void clearerr(FILE *stream);
/* End of what is generated. */
#undef WAVELIBC_FORMAT

#endif
