//! The methods on a GPU: LLVM's intrinsics where those are right, and else ours.

use core::intrinsics::*;

use super::{Float, sealed};

impl sealed::Sealed for f16 {}

/// Methods that are intrinsics. Those compute in `$wide`, and have `$suffix` after their names.
macro_rules! intrinsics {
    ($wide:ty, $suffix:literal: $($method:ident($($other:ident)?) = $name:literal),*) => {$(
        #[inline]
        fn $method(self $(, $other: Self)?) -> Self {
            // SAFETY: the builder defines the function so, and it has no precondition.
            unsafe extern "C" {
                #[link_name = concat!("__wavelibc_builtin_", $name, $suffix)]
                safe fn builtin(x: $wide $(, $other: $wide)?) -> $wide;
            }
            builtin(self as $wide $(, $other as $wide)?) as Self
        }
    )*};
}

macro_rules! floats {
    ($($float:ty, $wide:ty, $suffix:literal, $fma:ident: $($method:ident = $intrinsic:ident),*;)*) => {$(
        impl Float for $float {
            $(#[inline]
            fn $method(self) -> Self {
                $intrinsic(self)
            })*

            intrinsics! { $wide, $suffix:
                powf(n) = "pow", cbrt() = "cbrt", hypot(other) = "hypot", exp_m1() = "expm1",
                ln_1p() = "log1p", sin() = "sin", cos() = "cos", tan() = "tan", asin() = "asin",
                acos() = "acos", atan() = "atan", atan2(other) = "atan2", sinh() = "sinh",
                cosh() = "cosh", tanh() = "tanh", asinh() = "asinh", acosh() = "acosh",
                atanh() = "atanh"
            }

            #[inline]
            fn mul_add(self, a: Self, b: Self) -> Self {
                $fma(self, a, b)
            }

            #[inline]
            fn fract(self) -> Self {
                self - Float::trunc(self)
            }

            #[inline]
            fn div_euclid(self, rhs: Self) -> Self {
                let quotient = Float::trunc(self / rhs);
                match self % rhs < 0.0 {
                    true => quotient - rhs.signum(),
                    false => quotient,
                }
            }

            #[inline]
            fn rem_euclid(self, rhs: Self) -> Self {
                match self % rhs {
                    remainder if remainder < 0.0 => remainder + rhs.abs(),
                    remainder => remainder,
                }
            }

            /// Repeated squaring, which for a constant `n` leaves only the products.
            #[inline]
            fn powi(self, n: i32) -> Self {
                let (mut square, mut left, mut power) = (self as $wide, n.unsigned_abs(), 1.0);
                while left != 0 {
                    if left & 1 != 0 {
                        power *= square;
                    }
                    square *= square;
                    left >>= 1;
                }
                (if n < 0 { 1.0 / power } else { power }) as Self
            }

            #[inline]
            fn log(self, base: Self) -> Self {
                Float::ln(self) / Float::ln(base)
            }

            #[inline]
            fn sin_cos(self) -> (Self, Self) {
                (Float::sin(self), Float::cos(self))
            }
        }
    )*};
}

floats! {
    f16, f32, "f", fmaf16:
        floor = floorf16, ceil = ceilf16, round = roundf16, round_ties_even = round_ties_even_f16,
        trunc = truncf16, sqrt = sqrtf16, exp = expf16, exp2 = exp2f16, ln = logf16,
        log2 = log2f16, log10 = log10f16;
    f32, f32, "f", fmaf32:
        floor = floorf32, ceil = ceilf32, round = roundf32, round_ties_even = round_ties_even_f32,
        trunc = truncf32, sqrt = sqrtf32, exp = expf32, exp2 = exp2f32, ln = logf32,
        log2 = log2f32, log10 = log10f32;
    f64, f64, "", fmaf64:
        floor = floorf64, ceil = ceilf64, round = roundf64, round_ties_even = round_ties_even_f64,
        trunc = truncf64, sqrt = sqrtf64, exp = expf64, exp2 = exp2f64, ln = logf64,
        log2 = log2f64, log10 = log10f64;
}
