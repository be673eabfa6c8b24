// The state that all streams have, and the templates that libc++'s headers leave to its library.
#include "library.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

_LIBCPP_BEGIN_NAMESPACE_STD

namespace {

struct StreamCategory : error_category {
    const char *name() const noexcept override { return "iostream"; }
    string message(int) const override { return "iostream error"; }
};

// Lengthens an array with zeros. `~ios_base` frees it.
template <class T> void grow(T *&items, size_t &size, size_t wanted) {
    if (wanted <= size) return;
    items = static_cast<T *>(realloc(items, wanted * sizeof(T)));
    if (!items) __throw_bad_alloc();
    fill(items + exchange(size, wanted), items + wanted, T());
}

template <class T> void assign(T *&items, size_t &size, const T *others, size_t count) {
    grow(items, size = 0, count);
    copy_n(others, count, items);
}

// A locale is one pointer, which the class keeps in a `void *`.
locale &locale_in(void *const &field) { return *(locale *)&field; }

}

const error_category &iostream_category() noexcept { return only_one<StreamCategory>(); }
ios_base::failure::failure(const string &message, const error_code &code) : system_error(code, message) {}
ios_base::failure::failure(const char *message, const error_code &code) : system_error(code, message) {}
ios_base::failure::~failure() noexcept {}

// The console's streams are made before any other object, and have no buffer of their own.
ios_base::Init::Init() {}
ios_base::Init::~Init() {}
bool ios_base::sync_with_stdio(bool wanted) {
    static bool chosen = true;
    return exchange(chosen, wanted);
}

#define FLAG(name) const ios_base::fmtflags ios_base::name;
FLAG(boolalpha) FLAG(dec) FLAG(fixed) FLAG(hex) FLAG(internal) FLAG(left) FLAG(oct) FLAG(right) FLAG(scientific)
FLAG(showbase) FLAG(showpoint) FLAG(showpos) FLAG(skipws) FLAG(unitbuf) FLAG(uppercase)
FLAG(adjustfield) FLAG(basefield) FLAG(floatfield) FLAG(badbit) FLAG(eofbit) FLAG(failbit) FLAG(goodbit)
FLAG(app) FLAG(ate) FLAG(binary) FLAG(in) FLAG(out) FLAG(trunc)

void ios_base::init(void *buffer) {
    memset(&__fmtflags_, 0, (char *)(this + 1) - (char *)&__fmtflags_);
    __fmtflags_ = skipws | dec, __precision_ = 6;
    __rdbuf_ = buffer, __rdstate_ = buffer ? goodbit : badbit;
    new (&__loc_) locale;
}

ios_base::~ios_base() {
    __call_callbacks(erase_event);
    locale_in(__loc_).~locale();
    free(__fn_), free(__index_), free(__iarray_), free(__parray_);
}

void ios_base::clear(iostate state) {
    __rdstate_ = __rdbuf_ ? state : state | badbit;
    if (__rdstate_ & __exceptions_) throw failure("ios_base::clear");
}

void ios_base::__set_badbit_and_consider_rethrow() { setstate(badbit); }
void ios_base::__set_failbit_and_consider_rethrow() { setstate(failbit); }

locale ios_base::getloc() const { return locale_in(__loc_); }
locale ios_base::imbue(const locale &chosen) {
    locale earlier = getloc();
    locale_in(__loc_) = chosen;
    __call_callbacks(imbue_event);
    return earlier;
}

int ios_base::xalloc() {
    static int next;
    return __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED);
}
long &ios_base::iword(int index) { return grow(__iarray_, __iarray_size_, index + 1), __iarray_[index]; }
void *&ios_base::pword(int index) { return grow(__parray_, __parray_size_, index + 1), __parray_[index]; }

void ios_base::register_callback(event_callback callback, int index) {
    size_t last = __event_size_;
    grow(__fn_, __event_size_, last + 1), grow(__index_, __event_cap_, last + 1);
    __fn_[last] = callback, __index_[last] = index;
}

void ios_base::__call_callbacks(event happening) {
    for (size_t number = __event_size_; number--;) __fn_[number](happening, *this, __index_[number]);
}

void ios_base::copyfmt(const ios_base &other) {
    __fmtflags_ = other.__fmtflags_, __precision_ = other.__precision_, __width_ = other.__width_;
    locale_in(__loc_) = other.getloc();
    assign(__fn_, __event_size_, other.__fn_, other.__event_size_);
    assign(__index_, __event_cap_, other.__index_, other.__event_size_);
    assign(__iarray_, __iarray_size_, other.__iarray_, other.__iarray_size_);
    assign(__parray_, __parray_size_, other.__parray_, other.__parray_size_);
}

// Each keeps its buffer.
void ios_base::swap(ios_base &other) noexcept {
    swap_ranges((char *)&__fmtflags_, (char *)(this + 1), (char *)&other.__fmtflags_);
    std::swap(__rdbuf_, other.__rdbuf_);
}

void ios_base::move(ios_base &other) {
    init(nullptr);
    swap(other);
    other.__fmtflags_ = __fmtflags_, other.__precision_ = __precision_, other.__width_ = __width_;
    other.__rdstate_ = __rdstate_, other.__exceptions_ = __exceptions_;
    locale_in(other.__loc_) = getloc();
}

#define STREAMS(type) \
    template class basic_ios<type>; \
    template class basic_streambuf<type>; \
    template class basic_istream<type>; \
    template class basic_ostream<type>;
STREAMS(char)
STREAMS(wchar_t)
template class basic_iostream<char>;
template class basic_stringbuf<char>;
template class basic_stringstream<char>;
template class basic_istringstream<char>;
template class basic_ostringstream<char>;
template class basic_filebuf<char>;
template class basic_ifstream<char>;
template class basic_ofstream<char>;

_LIBCPP_END_NAMESPACE_STD
