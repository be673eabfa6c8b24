//! What a GPU has instructions for, and what stands in for those elsewhere.
//!
//! An estimate for `f32` is within one unit in the last place, and takes a subnormal number for zero.
//! One for `f64` has 23 bits.

#[cfg_attr(target_arch = "amdgpu", path = "hardware/amdgcn.rs")]
#[cfg_attr(target_arch = "nvptx64", path = "hardware/nvptx.rs")]
#[cfg_attr(
    not(any(target_arch = "amdgpu", target_arch = "nvptx64")),
    path = "hardware/cpu.rs"
)]
mod target;

/// Defines a type's module. `$method` is what `std` calls the operation.
macro_rules! hardware {
    ($module:ident, $float:ident, $fma:ident: $($name:ident = $intrinsic:ident or $method:ident),*) => {
        pub mod $module {
            pub use super::target::$module::*;
            #[cfg(not(target_arch = "amdgpu"))]
            pub use self::exponents::*;

            #[cfg(not(target_arch = "amdgpu"))]
            mod exponents {
                exponents!($float);
            }

            $(/// Exactly as in C.
            #[inline(always)]
            pub fn $name(x: $float) -> $float {
                #[cfg(any(target_arch = "amdgpu", target_arch = "nvptx64"))]
                return core::intrinsics::$intrinsic(x);
                #[cfg(not(any(target_arch = "amdgpu", target_arch = "nvptx64")))]
                x.$method()
            })*

            /// `x * y + z`, rounded once.
            #[inline(always)]
            pub fn fma(x: $float, y: $float, z: $float) -> $float {
                #[cfg(any(target_arch = "amdgpu", target_arch = "nvptx64"))]
                return core::intrinsics::$fma(x, y, z);
                #[cfg(not(any(target_arch = "amdgpu", target_arch = "nvptx64")))]
                x.mul_add(y, z)
            }
        }
    };
}

/// AMD's instructions on exponents, in software.
#[cfg(not(target_arch = "amdgpu"))]
macro_rules! exponents {
    ($float:ident) => {
        const DIGITS: i32 = $float::MANTISSA_DIGITS as i32;
        const BIAS: i32 = $float::MAX_EXP - 1;

        #[inline(always)]
        fn two_to(power: i32) -> $float {
            $float::from_bits((((power + BIAS) as u64) << (DIGITS - 1)) as _)
        }

        #[inline(always)]
        pub fn ldexp(mut x: $float, mut power: i32) -> $float {
            for _ in 0..2 {
                // A step down leaves room for all digits, so that only the last product rounds.
                let step = match power {
                    _ if power > BIAS => BIAS,
                    _ if power < 1 - BIAS => 1 - BIAS + DIGITS,
                    _ => 0,
                };
                (x, power) = (x * two_to(step), power - step);
            }
            x * two_to(power.clamp(1 - BIAS, BIAS))
        }

        #[inline(always)]
        pub fn exponent(x: $float) -> i32 {
            let of_normal = |x: $float| (x.abs().to_bits() >> (DIGITS - 1)) as i32 + 1 - BIAS;
            match x {
                _ if x.is_normal() => of_normal(x),
                _ if x.is_subnormal() => of_normal(x * two_to(DIGITS)) - DIGITS,
                _ => 0,
            }
        }

        #[inline(always)]
        pub fn fraction(x: $float) -> $float {
            ldexp(x, -exponent(x))
        }
    };
}

hardware! { single, f32, fmaf32:
    ceil = ceilf32 or ceil, floor = floorf32 or floor, rint = round_ties_even_f32 or round_ties_even,
    round = roundf32 or round, sqrt = sqrtf32 or sqrt, trunc = truncf32 or trunc
}

hardware! { double, f64, fmaf64:
    ceil = ceilf64 or ceil, floor = floorf64 or floor, rint = round_ties_even_f64 or round_ties_even,
    round = roundf64 or round, sqrt = sqrtf64 or sqrt, trunc = truncf64 or trunc
}
