// Streams on the console, on strings and on files, with seeded values in seeded formats.
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <random>
#include <regex>
#include <sstream>
#include <thread>

using namespace std;

static struct Early {
    Early() { cout << "before main\n"; }
    ~Early() { cout << "after main\n"; }
} early;

struct Grouped : numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    string do_grouping() const override { return "\3"; }
};

template <class Real, class... Format> static void show_chars(Real number, Format... format) {
    char text[400];
    cout << string(text, to_chars(text, text + sizeof text, number, format...).ptr) << ' ';
}

int main(int, char **arguments) {
    mt19937_64 random(stoi(arguments[1]));
    auto either = [&](auto... choices) { return array{choices...}[random() % sizeof...(choices)]; };
    for (int round = 0; round < 40; round++) {
        ostringstream text;
        text << either(left, right, internal) << either(dec, hex, oct) << either(showbase, noshowbase) << either(showpos, noshowpos);
        text << either(fixed, scientific, defaultfloat) << either(uppercase, nouppercase) << either(boolalpha, noboolalpha);
        text << setfill('_') << setprecision(random() % 12);
        unsigned long whole = 1 + (random() >> (1 + round));
        double real = ldexp(double(random() % 99991) - 50000, round - 30);
        text << setw(24) << whole << ' ' << setw(18) << real << ' ' << -round / 3.f << ' ' << noshowpos << bool(round % 2);
        cout << text.str() << endl;

        uint64_t bits = round % 4 ? random() : random() << 52;
        memcpy(&real, &bits, 8);
        for (double number : {real, ldexp(1, -44 + round), whole / 1000.0}) {
            show_chars(number), show_chars(float(number));
            show_chars(number, either(chars_format::fixed, chars_format::scientific, chars_format::general));
        }
        printf("from C\n");
    }

    long number, sum = 0;
    string word, line;
    while (cin >> number) sum += number;
    cin.clear();
    cin >> word >> ws;
    cin.putback('!');
    cout << sum << ' ' << quoted(word) << ' ' << char(cin.get()) << char(getchar()) << '\n';
    while (getline(cin, line)) cout << regex_replace(line, regex(R"((\w+)=([[:digit:]]+).)"), "$2<$1>") << '\n';

    ofstream("kept") << sum << " 0x1F 2.5e3 true\n" << string(5000, 'x') << "end";
    fstream file("kept");
    double real;
    bool truth;
    file >> sum >> hex >> number >> real >> boolalpha >> truth;
    file.seekp(-3, ios::end) << "END" << flush;
    cout << sum << ' ' << number << ' ' << real << ' ' << truth << ' ' << file.tellp() << ' ' << ifstream("absent").fail() << '\n';

    stringstream grouped;
    grouped.imbue(locale(grouped.getloc(), new Grouped));
    grouped << 1234567 << ' ' << fixed << 9876.5 << " 12.34";
    stringstream moved(std::move(grouped));
    moved >> number >> real;
    cout << moved.str() << ' ' << number << ' ' << real << ' ' << bool(moved >> number) << ' ' << moved.getloc().name() << '\n';

    tm time{};
    istringstream("3 Feb 2001 04:05") >> get_time(&time, "%d %b %Y %H:%M");
    wostringstream wide;
    wide << L"wide " << 1.5 << ' ' << 42;
    auto start = chrono::steady_clock::now();
    this_thread::sleep_for(2ms);
    cout << put_time(&time, "%F %R") << ' ' << wide.str().size() << ' ' << (chrono::steady_clock::now() - start >= 2ms) << '\n';
    cout << (chrono::system_clock::to_time_t(chrono::system_clock::now()) > 1e9) << (random_device()() != random_device()()) << '\n';
    cout << make_error_code(errc::invalid_argument).message() << '\n';
}
