//! A kernel `use_NAME` for each math function. A thread replaces its first argument with the result.

macro_rules! kernels {
    ($arguments:tt: $($single:ident $double:ident),*) => {$(
        kernels!(@one $arguments $single f32);
        kernels!(@one $arguments $double f64);
    )*};
    (@one ($($at:literal),*) $name:ident $real:ty) => {
        const _: () = {
            #[unsafe(export_name = concat!("use_", stringify!($name)))]
            unsafe extern "gpu-kernel" fn kernel(values: *mut [$real; 2]) {
                // SAFETY: `values` has an element for each thread.
                let own = unsafe { &mut *values.add(wavelibc::gpu::thread_id().x as usize) };
                own[0] = wavelibc::libc::$name($(own[$at]),*);
            }
        };
    };
}

kernels! { (0):
    sinf sin, cosf cos, tanf tan, asinf asin, acosf acos, atanf atan, sinhf sinh, coshf cosh,
    tanhf tanh, asinhf asinh, acoshf acosh, atanhf atanh, expf exp, exp2f exp2, exp10f exp10,
    expm1f expm1, logf log, log2f log2, log10f log10, log1pf log1p, cbrtf cbrt, erff erf,
    erfcf erfc, lgammaf lgamma, tgammaf tgamma
}

kernels! { (0, 1):
    atan2f atan2, powf pow, hypotf hypot, fmodf fmod, remainderf remainder
}
