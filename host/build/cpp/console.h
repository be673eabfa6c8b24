// The console's streams. They keep nothing back, so their text is in order with that of C's functions.
#include "library.h"

#include <cstdio>
#include <cwchar>
#include <istream>
#include <ostream>
#include <utility>

// Defines `std::NAME`. Its name's length is part of its symbol.
#define STREAM(type, name, length) Lasting<type> name##_room asm("_ZNSt3__1" #length #name "E")

// A program's own constructors have a priority of 101 or more.
#define BEFORE_THE_PROGRAM(priority) [[gnu::constructor(priority)]] static void

inline int write_one(char byte, FILE *file) { return putc(byte, file); }
inline wint_t write_one(wchar_t letter, FILE *file) { return putwc(letter, file); }

template <class Letter> class Output : public std::basic_streambuf<Letter> {
    using Traits = std::char_traits<Letter>;
    FILE *file;

public:
    explicit Output(FILE *file) : file(file) {}

    int sync() override { return fflush(file); }

    Traits::int_type overflow(Traits::int_type letter) override {
        return letter == Traits::eof() ? Traits::not_eof(letter) : write_one(Letter(letter), file);
    }

    std::streamsize xsputn(const Letter *text, std::streamsize size) override {
        if constexpr (sizeof(Letter) == 1) return fwrite(text, 1, size, file);
        else return std::basic_streambuf<Letter>::xsputn(text, size);
    }
};

template <class Letter, auto get, auto unget> class Input : public std::basic_streambuf<Letter> {
    using Traits = std::char_traits<Letter>;
    Traits::int_type last = Traits::eof();

public:
    Traits::int_type uflow() override { return last = get(stdin); }
    Traits::int_type underflow() override { return unget(get(stdin), stdin); }

    Traits::int_type pbackfail(Traits::int_type letter) override {
        auto earlier = std::exchange(last, Traits::eof());
        return unget(letter == Traits::eof() ? earlier : letter, stdin);
    }
};

template <class Letter, class Room> void open_outputs(Room &out, Room &error, Room &log) {
    static Lasting<Output<Letter>> buffers[2];
    auto *ordinary = &out.make(&buffers[0].make(stdout));
    auto *to_errors = &buffers[1].make(stderr);
    log.make(to_errors);
    (error.make(to_errors) << std::unitbuf).tie(ordinary);
}
