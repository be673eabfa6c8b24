/* Clang's own <stdatomic.h>, which would otherwise give way to the CPU's if /usr/include is searched. */
#pragma GCC system_header
#include <wavelibc/integers.h>
#pragma push_macro("__STDC_HOSTED__")
#undef __STDC_HOSTED__
#define __STDC_HOSTED__ 0
#include_next <stdatomic.h>
#pragma pop_macro("__STDC_HOSTED__")
