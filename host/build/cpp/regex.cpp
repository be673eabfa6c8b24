// What regular expressions of `char` need.
#include "library.h"

#include <regex>
#include <string_view>

_LIBCPP_BEGIN_NAMESPACE_STD

regex_error::regex_error(regex_constants::error_type code)
    : runtime_error("bad regular expression, with error_type " + to_string(int(code))), __code_(code) {}
regex_error::~regex_error() noexcept {}

// `[[.name.]]` knows single characters only, which the header finds by itself.
string __get_collation_name(const char *) { return {}; }

ctype_base::mask __get_classname(const char *wanted, bool ignores_case) {
    using is = ctype_base;
    static constexpr pair<string_view, is::mask> CLASSES[] = {
        {"alnum", is::alnum}, {"alpha", is::alpha}, {"blank", is::blank}, {"cntrl", is::cntrl}, {"digit", is::digit},
        {"graph", is::graph}, {"lower", is::lower}, {"print", is::print}, {"punct", is::punct}, {"space", is::space},
        {"upper", is::upper}, {"xdigit", is::xdigit}, {"d", is::digit}, {"s", is::space}, {"w", is::alnum | is::__regex_word}};
    for (auto [name, classes] : CLASSES)
        if (name == wanted) return ignores_case && classes & (is::lower | is::upper) ? is::alpha : classes;
    return 0;
}

template <> void __match_any_but_newline<char>::__exec(__state &state) const {
    bool matches = state.__current_ != state.__last_ && *state.__current_ != '\n' && *state.__current_ != '\r';
    state.__do_ = matches ? __state::__accept_and_consume : __state::__reject;
    state.__node_ = matches ? first() : nullptr;
    state.__current_ += matches;
}

_LIBCPP_END_NAMESPACE_STD
