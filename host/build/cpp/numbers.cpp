// The facets for numbers and times.
#include "library.h"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <locale>

_LIBCPP_BEGIN_NAMESPACE_STD

#define NUMBERS(type, prefix) \
    numpunct<type>::numpunct(size_t owners) : facet(owners), __decimal_point_('.'), __thousands_sep_(',') {} \
    numpunct<type>::~numpunct() {} \
    type numpunct<type>::do_decimal_point() const { return __decimal_point_; } \
    type numpunct<type>::do_thousands_sep() const { return __thousands_sep_; } \
    string numpunct<type>::do_grouping() const { return __grouping_; } \
    basic_string<type> numpunct<type>::do_truename() const { return prefix##"true"; } \
    basic_string<type> numpunct<type>::do_falsename() const { return prefix##"false"; } \
    template struct __num_get<type>; \
    template struct __num_put<type>; \
    template class num_get<type>; \
    template class num_put<type>;
NUMBERS(char, )
NUMBERS(wchar_t, L)

// The headers depend on this order.
const char __num_get_base::__src[33] = "0123456789abcdefABCDEFxX+-pPiInN";

__locale::__locale_t __cloc() { return 0; }
void __do_nothing(void *) {}

int __num_get_base::__get_base(ios_base &stream) {
    auto base = stream.flags() & ios_base::basefield;
    return base == ios_base::oct ? 8 : base == ios_base::hex ? 16 : base ? 10 : 0;
}

// `first` to `last` are the sizes of the groups of digits that were read, from the left.
void __check_grouping(const string &rule, unsigned *first, unsigned *last, ios_base::iostate &state) {
    if (rule.empty() || last - first < 2) return;
    for (size_t index = 0; last-- != first; index = min(index + 1, rule.size() - 1)) {
        if (rule[index] <= 0 || rule[index] == numeric_limits<char>::max()) continue;
        unsigned size = rule[index];
        if (last == first ? *last == 0 || *last > size : *last != size) state = ios_base::failbit;
    }
}

// Completes a format of `printf` after its `%`, and says whether that takes a precision.
bool __num_put_base::__format_float(char *format, const char *length, ios_base::fmtflags flags) {
    bool is_fixed = flags & ios_base::fixed, is_scientific = flags & ios_base::scientific;
    if (flags & ios_base::showpos) *format++ = '+';
    if (flags & ios_base::showpoint) *format++ = '#';
    if (!is_fixed || !is_scientific) *format++ = '.', *format++ = '*';
    while (*length) *format++ = *length++;
    *format = (flags & ios_base::uppercase ? "GFEA" : "gfea")[is_fixed + 2 * is_scientific];
    return !is_fixed || !is_scientific;
}

char *__num_put_base::__identify_padding(char *first, char *last, const ios_base &stream) {
    auto side = stream.flags() & ios_base::adjustfield;
    if (side != ios_base::internal) return side == ios_base::left ? last : first;
    if (*first == '-' || *first == '+') return first + 1;
    return last - first >= 2 && first[0] == '0' && (first[1] | 32) == 'x' ? first + 2 : first;
}

#define NAMES(name, ...) \
    template <> const string *__time_get_c_storage<char>::name() const { \
        static const string *names = new string[]{__VA_ARGS__}; \
        return names; \
    }
#define PATTERN(name, text) \
    template <> const string &__time_get_c_storage<char>::name() const { \
        static const string *pattern = new string(text); \
        return *pattern; \
    }
NAMES(__weeks, "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
NAMES(__months, "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
      "December", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
NAMES(__am_pm, "AM", "PM")
PATTERN(__c, "%a %b %d %H:%M:%S %Y")
PATTERN(__r, "%I:%M:%S %p")
PATTERN(__x, "%m/%d/%y")
PATTERN(__X, "%H:%M:%S")

__time_put::~__time_put() {}
void __time_put::__do_put(char *first, char *&last, const tm *time, char conversion, char modifier) const {
    const char format[] = {'%', modifier ? modifier : conversion, modifier ? conversion : '\0', '\0'};
    last = first + strftime(first, last - first, format, time);
}

template class time_get<char>;
template class time_put<char>;

_LIBCPP_END_NAMESPACE_STD
