// What the compiler calls for `throw`, `typeid` and `dynamic_cast`, by Itanium's ABI. It needs no libc++.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define GLOBAL __attribute__((address_space(1)))

// A type's description starts with a pointer into one of these tables, which only tell the kinds apart.
#define KIND(name, symbol) extern const void *const name[3] asm("_ZTVN10__cxxabiv1" symbol "E") = {}
KIND(without_bases, "17__class_type_info");
KIND(with_one_base, "20__si_class_type_info");
KIND(with_bases, "21__vmi_class_type_info");
KIND(array, "17__array_type_info");
KIND(enumeration, "16__enum_type_info");
KIND(function, "20__function_type_info");
KIND(pointer, "19__pointer_type_info");
KIND(member_pointer, "29__pointer_to_member_type_info");

// The compiler describes `int` and its kin beside this destructor.
namespace __cxxabiv1 {
struct __fundamental_type_info {
    virtual ~__fundamental_type_info();
    static void operator delete(void *) {}
};
__fundamental_type_info::~__fundamental_type_info() {}
}

namespace {

struct Type {
    const void *const *kind;
    const char *name;
};

struct WithOneBase : Type {
    const Type *base;
};

struct WithBases : Type {
    unsigned flags, count;
    struct {
        const Type *type;
        long is_virtual : 1, is_public : 1, : 6, offset : 56;
    } bases[];
};

// Visits an object and all its bases. `is_public` says whether the way to one is.
template <class Visitor> void walk(const Type *type, const char *object, bool is_public, Visitor visit) {
    for (; visit(type, object, is_public), type->kind == &with_one_base[2];)
        type = static_cast<const WithOneBase *>(type)->base;
    if (type->kind != &with_bases[2]) return;
    auto derived = static_cast<const WithBases *>(type);
    for (auto base = derived->bases; base < derived->bases + derived->count; base++) {
        long offset = base->offset;
        if (base->is_virtual) offset = *(const long *)(*(const char *const *)object + offset);
        walk(base->type, object + offset, is_public && base->is_public, visit);
    }
}

// Counts the distinct objects that are found, up to two.
struct Found {
    const char *object = nullptr;
    bool is_ambiguous = false, is_public = false;

    void add(const char *other, bool by_public_way) {
        is_ambiguous |= object && object != other;
        is_public |= by_public_way;
        object = other;
    }
    const char *only() const { return is_public && !is_ambiguous ? object : nullptr; }
};

// The layout of `std::exception`.
struct Exception {
    virtual ~Exception() = 0;
    virtual const char *what() const noexcept = 0;
};

}

extern "C" {

[[noreturn]] void __cxa_report_throw(const char *type, const char *what);

void *__dynamic_cast(const void *source, const GLOBAL Type *from, const GLOBAL Type *to, ptrdiff_t) {
    const void *const *table = *(const void *const *const *)source;
    auto whole = (const char *)source + (ptrdiff_t)table[-2];
    auto leads_to_source = [&](const Type *outer, const char *object) {
        bool leads = false;
        walk(outer, object, true, [&](const Type *type, const char *base, bool is_public) {
            leads |= is_public && base == source && type->name == from->name;
        });
        return leads;
    };
    Found derived, sibling;
    walk((const Type *)table[-1], whole, true, [&](const Type *type, const char *object, bool is_public) {
        if (type->name != to->name) return;
        sibling.add(object, is_public);
        if (leads_to_source(type, object)) derived.add(object, true);
    });
    if (derived.only()) return (void *)derived.only();
    return sibling.only() && leads_to_source((const Type *)table[-1], whole) ? (void *)sibling.only() : nullptr;
}

// The kernel ends with the throw, and this is never freed.
void *__cxa_allocate_exception(size_t size) { return ::operator new(size); }

void __cxa_throw(void *thrown, const GLOBAL Type *described, void (*)(void *)) {
    auto type = (const Type *)described;
    const char *what = "";
    if (!strcmp(type->name, "PKc") || !strcmp(type->name, "Pc")) what = *(const char **)thrown;
    walk(type, (const char *)thrown, true, [&](const Type *base, const char *object, bool) {
        if (!strcmp(base->name, "St9exception")) what = ((const Exception *)object)->what();
    });
    __cxa_report_throw(type->name, what ? what : "");
}

void __cxa_bad_cast() { __cxa_report_throw("St8bad_cast", ""); }
void __cxa_bad_typeid() { __cxa_report_throw("St10bad_typeid", ""); }
void __cxa_throw_bad_array_new_length() { __cxa_report_throw("St20bad_array_new_length", ""); }

// No exception is ever in flight.
void __cxa_rethrow() { abort(); }
void __cxa_deleted_virtual() { abort(); }

}
