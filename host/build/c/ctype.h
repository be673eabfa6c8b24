/* wavelibc's <ctype.h>. */
#ifndef WAVELIBC_CTYPE_H
#define WAVELIBC_CTYPE_H

#include <features.h>

#ifdef __cplusplus
extern "C" {
#endif
/* Generated from builtins/src/libc/ctype.rs */
int isalnum(int);
int isalpha(int);
int iscntrl(int);
int isdigit(int);
int isgraph(int);
int islower(int);
int isprint(int);
int ispunct(int);
int isspace(int);
int isupper(int);
int isxdigit(int);
int tolower(int);
int toupper(int);
#if __WAVELIBC_C >= 1999
int isblank(int);
#endif
#if __WAVELIBC_DEFAULT || __WAVELIBC_XOPEN
int isascii(int);
#endif
/* End of what is generated. */
#ifdef __cplusplus
}
#endif

#endif
