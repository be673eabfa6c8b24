//! `math.h` where it must be exact. The command's tests measure the other errors on the emulator.

use std::fmt::Debug;

use crate::boundary_ints;

/// The numbers whose results C's Annex F fixes, and those at the ends of each range.
macro_rules! edges {
    ($real:ident) => {
        [
            0.0,
            $real::from_bits(1),
            $real::MIN_POSITIVE,
            0.5,
            1.0,
            1.5,
            2.5,
            3.0,
            1e10,
            $real::MAX,
            $real::INFINITY,
            $real::NAN,
        ]
        .into_iter()
        .flat_map(|number| [number, -number])
    };
}

/// Tells the zeros apart, and no NaN from another.
fn exactly(number: impl Debug) -> String {
    format!("{number:?}")
}

/// Only the sign and the kind of a result that need not be exact.
fn roughly(number: impl Into<f64>) -> String {
    match number.into() {
        number if number.is_finite() && number != 0.0 => exactly(number.signum()),
        number => exactly(number),
    }
}

macro_rules! at_the_edges {
    ($view:ident, $real:ident: $($one:ident)*; $($two:ident)*) => {
        // SAFETY: each takes any numbers.
        unsafe {
            for x in edges!($real) {
                $(both!($one(_)).agree(x, |f| $view(f(x)));)*
                for y in edges!($real) {
                    $(both!($two(_, _)).agree((x, y), |f| $view(f(x, y)));)*
                }
            }
        }
    };
}

#[test]
fn exact_functions_are_glibcs_at_the_edges() {
    at_the_edges!(exactly, f64: sqrt ceil floor trunc round rint nearbyint fabs logb ilogb;
        fmod remainder copysign fdim nextafter);
    at_the_edges!(exactly, f32: sqrtf ceilf floorf truncf roundf rintf nearbyintf fabsf logbf ilogbf;
        fmodf remainderf copysignf fdimf nextafterf);
    let (ldexp, ldexpf) = (both!(ldexp(_, _)), both!(ldexpf(_, _)));
    for exponent in boundary_ints() {
        // SAFETY: each takes any numbers.
        unsafe {
            edges!(f64).for_each(|x| ldexp.agree((x, exponent), |f| exactly(f(x, exponent))));
            edges!(f32).for_each(|x| ldexpf.agree((x, exponent), |f| exactly(f(x, exponent))));
        }
    }
}

#[test]
fn the_others_have_glibcs_special_values_and_errors() {
    at_the_edges!(roughly, f64: acos asin atan cos sin tan acosh asinh atanh cosh sinh tanh exp exp2 exp10
        expm1 log log2 log10 log1p cbrt erf erfc lgamma tgamma; atan2 pow hypot);
    at_the_edges!(roughly, f32: acosf asinf atanf cosf sinf tanf acoshf asinhf atanhf coshf sinhf tanhf expf
        exp2f exp10f expm1f logf log2f log10f log1pf cbrtf erff erfcf lgammaf tgammaf; atan2f powf hypotf);
}
