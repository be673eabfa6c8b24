/* wavelibc's <sys/types.h>. */
#ifndef WAVELIBC_SYS_TYPES_H
#define WAVELIBC_SYS_TYPES_H
#pragma GCC system_header

#include <features.h>

#define __WAVELIBC_NEEDS_POSIX
#include <wavelibc/types.h>

#if __WAVELIBC_DEFAULT
#include <endian.h>

typedef unsigned char u_char;
typedef unsigned short u_short, ushort;
typedef unsigned u_int, uint;
typedef unsigned long u_long, ulong;
#endif
typedef __UINT8_TYPE__ u_int8_t;
typedef __UINT16_TYPE__ u_int16_t;
typedef __UINT32_TYPE__ u_int32_t;
typedef __UINT64_TYPE__ u_int64_t;

/* C11 lets <stdint.h> repeat these, and clang lets it in a system header before that. */
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;

#endif
