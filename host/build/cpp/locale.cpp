// Locales. A facet of the classic one is made when it is first used, so a program has only those that it names.
#include "library.h"

#include <clocale>
#include <cstring>
#include <locale>
#include <typeinfo>
#include <utility>

// What a standard facet's `id` holds here. That of the program's own facet is all zeros.
struct Identity {
    const std::locale::facet &(*classic)();
    int unused;
};
static_assert(sizeof(Identity) == sizeof(std::locale::id));

template <class Facet> static const std::locale::facet &classic_facet() {
    // The classic locale counts as an owner, so no other one destroys it.
    struct Owned : Facet {
        Owned() { this->__add_shared(); }
    };
    return only_one<Owned>();
}

#define IDENTITY(name, symbol, ...) Identity name asm("_ZNSt3__1" symbol "2idE") = {classic_facet<__VA_ARGS__>};
#define ITERATOR(direction, letter) "NS_19" direction "streambuf_iteratorI" letter "NS_11char_traitsI" letter "EEEE"
#define IDENTITIES(type, letter) \
    IDENTITY(type##_ctype, "5ctypeI" letter "E", std::ctype<type>) \
    IDENTITY(type##_codecvt, "7codecvtI" letter "c9mbstate_tE", std::codecvt<type, char, mbstate_t>) \
    IDENTITY(type##_collate, "7collateI" letter "E", std::collate<type>) \
    IDENTITY(type##_numpunct, "8numpunctI" letter "E", std::numpunct<type>) \
    IDENTITY(type##_num_get, "7num_getI" letter ITERATOR("i", letter) "E", std::num_get<type>) \
    IDENTITY(type##_num_put, "7num_putI" letter ITERATOR("o", letter) "E", std::num_put<type>)
IDENTITIES(char, "c")
IDENTITIES(wchar_t, "w")
IDENTITY(char_time_get, "8time_getIc" ITERATOR("i", "c") "E", std::time_get<char>)
IDENTITY(char_time_put, "8time_putIc" ITERATOR("o", "c") "E", std::time_put<char>)

_LIBCPP_BEGIN_NAMESPACE_STD

// One change to another locale. A null pointer is the classic locale, which needs no count of owners.
class locale::__imp {
public:
    __imp *rest;
    const char *name;
    long identity;
    facet *added;
    long owners = 1;

    static __imp *share(__imp *shared) {
        if (shared) __atomic_fetch_add(&shared->owners, 1, __ATOMIC_RELAXED);
        return shared;
    }

    static void release(__imp *shared) {
        // Pairs with itself: the last owner sees what the others wrote.
        while (shared && __atomic_fetch_sub(&shared->owners, 1, __ATOMIC_ACQ_REL) == 1) {
            if (shared->added) shared->added->__release_shared();
            delete exchange(shared, shared->rest);
        }
    }

    static const facet *find(const __imp *list, id &wanted) {
        for (; list; list = list->rest)
            if (list->identity == wanted.__get()) return list->added;
        auto classic = reinterpret_cast<Identity &>(wanted).classic;
        return classic ? &classic() : nullptr;
    }

    static __imp *named(const char *name) {
        if (name && (!strcmp(name, "C") || !strcmp(name, "POSIX"))) return nullptr;
        if (name && (!*name || !strcmp(name, "C.UTF-8") || !strcmp(name, "C.utf8"))) return new __imp{nullptr, "C.UTF-8"};
        __throw_runtime_error("wavelibc has only the locales C and C.UTF-8");
    }

    static inline __imp *global;
};

long locale::id::__get() { return reinterpret_cast<long>(this); }
locale::facet::~facet() {}
void locale::facet::__on_zero_shared() noexcept { delete this; }

locale::locale() noexcept : __locale_(__imp::share(__imp::global)) {}
locale::locale(const locale &other) noexcept : __locale_(__imp::share(other.__locale_)) {}
locale::locale(const char *name) : __locale_(__imp::named(name)) {}
locale::locale(const string &name) : locale(name.c_str()) {}
locale::~locale() { __imp::release(__locale_); }

const locale &locale::operator=(const locale &other) noexcept {
    __imp::release(exchange(__locale_, __imp::share(other.__locale_)));
    return *this;
}

void locale::__install_ctor(const locale &other, facet *added, long identity) {
    __locale_ = __imp::share(other.__locale_);
    if (!added) return;
    added->__add_shared();
    __locale_ = new __imp{__locale_, "*", identity, added};
}

const locale &locale::classic() {
    static __imp *const none = nullptr;
    return reinterpret_cast<const locale &>(none);
}

locale locale::global(const locale &chosen) {
    if (chosen.name() != "*") setlocale(LC_ALL, chosen.name().c_str());
    // Another thread may be copying the earlier one, so that keeps its owner.
    __imp *earlier = exchange(__imp::global, __imp::share(chosen.__locale_));
    return locale(__private_constructor_tag(), __imp::share(earlier));
}

string locale::name() const { return __locale_ ? __locale_->name : "C"; }
bool locale::operator==(const locale &other) const { return __locale_ == other.__locale_ || (name() != "*" && name() == other.name()); }
bool locale::has_facet(id &wanted) const { return __imp::find(__locale_, wanted); }

const locale::facet *locale::use_facet(id &wanted) const {
    const facet *found = __imp::find(__locale_, wanted);
    return found ? found : throw bad_cast();
}

_LIBCPP_END_NAMESPACE_STD
