//! C's complex multiplication and division, with the infinities of the standard's annex G.
//!
//! Narrower types compute in `f64`, where their products neither overflow nor lose bits.

use crate::real::double::{ilogb, scalbn};
use crate::real::{double, single};

type Complex = [f64; 2];

intrinsics! {
    fn product_real(a: f64, b: f64, c: f64, d: f64) -> f64 { product([a, b], [c, d])[0] }
    fn product_imaginary(a: f64, b: f64, c: f64, d: f64) -> f64 { product([a, b], [c, d])[1] }
    fn quotient_real(a: f64, b: f64, c: f64, d: f64) -> f64 { quotient([a, b], [c, d])[0] }
    fn quotient_imaginary(a: f64, b: f64, c: f64, d: f64) -> f64 { quotient([a, b], [c, d])[1] }

    fn product_realf(a: f32, b: f32, c: f32, d: f32) -> f32 {
        widely(product, [a, b, c, d])[0] as f32
    }
    fn product_imaginaryf(a: f32, b: f32, c: f32, d: f32) -> f32 {
        widely(product, [a, b, c, d])[1] as f32
    }
    fn quotient_realf(a: f32, b: f32, c: f32, d: f32) -> f32 {
        widely(quotient, [a, b, c, d])[0] as f32
    }
    fn quotient_imaginaryf(a: f32, b: f32, c: f32, d: f32) -> f32 {
        widely(quotient, [a, b, c, d])[1] as f32
    }
}

#[unsafe(no_mangle)]
extern "C" fn __mulhc3(a: f16, b: f16, c: f16, d: f16) -> u32 {
    halves(widely(product, [a, b, c, d]))
}

#[unsafe(no_mangle)]
extern "C" fn __divhc3(a: f16, b: f16, c: f16, d: f16) -> u32 {
    halves(widely(quotient, [a, b, c, d]))
}

/// Clang's `__builtin_cabs` and `__builtin_carg` call these.
macro_rules! polar {
    ($($size:ident $angle:ident: $float:ty, $real:ident;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $size(re: $float, im: $float) -> $float { $real::hypot(re, im) }
        #[unsafe(no_mangle)]
        extern "C" fn $angle(re: $float, im: $float) -> $float { $real::atan2(im, re) }
    )*};
}

polar! {
    cabsf cargf: f32, single;
    cabs carg: f64, double;
    cabsl cargl: f64, double;
}

fn widely(operation: fn(Complex, Complex) -> Complex, parts: [impl Into<f64>; 4]) -> Complex {
    let [a, b, c, d] = parts.map(Into::into);
    operation([a, b], [c, d])
}

/// Clang returns a complex `_Float16` in one word.
fn halves(z: Complex) -> u32 {
    let [real, imaginary] = z.map(|part| u32::from((part as f16).to_bits()));
    real | imaginary << 16
}

fn product(x: Complex, y: Complex) -> Complex {
    let plain = times(x, y);
    let overflows = (x.iter()).any(|left| y.iter().any(|right| (left * right).is_infinite()));
    if is_lost(plain) && (is_infinite(x) || is_infinite(y) || overflows) {
        return times(direction(x), direction(y)).map(|part| part * f64::INFINITY);
    }
    plain
}

fn quotient(x: Complex, y: Complex) -> Complex {
    // Both are scaled to about 1, so that only the result can overflow.
    let ((near_x, x_exponent), ([c, d], y_exponent)) = (normalised(x), normalised(y));
    let plain = times(near_x, [c, -d]);
    let plain = plain.map(|part| scalbn(part / (c * c + d * d), x_exponent - y_exponent));
    if !is_lost(plain) {
        plain
    } else if y == [0.0; 2] {
        x.map(|part| part * f64::INFINITY.copysign(c))
    } else if is_infinite(x) && is_finite(y) {
        times(direction(x), [c, -d]).map(|part| part * f64::INFINITY)
    } else if is_finite(x) && is_infinite(y) {
        times(near_x, direction([c, -d])).map(|part| part * 0.0)
    } else {
        plain
    }
}

fn times([a, b]: Complex, [c, d]: Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

fn normalised(z: Complex) -> (Complex, i32) {
    let size = z[0].abs().max(z[1].abs());
    let exponent = if size.is_finite() && size != 0.0 {
        ilogb(size)
    } else {
        0
    };
    (z.map(|part| scalbn(part, -exponent)), exponent)
}

/// A finite number that points the same way: NaNs count as zero, as does all else beside infinity.
fn direction(z: Complex) -> Complex {
    z.map(|part| match part {
        _ if part.is_infinite() => 1f64.copysign(part),
        _ if part.is_nan() || is_infinite(z) => 0f64.copysign(part),
        _ => part,
    })
}

fn is_lost([real, imaginary]: Complex) -> bool {
    real.is_nan() && imaginary.is_nan()
}

fn is_infinite([real, imaginary]: Complex) -> bool {
    real.is_infinite() || imaginary.is_infinite()
}

fn is_finite([real, imaginary]: Complex) -> bool {
    real.is_finite() && imaginary.is_finite()
}
