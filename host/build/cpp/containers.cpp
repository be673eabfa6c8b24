// What containers, algorithms and smart pointers need.
#include "library.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <unordered_map>
#include <valarray>

const std::nothrow_t std::nothrow{};

// The program may have its own `operator new`, whose failure nothing could catch. So the heap is asked first.
static bool has_room(size_t size) {
    void *volatile block = malloc(size);
    free(block);
    return block;
}

#define NOTHROW(make, unmake) \
    [[gnu::weak]] void *operator make(size_t size, const std::nothrow_t &) noexcept { \
        return has_room(size) ? operator make(size) : nullptr; \
    } \
    [[gnu::weak]] void *operator make(size_t size, std::align_val_t alignment, const std::nothrow_t &) noexcept { \
        return has_room(std::max(size, size + size_t(alignment))) ? operator make(size, alignment) : nullptr; \
    } \
    [[gnu::weak]] void operator unmake(void *block, const std::nothrow_t &) noexcept { operator unmake(block); }
NOTHROW(new, delete)
NOTHROW(new[], delete[])

_LIBCPP_BEGIN_NAMESPACE_STD

size_t __hash_memory(_LIBCPP_NOESCAPE const void *bytes, size_t size) noexcept {
    return __murmur2_or_cityhash<size_t>()(bytes, size);
}

size_t __next_prime(size_t least) {
    if (least <= 2) return least ? 2 : 0;
    // No table of this many buckets can be allocated, and the search would take hours.
    if (least >> 40) __throw_bad_alloc();
    for (size_t number = least | 1;; number += 2) {
        size_t divisor = 3;
        while (divisor * divisor <= number && number % divisor) divisor += 2;
        if (divisor * divisor > number) return number;
    }
}

// With a comparison of another type, `sort` does not come back here.
template <class Order, class Iterator> void __sort(Iterator first, Iterator last, Order) {
    sort(first, last, [](auto left, auto right) { return left < right; });
}

#define SORT(type) template void __sort<__less<type> &, type *>(type *, type *, __less<type> &);
#define SORT_BOTH(type) SORT(signed type) SORT(unsigned type)
SORT_BOTH(char) SORT_BOTH(short) SORT_BOTH(int) SORT_BOTH(long) SORT_BOTH(long long)
SORT(char) SORT(wchar_t) SORT(float) SORT(double) SORT(long double)

template void valarray<size_t>::resize(size_t, size_t);

namespace placeholders {
#define PLACEHOLDER(number) const __ph<number> _##number{};
PLACEHOLDER(1) PLACEHOLDER(2) PLACEHOLDER(3) PLACEHOLDER(4) PLACEHOLDER(5)
PLACEHOLDER(6) PLACEHOLDER(7) PLACEHOLDER(8) PLACEHOLDER(9) PLACEHOLDER(10)
}

void *align(size_t alignment, size_t size, void *&start, size_t &room) {
    size_t gap = -reinterpret_cast<size_t>(start) & (alignment - 1);
    if (size > room || gap > room - size) return nullptr;
    room -= gap;
    return start = static_cast<char *>(start) + gap;
}

// Both counts are one less than the number of owners.
__shared_count::~__shared_count() {}
__shared_weak_count::~__shared_weak_count() {}
const void *__shared_weak_count::__get_deleter(const type_info &) const noexcept { return nullptr; }

void __shared_weak_count::__release_weak() noexcept {
    // Pairs with itself: the last owner sees what the others wrote.
    if (__atomic_fetch_sub(&__shared_weak_owners_, 1, __ATOMIC_ACQ_REL) == 0) __on_zero_shared_weak();
}

__shared_weak_count *__shared_weak_count::lock() noexcept {
    for (long count = __atomic_load_n(&__shared_owners_, __ATOMIC_RELAXED); count >= 0;)
        // Pairs with the release of each owner that has gone.
        if (__atomic_compare_exchange_n(&__shared_owners_, &count, count + 1, true, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
            return this;
    return nullptr;
}

_LIBCPP_END_NAMESPACE_STD
