/* Clang makes int64_t and intmax_t a long long on AMD's GPUs. Programs for Linux take them for a long. */
#ifndef WAVELIBC_INTEGERS_H
#define WAVELIBC_INTEGERS_H
#pragma GCC system_header

#undef __INT64_TYPE__
#define __INT64_TYPE__ long
#undef __INT64_MAX__
#define __INT64_MAX__ __INT_LEAST64_MAX__
#undef __INT64_C_SUFFIX__
#define __INT64_C_SUFFIX__ L
#undef __INT64_C
#define __INT64_C(c) c##L
#undef __INT64_FMTd__
#define __INT64_FMTd__ "ld"
#undef __INT64_FMTi__
#define __INT64_FMTi__ "li"

#undef __INTMAX_TYPE__
#define __INTMAX_TYPE__ long
#undef __INTMAX_MAX__
#define __INTMAX_MAX__ __INT_LEAST64_MAX__
#undef __INTMAX_C_SUFFIX__
#define __INTMAX_C_SUFFIX__ L
#undef __INTMAX_C
#define __INTMAX_C(c) c##L

#undef __UINT64_TYPE__
#define __UINT64_TYPE__ unsigned long
#undef __UINT64_MAX__
#define __UINT64_MAX__ __UINT_LEAST64_MAX__
#undef __UINT64_C_SUFFIX__
#define __UINT64_C_SUFFIX__ UL
#undef __UINT64_C
#define __UINT64_C(c) c##UL
#undef __UINT64_FMTo__
#define __UINT64_FMTo__ "lo"
#undef __UINT64_FMTu__
#define __UINT64_FMTu__ "lu"
#undef __UINT64_FMTx__
#define __UINT64_FMTx__ "lx"
#undef __UINT64_FMTX__
#define __UINT64_FMTX__ "lX"

#undef __UINTMAX_TYPE__
#define __UINTMAX_TYPE__ unsigned long
#undef __UINTMAX_MAX__
#define __UINTMAX_MAX__ __UINT_LEAST64_MAX__
#undef __UINTMAX_C_SUFFIX__
#define __UINTMAX_C_SUFFIX__ UL
#undef __UINTMAX_C
#define __UINTMAX_C(c) c##UL

#endif
