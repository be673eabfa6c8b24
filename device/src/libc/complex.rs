//! `<complex.h>`, with the special values of C's annex G and Kahan's formulas at the branch cuts.
//!
//! Clang and rustc return a pair in different ways. So the header has inline functions, which call these.

use core::f64::consts::{FRAC_PI_2, LN_2};

use wavelibc_intrinsics::real::double::*;

type Complex = (f64, f64);

/// Beyond this, `1 + z * z` is `z * z`.
const HUGE: f64 = 1e10;
const INFINITY: f64 = f64::INFINITY;

/// Times i.
fn turned((x, y): Complex) -> Complex {
    (-y, x)
}

/// Times -i.
fn turned_back((x, y): Complex) -> Complex {
    (y, -x)
}

/// `factor * exp(x) * half`, which overflows only if the result does.
fn grown(factor: f64, x: f64, half: f64) -> f64 {
    match x {
        _ if factor == 0.0 => factor,
        ..700.0 => factor * (exp(x) * half),
        _ => factor * exp(700.0) * half * exp((x - 700.0).min(700.0)) * exp((x - 1400.0).max(0.0)),
    }
}

fn square_root((x, y): Complex) -> Complex {
    match x {
        _ if y.is_infinite() => (INFINITY, y),
        INFINITY => (x, if y.is_nan() { y } else { 0f64.copysign(y) }),
        f64::NEG_INFINITY => (if y.is_nan() { y } else { 0.0 }, INFINITY.copysign(y)),
        _ if x == 0.0 && y == 0.0 => (0.0, y),
        _ => {
            let shift = if x.abs().max(y.abs()) > 1.0 { -2 } else { 108 };
            let (near_x, near_y) = (scalbn(x, shift), scalbn(y, shift));
            let large = scalbn(
                sqrt((near_x.abs() + hypot(near_x, near_y)) / 2.0),
                -shift / 2,
            );
            let small = y.abs() / (2.0 * large);
            if x >= 0.0 {
                (large, small.copysign(y))
            } else {
                (small, large.copysign(y))
            }
        }
    }
}

fn exponential((x, y): Complex) -> Complex {
    match x {
        INFINITY if !y.is_finite() => (x, f64::NAN),
        f64::NEG_INFINITY if !y.is_finite() => (0.0, 0f64.copysign(y)),
        _ if x.is_nan() => (x, if y == 0.0 { y } else { x }),
        _ => (grown(cos(y), x, 1.0), grown(sin(y), x, 1.0)),
    }
}

/// `a * a + b * b - 1`, without the loss where that is small. `a` is the larger.
fn beyond_unit(a: f64, b: f64) -> f64 {
    let (first, second) = (a * a, b * b);
    let less = first - 1.0;
    let lost = first - (less + 1.0);
    (less + second) + (lost + (fma(a, a, -first) + fma(b, b, -second)))
}

fn logarithm((x, y): Complex) -> Complex {
    let (large, small) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    let size = match large {
        _ if x.is_nan() || y.is_nan() => hypot(x, y),
        0.5..2.0 => log1p(beyond_unit(large, small)) / 2.0,
        ..1e-300 => log(hypot(scalbn(x, 64), scalbn(y, 64))) - 64.0 * LN_2,
        1e300.. => log(hypot(x / 2.0, y / 2.0)) + LN_2,
        _ => log(hypot(x, y)),
    };
    (size, atan2(y, x))
}

/// `sinh(x) * odd` and `cosh(x) * even`.
fn hyperbolic(x: f64, odd: f64, even: f64) -> Complex {
    match x.abs() {
        0.0 => (if odd.is_nan() { x } else { x * odd }, even),
        size @ 30.0.. => (
            grown(odd * 1f64.copysign(x), size, 0.5),
            grown(even, size, 0.5),
        ),
        _ => (
            if odd == 0.0 && x.is_nan() {
                odd
            } else {
                sinh(x) * odd
            },
            if even == 0.0 { even } else { cosh(x) * even },
        ),
    }
}

fn hyperbolic_sine((x, y): Complex) -> Complex {
    match x.is_infinite() && !y.is_finite() {
        true => (INFINITY, f64::NAN),
        false => hyperbolic(x, cos(y), sin(y)),
    }
}

fn hyperbolic_cosine((x, y): Complex) -> Complex {
    let (imaginary, real) = hyperbolic(x, sin(y), cos(y));
    (
        if x.is_infinite() && !y.is_finite() {
            INFINITY
        } else {
            real
        },
        imaginary,
    )
}

fn hyperbolic_tangent((x, y): Complex) -> Complex {
    match x.abs() {
        INFINITY if !y.is_finite() => (1f64.copysign(x), 0f64.copysign(y)),
        0.0 if !y.is_finite() => (x, f64::NAN),
        _ if y == 0.0 => (tanh(x), y),
        size @ 30.0.. if y.is_finite() => (
            1f64.copysign(x),
            4.0 * sin(y) * cos(y) * exp(-size) * exp(-size),
        ),
        _ => {
            let (odd, cosine) = (sinh(x), cos(y));
            let divisor = odd * odd + cosine * cosine;
            (odd * cosh(x) / divisor, sin(y) * cosine / divisor)
        }
    }
}

/// The size of the imaginary part of both `asin` and `acos`, and the roots of `1 - z` and `1 + z`.
/// Those are `None` where the size alone is `log(2z)`.
fn arc((x, y): Complex) -> (f64, Option<(Complex, Complex)>) {
    if x.abs().max(y.abs()) > HUGE || x.is_nan() || y.is_nan() {
        return (logarithm((x, y)).0 + LN_2, None);
    }
    let (less, more) = (square_root((1.0 - x, -y)), square_root((1.0 + x, y)));
    (
        asinh(less.0 * more.1 - less.1 * more.0).abs(),
        Some((less, more)),
    )
}

fn arc_sine((x, y): Complex) -> Complex {
    let (size, roots) = arc((x, y));
    let real = match roots {
        _ if x == 0.0 => x,
        Some((less, more)) => atan2(x, less.0 * more.0 - less.1 * more.1),
        None => atan2(x, y.abs()),
    };
    (real, size.copysign(y))
}

fn arc_cosine((x, y): Complex) -> Complex {
    let (size, roots) = arc((x, y));
    let real = match roots {
        _ if x == 0.0 => FRAC_PI_2,
        Some((less, more)) => 2.0 * atan2(less.0, more.0),
        None => atan2(y.abs(), x),
    };
    (real, size.copysign(-y))
}

fn area_tangent((x, y): Complex) -> Complex {
    let (a, b) = (x.abs(), y.abs());
    let (real, imaginary) = if a.is_infinite() || b.is_infinite() {
        (0.0, if y.is_nan() { y } else { FRAC_PI_2 })
    } else if a == 0.0 {
        (0.0, atan(b))
    } else if a.max(b) > 1e16 && !a.is_nan() && !b.is_nan() {
        let size = hypot(a / 2.0, b / 2.0);
        (a / size / size / 4.0, FRAC_PI_2)
    } else if a == 1.0 && b < 1e-100 {
        ((LN_2 - log(b)) / 2.0, atan2(2.0 * b, 0.0) / 2.0)
    } else {
        let angle = atan2(
            2.0 * b,
            -beyond_unit(if a > b { a } else { b }, if a > b { b } else { a }),
        );
        (
            log1p(4.0 * a / ((1.0 - a) * (1.0 - a) + b * b)) / 4.0,
            angle / 2.0,
        )
    };
    (real.copysign(x), imaginary.copysign(y))
}

/// Defines functions that store the two parts of their result.
macro_rules! complexes {
    ($($name:ident($z:pat) $body:block)*) => {$(
        #[doc(hidden)]
        pub unsafe extern "C" fn $name(x: f64, y: f64, result: *mut f64) {
            let $z = (x, y);
            // SAFETY: the header passes room for both parts.
            unsafe { (*result, *result.add(1)) = $body };
        }
    )*};
}

complexes! {
    __csqrt(z) { square_root(z) }
    __cexp(z) { exponential(z) }
    __clog(z) { logarithm(z) }
    __csinh(z) { hyperbolic_sine(z) }
    __ccosh(z) { hyperbolic_cosine(z) }
    __ctanh(z) { hyperbolic_tangent(z) }
    __csin(z) { turned_back(hyperbolic_sine(turned(z))) }
    __ccos(z) { hyperbolic_cosine(turned(z)) }
    __ctan(z) { turned_back(hyperbolic_tangent(turned(z))) }
    __casin(z) { arc_sine(z) }
    __cacos(z) { arc_cosine(z) }
    __catan(z) { turned_back(area_tangent(turned(z))) }
    __casinh(z) { turned_back(arc_sine(turned(z))) }
    __catanh(z) { area_tangent(z) }
    __cacosh(z) {
        let (angle, size) = arc_cosine(z);
        (size.abs(), angle.copysign(z.1))
    }
}
