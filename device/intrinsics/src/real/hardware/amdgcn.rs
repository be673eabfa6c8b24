//! AMD's estimates, and its instructions on exponents.

macro_rules! instructions {
    ($module:ident, $float:ident: $($name:ident($($x:ident),*) = $instruction:literal),*) => {
        pub mod $module {
            // SAFETY: these are LLVM's signatures, and the intrinsics have no precondition.
            unsafe extern "unadjusted" {
                $(#[link_name = concat!("llvm.amdgcn.", $instruction, ".", stringify!($float))]
                pub safe fn $name($($x: $float),*) -> $float;)*
                #[link_name = concat!("llvm.amdgcn.frexp.exp.i32.", stringify!($float))]
                pub safe fn exponent(x: $float) -> i32;
                #[link_name = concat!("llvm.ldexp.", stringify!($float), ".i32")]
                pub safe fn ldexp(x: $float, power: i32) -> $float;
            }
        }
    };
}

instructions! { single, f32:
    fraction(x) = "frexp.mant", reciprocal_estimate(x) = "rcp", inverse_root_estimate(x) = "rsq",
    exp2_estimate(x) = "exp2", log2_estimate(x) = "log", median(x, low, high) = "fmed3"
}

instructions! { double, f64:
    fraction(x) = "frexp.mant", reciprocal_estimate(x) = "rcp", inverse_root_estimate(x) = "rsq"
}
