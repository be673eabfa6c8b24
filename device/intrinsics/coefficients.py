#!/usr/bin/env python3
"""Derives the constants of the math functions, with mpmath.

    python3 coefficients.py > src/real/coefficients.rs
"""

from mpmath import (
    asin, atan, atanh, cos, cot, erf, erfc, euler, exp, expm1, floor, ldexp, log, loggamma, lu_solve,
    matrix, mp, mpf, nstr, pi, sin, sqrt,
)

mp.prec = 320

# Lawson's iteration makes a least-squares fit a minimax one. Later rounds gain only a few percent.
ROUNDS = 12
NODES_FOR_EACH_TERM = 8

# Where `erf` changes from one polynomial to the other.
ERF_BREAK = mpf(7) / 8


class Precision:
    """Writes the constants of one floating-point type."""

    def __init__(self, name, digits):
        self.name, self.digits = name, digits

    def rounded(self, value, spare_bits=0):
        with mp.workprec(self.digits - spare_bits):
            return +mpf(value)

    def literal(self, value):
        """The shortest text that reads back as the same number."""
        texts = (nstr(value, count, min_fixed=-5, max_fixed=5) for count in range(1, 18))
        return next(text for text in texts if self.rounded(mpf(text)) == value).replace("+", "")

    def choose(self, single, double):
        return single if self.digits == 24 else double

    def number(self, name, value):
        print(f"    pub const {name}: {self.name} = {self.literal(self.rounded(value))};")

    def array(self, name, values):
        print(f"    pub const {name}: [{self.name}; {len(values)}] = [")
        for value in values:
            print(f"        {self.literal(value)},")
        print("    ];")

    def parts(self, name, value, count=2, spare_bits=0):
        """Numbers whose sum is the value. The first one ends in `spare_bits` zeros."""
        parts = [self.rounded(value, spare_bits)]
        while len(parts) < count:
            parts.append(self.rounded(value - sum(parts)))
        self.array(name, parts)

    def factors(self, name, value):
        """Two numbers whose product is the value to 10 more bits, for a fused multiply-add."""
        first = mpf(1)
        while abs(first * self.rounded(value / first) / value - 1) > ldexp(1, -self.digits - 10):
            first += ldexp(1, -20)
        self.array(name, [first, self.rounded(value / first)])

    def fit(self, name, meaning, terms, ends, function, weight):
        """The polynomial that keeps `weight * (function - polynomial)` least, from the constant term up."""
        middle, radius = (ends[1] + ends[0]) / mpf(2), (ends[1] - ends[0]) / mpf(2)
        count = 2 * NODES_FOR_EACH_TERM * (terms // 2 + 2)
        nodes = [middle + radius * cos(pi * (at + 0.5) / count) for at in range(count)]
        powers = [[x**power for x in nodes] for power in range(2 * terms)]
        values, weights = [function(x) for x in nodes], [abs(weight(x)) for x in nodes]

        def errors(coefficients):
            fitted = (mp.polyval(coefficients[::-1], x) for x in nodes)
            return [w * abs(value - fit) for w, value, fit in zip(weights, values, fitted)]

        def completed(fixed):
            """The best further coefficients for the present emphasis."""
            free = range(len(fixed), terms)
            system = matrix([[moments[row + column] for column in free] for row in free])
            goals = [sums[row] - mp.fdot(fixed, moments[row:]) for row in free]
            return fixed + list(lu_solve(system, matrix(goals)))

        emphasis = [w**2 for w in weights]
        for _ in range(ROUNDS):
            moments = [mp.fdot(emphasis, row) for row in powers]
            stressed = [share * value for share, value in zip(emphasis, values)]
            sums = [mp.fdot(stressed, row) for row in powers[:terms]]
            missed = errors(completed([]))
            emphasis = [share * error / max(missed) for share, error in zip(emphasis, missed)]
        # Each coefficient makes up for the rounding of those before it.
        fixed = []
        while len(fixed) < terms:
            fixed.append(self.rounded(completed(fixed)[len(fixed)]))
        bits = float(log(max(errors(fixed)), 2))
        print(f"    /// {meaning}, to 2^{bits:.1f}.")
        self.array(name, fixed)

    def fit_in_square(self, name, meaning, terms, end, function, weight):
        """The same for an even function, as a polynomial in the square."""
        of_square = [lambda z, each=each: each(sqrt(z)) for each in (function, weight)]
        self.fit(name, f"{meaning} in x²", terms, (0, mpf(end) ** 2), *of_square)


def circular(real):
    real.parts("HALF_PI", pi / 2, count=3)
    real.parts("QUARTER_PI", pi / 4, spare_bits=2)
    real.factors("HALF_PI_FACTORS", pi / 2)
    # The quadrant of a large angle can be a little off.
    end = pi / 4 + real.choose(0.01, 1e-6)
    real.fit_in_square("SINE", "(sin x - x) / x³", real.choose(3, 6), end,
                       lambda x: (sin(x) - x) / x**3, lambda x: x**3 / sin(x))
    real.fit_in_square("COSINE", "(cos x - 1 + x²/2) / x⁴", real.choose(3, 6), end,
                       lambda x: (cos(x) - 1 + x**2 / 2) / x**4, lambda x: x**4 / cos(x))
    third = real.rounded(mpf(1) / 3)
    real.number("THIRD", third)
    real.fit_in_square("COTANGENT", "(x cot x - 1) / x² + THIRD", real.choose(4, 9), end,
                       lambda x: (x * cot(x) - 1) / x**2 + third, lambda x: x / cot(x))
    real.fit_in_square("ARC_SINE", "(asin x - x) / x³", real.choose(5, 13), 0.5,
                       lambda x: (asin(x) - x) / x**3, lambda x: x**3 / asin(x))
    real.fit_in_square("ARC_TANGENT", "(atan x - x) / x³", real.choose(6, 13), 0.55,
                       lambda x: (atan(x) - x) / x**3, lambda x: x**3 / atan(x))


def exponential(real):
    for name, value in [("LN_2", log(2)), ("LN_10", log(10)), ("LOG2_E", 1 / log(2)),
                        ("LOG10_E", 1 / log(10)), ("LOG10_2", log(2, 10)), ("TWELFTH", mpf(1) / 12)]:
        real.parts(name, value)
    for name, terms, result in [("EXP", real.choose(4, 9), exp), ("FINE_EXP", real.choose(5, 10), expm1)]:
        real.fit(name, "(exp x - 1 - x - x²/2) / x³", terms, (-0.3467, 0.3467),
                 lambda x: (expm1(x) - x - x**2 / 2) / x**3, lambda x: x**3 / result(x))

    def beyond_linear(x):
        return (2 * atanh(x / 2) - x) / x**3

    real.fit_in_square("LOG", "(2 atanh(x/2) - x) / x³", real.choose(3, 7), 0.3432,
                       beyond_linear, lambda x: x**2)
    real.fit_in_square("FINE_LOG", "(2 atanh(x/2) - x - x³/12) / x⁵", real.choose(3, 7), 0.3432,
                       lambda x: (beyond_linear(x) - mpf(1) / 12) / x**2, lambda x: x**4)


def error_function(real):
    real.number("ERF_BREAK", ERF_BREAK)
    real.fit_in_square("NEAR_ERF", "erf(x) / x - 1", real.choose(6, 12), ERF_BREAK,
                       lambda x: erf(x) / x - 1, lambda x: x / erf(x))
    end, scale = real.choose(4, 6), real.rounded(erfc(ERF_BREAK))
    real.number("ERF_END", end)
    real.number("ERFC_AT_BREAK", scale)
    # The floor keeps the fit near where the result is 1 in any case.
    real.fit("FAR_ERF", "log2(erfc(ERF_BREAK + x) / ERFC_AT_BREAK)", real.choose(7, 19),
             (0, end - ERF_BREAK), lambda x: log(erfc(ERF_BREAK + x) / scale, 2),
             lambda x: log(2) * erfc(ERF_BREAK + x) + ldexp(1, -real.digits))


def only_single(real):
    for name, base in [("LOG_RATIO", mp.e), ("LOG10_RATIO", 10)]:
        real.fit(name, "(log(2^x) / (2^x - 1) - log e) / x", 4, (-0.5, 0.5),
                 lambda x: (x * log(2) / (2**x - 1) - 1) / log(base) / x, lambda x: x**2)
    # Rounding errors count most where log10(m) is just within ±1/8. This leaves the least to add there.
    middle = real.rounded(sum(end / (10**end - 1) for end in (mpf(-1) / 8, mpf(1) / 8)) / 2)
    real.array("CENTRED_LOG10_E", [middle, real.rounded(1 / log(10) - middle)])


def only_double(real):
    def scaled_erfc(t):
        x = 4 * (1 + t) / (1 - t)
        return (1 + 2 * x) * exp(x**2) * erfc(x) - 1

    real.fit("ERFC", "(1 + 2x) exp(x²) erfc(x) - 1 in (x - 4) / (x + 4)", 22, (-7 / 9, 0.75),
             scaled_erfc, lambda t: 1)
    linear, square = 1 - euler, pi**2 / 12 - mpf(1) / 2
    real.parts("GAMMA_LINEAR", linear)
    real.parts("GAMMA_SQUARE", square)
    real.fit("NEAR_GAMMA", "The terms of lgamma(2 + x) from the third power on, over x³", 19, (-0.5, 0.5),
             lambda x: (loggamma(2 + x) - linear * x - square * x**2) / x**3, lambda x: x**2)
    real.parts("LN_PI", log(pi))
    real.parts("STIRLING_CONSTANT", log(2 * pi) / 2)
    real.fit_in_square("STIRLING", "What Stirling's formula lacks of lgamma(1/x), over x,", 6, 0.1,
                       lambda x: (loggamma(1 / x) + (1 / x - 0.5) * log(x) + 1 / x - log(2 * pi) / 2) / x,
                       lambda x: x)


def two_over_pi(places=1168, length=152):
    with mp.workprec(places + 64):
        digits = int(floor(ldexp(2 / pi, places))).to_bytes(length, "little")
    print(f"/// How many bits of [`TWO_OVER_PI`] follow the point.\npub const PLACES: i32 = {places};")
    print(f"/// 2 / π, with the lowest byte first.\npub static TWO_OVER_PI: [u8; {length}] = [")
    for start in range(0, length, 16):
        print("    " + " ".join(f"{byte:#04x}," for byte in digits[start : start + 16]))
    print("];")


print("//! Written by `coefficients.py`. A polynomial starts with its constant term, and its error is")
print("//! relative to the result that it serves. Other arrays hold the parts of one number.\n")
print('#![allow(clippy::approx_constant, clippy::excessive_precision, reason = "they are derived")]\n')
two_over_pi()
for module, real, own in [("single", Precision("f32", 24), only_single), ("double", Precision("f64", 53), only_double)]:
    print(f"\npub mod {module} {{")
    for family in [circular, exponential, error_function, own]:
        family(real)
    print("}")
