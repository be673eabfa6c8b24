// What the files of C++'s library share. They define what libc++'s headers only declare.
#define _LIBCPP_BUILDING_LIBRARY
#include <__config>

static_assert(_LIBCPP_VERSION / 10000 == 22, "wavelibc needs libc++ 22: install libc++-22-dev");

#include <new>

// Room for an object that is never destroyed, so that exit handlers can still use it.
template <class T> struct Lasting {
    alignas(T) char bytes[sizeof(T)];

    template <class... Arguments> T &make(Arguments... arguments) { return *new (bytes) T(arguments...); }
};

// The one object of this type, which is made when it is first wanted.
template <class T, auto... arguments> const T &only_one() {
    static Lasting<T> room;
    static const T &made = room.make(arguments...);
    return made;
}
