// The standard's exceptions and error codes. A throw ends the kernel, so none is ever in flight.
#include "library.h"

#include <any>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <exception>
#include <expected>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <typeinfo>
#include <variant>

#define DESTRUCTOR(type) type::~type() noexcept {}
#define WHAT(type) const char *type::what() const noexcept { return "std::" #type; }
#define WHOLE(type) type::type() noexcept {} DESTRUCTOR(type) WHAT(type)
#define WITH_MESSAGE(type) \
    type::type(const char *message) : __imp_(message) {} \
    type::type(const string &message) : __imp_(message.c_str()) {} \
    type::type(const type &) noexcept = default; \
    type &type::operator=(const type &) noexcept = default; \
    const char *type::what() const noexcept { return __imp_.c_str(); } \
    DESTRUCTOR(type)

namespace std {

type_info::~type_info() {}
DESTRUCTOR(exception) WHAT(exception)
DESTRUCTOR(bad_exception) WHAT(bad_exception)
DESTRUCTOR(bad_optional_access) WHAT(bad_optional_access)
WHAT(bad_any_cast) WHAT(bad_variant_access)
WHOLE(bad_alloc) WHOLE(bad_array_new_length) WHOLE(bad_cast) WHOLE(bad_typeid)
WITH_MESSAGE(logic_error) WITH_MESSAGE(runtime_error)
DESTRUCTOR(domain_error) DESTRUCTOR(invalid_argument) DESTRUCTOR(length_error) DESTRUCTOR(out_of_range)
DESTRUCTOR(overflow_error) DESTRUCTOR(range_error) DESTRUCTOR(underflow_error)

void __throw_bad_alloc() { throw bad_alloc(); }

static terminate_handler on_terminate = abort;
terminate_handler get_terminate() noexcept { return on_terminate; }
terminate_handler set_terminate(terminate_handler handler) noexcept {
    return __atomic_exchange_n(&on_terminate, handler ? handler : abort, __ATOMIC_RELAXED);
}
void terminate() noexcept {
    on_terminate();
    abort();
}

bool uncaught_exception() noexcept { return false; }
int uncaught_exceptions() noexcept { return 0; }
exception_ptr current_exception() noexcept { return nullptr; }
exception_ptr::exception_ptr(const exception_ptr &) noexcept = default;
exception_ptr &exception_ptr::operator=(const exception_ptr &) noexcept = default;
exception_ptr::~exception_ptr() noexcept {}
void rethrow_exception(exception_ptr) { terminate(); }
nested_exception::nested_exception() noexcept {}
DESTRUCTOR(nested_exception)
void nested_exception::rethrow_nested() const { terminate(); }

}

_LIBCPP_BEGIN_NAMESPACE_STD

DESTRUCTOR(bad_function_call) WHAT(bad_function_call)
DESTRUCTOR(bad_weak_ptr) WHAT(bad_weak_ptr)
WHAT(bad_expected_access<void>)

void __throw_runtime_error(const char *message) { throw runtime_error(message); }

void __libcpp_verbose_abort(const char *format, ...) noexcept {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    abort();
}

// The destructor frees the copy.
static const char *copy_of(const char *text) { return strcpy(new char[strlen(text) + 1], text); }
__libcpp_refstring::__libcpp_refstring(const char *text) : __imp_(copy_of(text)) {}
__libcpp_refstring::__libcpp_refstring(const __libcpp_refstring &other) noexcept : __imp_(copy_of(other.__imp_)) {}
__libcpp_refstring::~__libcpp_refstring() { delete[] __imp_; }
__libcpp_refstring &__libcpp_refstring::operator=(const __libcpp_refstring &other) noexcept {
    __libcpp_refstring copy(other);
    swap(__imp_, copy.__imp_);
    return *this;
}

DESTRUCTOR(error_category)
error_condition error_category::default_error_condition(int code) const noexcept { return {code, *this}; }
bool error_category::equivalent(int code, const error_condition &condition) const noexcept {
    return default_error_condition(code) == condition;
}
bool error_category::equivalent(const error_code &code, int condition) const noexcept {
    return code == error_code(condition, *this);
}

namespace {
template <bool is_system> struct ErrnoCategory : error_category {
    const char *name() const noexcept override { return is_system ? "system" : "generic"; }
    string message(int code) const override { return strerror(code); }
    error_condition default_error_condition(int code) const noexcept override { return {code, generic_category()}; }
};
}

const error_category &generic_category() noexcept { return only_one<ErrnoCategory<false>>(); }
const error_category &system_category() noexcept { return only_one<ErrnoCategory<true>>(); }
string error_code::message() const { return category().message(value()); }
string error_condition::message() const { return category().message(value()); }

system_error::system_error(error_code code) : runtime_error(code.message()), __ec_(code) {}
system_error::system_error(error_code code, const string &start) : runtime_error(start + ": " + code.message()), __ec_(code) {}
system_error::system_error(error_code code, const char *start) : system_error(code, string(start)) {}
system_error::system_error(int code, const error_category &kind) : system_error(error_code(code, kind)) {}
system_error::system_error(int code, const error_category &kind, const char *start) : system_error({code, kind}, start) {}
system_error::system_error(int code, const error_category &kind, const string &start) : system_error({code, kind}, start) {}
DESTRUCTOR(system_error)

void __throw_system_error(int code, const char *start) { throw system_error(code, generic_category(), start); }

_LIBCPP_END_NAMESPACE_STD
