// Containers, algorithms, smart pointers and run-time types, with printf alone.
#include <algorithm>
#include <any>
#include <array>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

struct Top { virtual ~Top() {} int top = 1; };
struct Left : virtual Top { int left = 2; };
struct Right : virtual Top { int right = 3; };
struct Twice { virtual ~Twice() {} };
struct First : Twice {};
struct Second : Twice {};
struct Hidden { virtual ~Hidden() {} };
struct Bottom : Left, Right, First, Second, private Hidden { Hidden *hidden() { return this; } };

template <class To, class From> static void cast(Bottom &whole, From *from) {
    From *volatile opaque = from;
    auto found = (char *)dynamic_cast<To *>(opaque);
    printf(" %d", found ? int(found - (char *)&whole) : -1);
}

template <class From> static void casts(Bottom &whole, From *from) {
    cast<Bottom>(whole, from), cast<Left>(whole, from), cast<Right>(whole, from), cast<First>(whole, from);
    cast<Second>(whole, from), cast<Top>(whole, from), cast<Twice>(whole, from), cast<void>(whole, from);
    printf(" %s\n", typeid(*from).name());
}

static_assert(std::is_same_v<int64_t, long> && std::is_same_v<decltype(UINT64_C(1)), uintmax_t>);

int main(int, char **arguments) {
    std::mt19937 random(atoi(arguments[1]));
    std::vector<int> numbers(300);
    std::generate(numbers.begin(), numbers.end(), [&] { return random() % 1000; });
    std::deque<int> stable(numbers.begin(), numbers.end());
    std::stable_sort(stable.begin(), stable.end(), [](int a, int b) { return a % 7 < b % 7; });
    std::list<double> reals(numbers.begin(), numbers.begin() + 20);
    reals.sort(std::greater<>());
    std::unordered_map<std::string, int> counts;
    for (int number : numbers) counts["a key that is too long to be short " + std::to_string(number % 37)] += number;
    std::sort(numbers.begin(), numbers.end());
    for (auto &[key, sum] : std::map(counts.begin(), counts.end())) printf("%s=%d ", key.substr(35).c_str(), sum);
    printf("\n%zu %d %d %g\n", std::set(numbers.begin(), numbers.end()).size(), numbers[150], stable[150], reals.front());

    auto shared = std::make_shared<std::string>("shared");
    std::weak_ptr<std::string> weak = shared;
    auto minus = std::bind(std::minus<>(), std::placeholders::_2, std::placeholders::_1);
    std::function<long(int)> measure = [weak, minus](int n) { return minus(n, weak.lock() ? weak.lock()->size() : 0); };
    long before = measure(1);
    shared.reset();
    std::variant<int, std::string> either = "text";
    std::any anything = 2.5;
    printf("%ld %ld %s %g %d\n", before, measure(1), std::get<1>(either).c_str(), std::any_cast<double>(anything), std::optional<int>().value_or(9));

    std::complex<double> z(random() % 9 + 1, -0.5), w = std::exp(std::sqrt(z)) / (z * z);
    printf("%.9g %.9g %.9g\n", w.real(), w.imag(), std::abs(z));
    size_t used;
    printf("%d %lu %g %s", std::stoi(" -12x", &used), std::stoul("ff", nullptr, 16), std::stod("1e-3"), std::to_string(1e30).c_str());
    printf(" %zu\n", used);

    std::once_flag once;
    std::recursive_mutex mutex;
    for (int round = 0; round < 2; round++) {
        std::lock_guard outer(mutex), inner(mutex);
        std::call_once(once, [&] { printf("once in round %d\n", round); });
    }
    try {
        printf("%d\n", numbers.at(299));
    } catch (const std::exception &error) {
        puts(error.what());
    }

    Bottom bottom;
    casts<Top>(bottom, &bottom), casts<Right>(bottom, &bottom), casts(bottom, bottom.hidden());
    casts<Twice>(bottom, static_cast<First *>(&bottom)), casts<Twice>(bottom, static_cast<Second *>(&bottom));
}
