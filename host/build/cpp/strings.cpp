// Strings, and their conversions to and from numbers.
#include "library.h"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cwchar>
#include <stdexcept>
#include <string>
#include <utility>

_LIBCPP_BEGIN_NAMESPACE_STD

#define INSTANTIATE(...) template __VA_ARGS__;
_LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(INSTANTIATE, char)
_LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(INSTANTIATE, wchar_t)
template string operator+<char, char_traits<char>, allocator<char>>(const char *, const string &);

template <class Number, class Text, class Reader, class... Base>
static Number parse(const char *name, Reader read, const Text &text, size_t *used, Base... base) {
    typename Text::value_type *end;
    int saved = exchange(errno, 0);
    auto number = read(text.c_str(), &end, base...);
    bool fits = exchange(errno, saved) != ERANGE && (number == Number(number) || number != number);
    if (end == text.c_str()) throw invalid_argument(name);
    if (!fits) throw out_of_range(name);
    if (used) *used = end - text.c_str();
    return number;
}

#define INTEGER(type, name, end) \
    type name(const string &text, size_t *used, int base) { return parse<type>(#name, ::str##end, text, used, base); } \
    type name(const wstring &text, size_t *used, int base) { return parse<type>(#name, ::wcs##end, text, used, base); }
#define REAL(type, name, end) \
    type name(const string &text, size_t *used) { return parse<type>(#name, ::str##end, text, used); } \
    type name(const wstring &text, size_t *used) { return parse<type>(#name, ::wcs##end, text, used); }
INTEGER(int, stoi, tol) INTEGER(long, stol, tol) INTEGER(long long, stoll, toll)
INTEGER(unsigned long, stoul, toul) INTEGER(unsigned long long, stoull, toull)
REAL(float, stof, tof) REAL(double, stod, tod) REAL(long double, stold, told)

static string printed(const char *format, int precision, double number) {
    char short_text[32];
    size_t size = snprintf(short_text, sizeof short_text, format, precision, number);
    if (size < sizeof short_text) return string(short_text, size);
    string text(size, 0);
    snprintf(text.data(), size + 1, format, precision, number);
    return text;
}

template <class Number> static string text_of(Number number) {
    if constexpr (is_integral_v<Number>) {
        char text[20];
        return string(text, to_chars(text, text + sizeof text, number).ptr);
    } else {
        return printed("%.*f", 6, number);
    }
}

#define TO_STRING(type) \
    string to_string(type number) { return text_of(number); } \
    wstring to_wstring(type number) { string text = text_of(number); return wstring(text.begin(), text.end()); }
TO_STRING(int) TO_STRING(long) TO_STRING(long long) TO_STRING(unsigned) TO_STRING(unsigned long) TO_STRING(unsigned long long)
TO_STRING(float) TO_STRING(double) TO_STRING(long double)

static string with_precision(double number, chars_format format, int precision) {
    if (format != chars_format::hex)
        return printed(format == chars_format::fixed ? "%.*f" : format == chars_format::scientific ? "%.*e" : "%.*g", precision, number);
    string text = printed("%.*a", precision, number);
    return isfinite(number) ? text.erase(signbit(number), 2) : text;
}

// The fewest digits that read back as this finite number, as `%e` shows them.
template <class Real> static string shortest(Real number) {
    auto reads_back = [&](const string &text) {
        return number == (is_same_v<Real, float> ? strtof(text.c_str(), nullptr) : strtod(text.c_str(), nullptr));
    };
    int saved = errno;
    // A normal number with fewer digits than its type always keeps comes out with zeros after them.
    for (int precision = isnormal(number) ? numeric_limits<Real>::digits10 - 1 : 0;; precision++) {
        string text = printed("%.*e", precision, number);
        size_t end = text.find('e'), last = end - 1;
        // Above a power of two the next number is twice as far away, so one more may do where the nearest does not.
        if (!reads_back(text) && (text[last]++ == '9' || !reads_back(text))) continue;
        while (precision-- && text[last] == '0') last--;
        last -= text[last] == '.';
        errno = saved;
        return text.erase(last + 1, end - last - 1);
    }
}

// With no format, it is the shorter of the fixed and the scientific one.
template <class Real> static string without_precision(Real number, chars_format format) {
    if (format == chars_format::hex || !isfinite(number)) return with_precision(number, chars_format::hex, -1);
    string scientific = shortest(number);
    size_t end = scientific.find('e'), sign = signbit(number);
    int exponent = atoi(&scientific[end + 1]);
    if (format == chars_format::scientific || (format == chars_format::general && (exponent < -4 || exponent > 5))) return scientific;
    string fixed = scientific.substr(0, end);
    erase(fixed, '.');
    if (exponent < 0) fixed.insert(sign, "0." + string(-exponent - 1, '0'));
    else if (sign + exponent + 1 < fixed.size()) fixed.insert(sign + exponent + 1, ".");
    else fixed = printed("%.*f", 0, number);
    return format == chars_format{} && scientific.size() < fixed.size() ? scientific : fixed;
}

static to_chars_result deliver(char *first, char *last, const string &text) {
    if (text.size() > size_t(last - first)) return {last, errc::value_too_large};
    return {first + text.copy(first, text.size()), errc{}};
}

#define TO_CHARS(type) \
    to_chars_result to_chars(char *first, char *last, type number) { return to_chars(first, last, number, chars_format{}); } \
    to_chars_result to_chars(char *first, char *last, type number, chars_format format) { \
        return deliver(first, last, without_precision(number, format)); \
    } \
    to_chars_result to_chars(char *first, char *last, type number, chars_format format, int precision) { \
        return deliver(first, last, with_precision(number, format, precision)); \
    }
TO_CHARS(float) TO_CHARS(double) TO_CHARS(long double)

_LIBCPP_END_NAMESPACE_STD
