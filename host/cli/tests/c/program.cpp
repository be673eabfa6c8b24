// Prints the same on a GPU as on the CPU, with its own C++ library.
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Shape {
    virtual ~Shape() { std::puts("~Shape"); }
    virtual double area() const = 0;
};

template <class Length> struct Square : Shape {
    Length side;
    explicit Square(Length side) : side(side) {}
    double area() const override { return side * side; }
};

struct alignas(256) Aligned {
    int value = 5;
};

static struct Global {
    Global() { std::puts("Global"); }
    ~Global() { std::puts("~Global"); }
} global;

int main(int argc, char **argv) {
    Shape *shapes[] = {new Square<int>(argc), new Square<float>(1.5f)};
    for (Shape *shape : shapes) {
        std::printf("%g\n", shape->area());
        delete shape;
    }
    Aligned *many = new Aligned[argc];
    std::printf("%d %d\n", many[argc - 1].value, int(reinterpret_cast<std::uintptr_t>(many) % 256));
    delete[] many;

    float one = argc / 2, whole;
    std::printf("%g %lld %a %a %a\n", std::abs(-1.5 * one), std::abs(-(1ll << 40)), std::nextafter(one, 2.0f),
                std::nextafter(one, 2.0), std::sqrt(2 * one));
    std::printf("%g %a %a", std::modf(2.5f * one, &whole), std::sqrt(argc), std::pow(one + 1, 3));
    std::printf(" %d %d %d %zu\n", std::isnan(one), std::signbit(-0.0f * one), std::isless(1, one + 1), std::strlen(argv[1]));
    assert(whole == 2);
}
