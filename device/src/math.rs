//! The methods of floats that `std` has and `core` lacks.

#[cfg(gpu)]
mod on_gpu;

/// Declares the trait, and on the CPU passes each method on to `std`'s.
macro_rules! methods {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {
        /// `std`'s methods of `f32` and `f64`, and on a GPU of `f16` too.
        ///
        /// The roundings, `sqrt` and `mul_add` are the hardware's. The builder links the others into
        /// the kernels that call them; `docs/reference/libc.md` has their accuracy.
        ///
        /// ```
        /// use wavelibc::math::Float;
        ///
        /// fn sigmoid(x: f32) -> f32 {
        ///     1.0 / (1.0 + (-x).exp())
        /// }
        /// assert_eq!(sigmoid(0.0), 0.5);
        /// ```
        pub trait Float: sealed::Sealed + Copy {
            $($(#[$doc])* #[must_use] fn $name(self $(, $parameter: $type)*) -> $result;)*
        }

        methods!(@for f32 $(fn $name($($parameter: $type),*) -> $result;)*);
        methods!(@for f64 $(fn $name($($parameter: $type),*) -> $result;)*);
    };
    (@for $float:ident $(fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {
        impl sealed::Sealed for $float {}

        #[cfg(not(gpu))]
        impl Float for $float {
            $(#[inline]
            fn $name(self $(, $parameter: $type)*) -> $result {
                $float::$name(self $(, $parameter)*)
            })*
        }
    };
}

mod sealed {
    pub trait Sealed {}
}

methods! {
    /// The largest integer that is not above it.
    fn floor() -> Self;
    /// The smallest integer that is not below it.
    fn ceil() -> Self;
    /// The nearest integer; a half goes away from zero.
    fn round() -> Self;
    /// The nearest integer; a half goes to the even one.
    fn round_ties_even() -> Self;
    /// The integer part.
    fn trunc() -> Self;
    /// What follows the point, with the sign.
    fn fract() -> Self;
    /// `self * a + b`, rounded once.
    fn mul_add(a: Self, b: Self) -> Self;
    /// The quotient that goes with [`rem_euclid`](Self::rem_euclid).
    fn div_euclid(rhs: Self) -> Self;
    /// The least remainder that is not negative.
    fn rem_euclid(rhs: Self) -> Self;
    /// It, to an integer power.
    fn powi(n: i32) -> Self;
    /// It, to any power.
    fn powf(n: Self) -> Self;
    /// The square root.
    fn sqrt() -> Self;
    /// The cube root.
    fn cbrt() -> Self;
    /// The distance of (`self`, `other`) from the origin.
    fn hypot(other: Self) -> Self;
    /// e, to this power.
    fn exp() -> Self;
    /// 2, to this power.
    fn exp2() -> Self;
    /// `self.exp() - 1`, accurate near zero.
    fn exp_m1() -> Self;
    /// The natural logarithm.
    fn ln() -> Self;
    /// `(1 + self).ln()`, accurate near zero.
    fn ln_1p() -> Self;
    /// The logarithm to `base`.
    fn log(base: Self) -> Self;
    /// The logarithm to base 2.
    fn log2() -> Self;
    /// The logarithm to base 10.
    fn log10() -> Self;
    /// The sine, of radians.
    fn sin() -> Self;
    /// The cosine, of radians.
    fn cos() -> Self;
    /// The sine and the cosine.
    fn sin_cos() -> (Self, Self);
    /// The tangent, of radians.
    fn tan() -> Self;
    /// The arcsine.
    fn asin() -> Self;
    /// The arccosine.
    fn acos() -> Self;
    /// The arctangent.
    fn atan() -> Self;
    /// The angle of the point whose y is `self` and whose x is `other`.
    fn atan2(other: Self) -> Self;
    /// The hyperbolic sine.
    fn sinh() -> Self;
    /// The hyperbolic cosine.
    fn cosh() -> Self;
    /// The hyperbolic tangent.
    fn tanh() -> Self;
    /// The inverse hyperbolic sine.
    fn asinh() -> Self;
    /// The inverse hyperbolic cosine.
    fn acosh() -> Self;
    /// The inverse hyperbolic tangent.
    fn atanh() -> Self;
}
