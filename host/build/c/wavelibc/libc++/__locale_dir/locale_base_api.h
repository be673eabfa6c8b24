/* What libc++'s facets call. All of wavelibc's locales have the same numbers, so none is passed. */
#ifndef WAVELIBC_LOCALE_BASE_API_H
#define WAVELIBC_LOCALE_BASE_API_H

#include <__config>
#include <locale.h>
#include <stdio.h>

#define _LIBCPP_COLLATE_MASK (1 << LC_COLLATE)
#define _LIBCPP_CTYPE_MASK (1 << LC_CTYPE)
#define _LIBCPP_MESSAGES_MASK (1 << LC_MESSAGES)
#define _LIBCPP_MONETARY_MASK (1 << LC_MONETARY)
#define _LIBCPP_NUMERIC_MASK (1 << LC_NUMERIC)
#define _LIBCPP_TIME_MASK (1 << LC_TIME)

_LIBCPP_BEGIN_NAMESPACE_STD
namespace __locale {

typedef int __locale_t;

template <class... _Values>
int __snprintf(char *__text, size_t __size, __locale_t, const char *__format, _Values... __values) {
    return ::snprintf(__text, __size, __format, __values...);
}

template <class... _Values>
int __asprintf(char **__text, __locale_t, const char *__format, _Values... __values) {
    return ::asprintf(__text, __format, __values...);
}

}
_LIBCPP_END_NAMESPACE_STD

#include <__locale_dir/support/no_locale/strtonum.h>

#endif
