// The facets for characters: their classes and cases, and their bytes in a file.
#include "library.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cwchar>
#include <cwctype>
#include <locale>

_LIBCPP_BEGIN_NAMESPACE_STD

using mask = ctype_base::mask;

static constexpr auto CLASSES = [] {
    using is = ctype_base;
    array<mask, ctype<char>::table_size> table{};
    auto add = [&](mask classes, int first, int last) {
        while (first <= last) table[first++] |= classes;
    };
    add(is::cntrl, 0, 31), add(is::cntrl, 127, 127), add(is::print, ' ', '~');
    add(is::space, '\t', '\r'), add(is::blank, '\t', '\t'), add(is::space | is::blank, ' ', ' ');
    add(is::alpha | is::upper, 'A', 'Z'), add(is::alpha | is::lower, 'a', 'z');
    add(is::digit | is::xdigit, '0', '9'), add(is::xdigit, 'A', 'F'), add(is::xdigit, 'a', 'f');
    for (int code = '!'; code <= '~'; code++) table[code] |= table[code] & is::alnum ? 0 : is::punct;
    return table;
}();

// As in the classic locale on the CPU, only ASCII has classes.
static mask classes_of(wchar_t letter) { return unsigned(letter) < 128 ? CLASSES[letter] : 0; }

#define CASE(type, name, from, change) \
    type ctype<type>::name(type letter) const { return classes_of(letter) & from ? letter change 32 : letter; } \
    const type *ctype<type>::name(type *first, const type *last) const { \
        for (; first != last; first++) *first = ctype::name(*first); \
        return last; \
    }
#define CONVERSIONS(type) \
    CASE(type, do_toupper, lower, -) \
    CASE(type, do_tolower, upper, +) \
    type ctype<type>::do_widen(char byte) const { return byte < 0 && sizeof(type) > 1 ? WEOF : byte; } \
    const char *ctype<type>::do_widen(const char *first, const char *last, type *to) const { \
        while (first != last) *to++ = ctype::do_widen(*first++); \
        return last; \
    } \
    char ctype<type>::do_narrow(type letter, char otherwise) const { return sizeof(type) == 1 || classes_of(letter) ? letter : otherwise; } \
    const type *ctype<type>::do_narrow(const type *first, const type *last, char otherwise, char *to) const { \
        while (first != last) *to++ = ctype::do_narrow(*first++, otherwise); \
        return last; \
    }
CONVERSIONS(char)
CONVERSIONS(wchar_t)

const mask *ctype<char>::classic_table() noexcept { return CLASSES.data(); }
ctype<char>::ctype(const mask *table, bool owns, size_t owners) : facet(owners), __tab_(table ? table : classic_table()), __del_(table && owns) {}
ctype<char>::~ctype() {
    if (__del_) delete[] __tab_;
}

ctype<wchar_t>::~ctype() {}
bool ctype<wchar_t>::do_is(mask wanted, wchar_t letter) const { return classes_of(letter) & wanted; }
const wchar_t *ctype<wchar_t>::do_is(const wchar_t *first, const wchar_t *last, mask *to) const {
    return transform(first, last, to, classes_of), last;
}
const wchar_t *ctype<wchar_t>::do_scan_is(mask wanted, const wchar_t *first, const wchar_t *last) const {
    return find_if(first, last, [&](wchar_t letter) { return classes_of(letter) & wanted; });
}
const wchar_t *ctype<wchar_t>::do_scan_not(mask wanted, const wchar_t *first, const wchar_t *last) const {
    return find_if_not(first, last, [&](wchar_t letter) { return classes_of(letter) & wanted; });
}

using Bytes = codecvt<char, char, mbstate_t>;
using Wide = codecvt<wchar_t, char, mbstate_t>;
using result = codecvt_base::result;

#define UNCHANGED(name) \
    result Bytes::name(mbstate_t &, const char *from, const char *, const char *&next, char *to, char *, char *&end) const { \
        return next = from, end = to, noconv; \
    }
UNCHANGED(do_in)
UNCHANGED(do_out)
Bytes::~codecvt() {}
result Bytes::do_unshift(mbstate_t &, char *to, char *, char *&end) const { return end = to, noconv; }
bool Bytes::do_always_noconv() const noexcept { return true; }
int Bytes::do_encoding() const noexcept { return 1; }
int Bytes::do_max_length() const noexcept { return 1; }
int Bytes::do_length(mbstate_t &, const char *from, const char *last, size_t most) const { return min<size_t>(most, last - from); }

// Wide characters have the bytes that the libc's locale gives them.
Wide::codecvt(size_t owners) : facet(owners) {}
Wide::~codecvt() {}
result Wide::do_unshift(mbstate_t &, char *to, char *, char *&end) const { return end = to, noconv; }
bool Wide::do_always_noconv() const noexcept { return false; }
int Wide::do_encoding() const noexcept { return 0; }
int Wide::do_max_length() const noexcept { return MB_CUR_MAX; }

result Wide::do_out(mbstate_t &state, const wchar_t *from, const wchar_t *last, const wchar_t *&next, char *to, char *limit, char *&end) const {
    for (next = from, end = to; next != last; next++) {
        char bytes[MB_LEN_MAX];
        ptrdiff_t size = wcrtomb(bytes, *next, &state);
        if (size < 0 || size > limit - end) return size < 0 ? error : partial;
        end = copy_n(bytes, size, end);
    }
    return ok;
}

result Wide::do_in(mbstate_t &, const char *from, const char *last, const char *&next, wchar_t *to, wchar_t *limit, wchar_t *&end) const {
    for (next = from, end = to; next != last && end != limit; end++) {
        mbstate_t fresh{};
        ptrdiff_t size = mbrtowc(end, next, last - next, &fresh);
        if (size < 0) return size == -1 ? error : partial;
        next += max<ptrdiff_t>(size, 1);
    }
    return next == last ? ok : partial;
}

int Wide::do_length(mbstate_t &state, const char *from, const char *last, size_t most) const {
    const char *next = from;
    for (wchar_t letter, *end = nullptr; most-- && end != &letter;) Wide::do_in(state, next, last, next, &letter, &letter + 1, end);
    return next - from;
}

template class collate<char>;
template class collate<wchar_t>;

_LIBCPP_END_NAMESPACE_STD
