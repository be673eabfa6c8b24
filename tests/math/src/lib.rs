//! The math functions with their true results and their arguments, for the checks and the benchmark.

mod arguments;
mod truth;

use wavelibc_intrinsics::real::{double, single};

pub use self::arguments::Spread;
use self::arguments::Spread::{Even, Sizes, SizesOfBothSigns};
use self::truth::Truth;

/// One function in one precision. Arguments and results of `f32` are held in `f64`.
#[derive(Clone, Copy)]
pub struct Function {
    /// C's name.
    pub name: &'static str,
    /// Whether it is for `f32`.
    pub is_single: bool,
    /// The arguments that programs mostly pass, for each parameter.
    pub usual: &'static [Spread],
    /// Ours on the CPU, for many arguments at once. A function of one argument ignores the second.
    pub ours: fn(&[[f64; 2]]) -> Vec<f64>,
    truth: fn(f64, f64) -> Truth,
}

macro_rules! functions {
    ($($name:ident $parameters:tt: $usual:expr;)*) => {
        &[$(
            functions!(@single concat!(stringify!($name), "f"), single, $name $parameters: $usual),
            functions!(@double $name $parameters: $usual),
        )*]
    };
    (@single $title:expr, $module:ident, $name:ident($($parameter:ident),*): $usual:expr) => {
        Function {
            name: $title,
            is_single: true,
            usual: &$usual,
            ours: functions!(@closure ($($parameter),*) $module::$name($($parameter as f32),*).into()),
            truth: |x, y| {
                // SAFETY: `truth.c` defines it so, for any numbers.
                unsafe extern "C" {
                    #[link_name = concat!("single_", stringify!($name))]
                    safe fn wide(x: f64, y: f64) -> f64;
                }
                Truth::of_single(wide(x, y))
            },
        }
    };
    (@double $name:ident($($parameter:ident),*): $usual:expr) => {
        Function {
            name: stringify!($name),
            is_single: false,
            usual: &$usual,
            ours: functions!(@closure ($($parameter),*) double::$name($($parameter),*)),
            truth: |x, y| {
                // SAFETY: `truth.c` defines it so, for any numbers.
                unsafe extern "C" {
                    #[link_name = concat!("double_", stringify!($name))]
                    safe fn wide(x: f64, y: f64) -> Truth;
                }
                wide(x, y)
            },
        }
    };
    (@closure ($x:ident) $body:expr) => { |all| all.iter().map(#[inline(always)] |&[$x, _]| $body).collect() };
    (@closure ($x:ident, $y:ident) $body:expr) => { |all| all.iter().map(|&[$x, $y]| $body).collect() };
}

/// Those whose cost is measured beside OCML's.
pub const COMMON: &[Function] = functions! {
    sin(x): [Even(-100.0, 100.0)];
    cos(x): [Even(-100.0, 100.0)];
    tan(x): [Even(-100.0, 100.0)];
    asin(x): [Even(-1.0, 1.0)];
    acos(x): [Even(-1.0, 1.0)];
    atan(x): [SizesOfBothSigns(0.05, 20.0)];
    atan2(y, x): [Even(-10.0, 10.0), Even(-10.0, 10.0)];
    sinh(x): [SizesOfBothSigns(0.05, 50.0)];
    cosh(x): [SizesOfBothSigns(0.05, 50.0)];
    tanh(x): [SizesOfBothSigns(0.05, 10.0)];
    asinh(x): [SizesOfBothSigns(0.05, 1000.0)];
    acosh(x): [Sizes(1.0, 1000.0)];
    atanh(x): [Even(-1.0, 1.0)];
    exp(x): [Even(-80.0, 80.0)];
    exp2(x): [Even(-100.0, 100.0)];
    exp10(x): [Even(-30.0, 30.0)];
    expm1(x): [SizesOfBothSigns(0.01, 50.0)];
    log(x): [Sizes(1e-3, 1e3)];
    log2(x): [Sizes(1e-3, 1e3)];
    log10(x): [Sizes(1e-3, 1e3)];
    log1p(x): [Even(-1.0, 4.0)];
    pow(x, y): [Sizes(0.01, 100.0), Even(-10.0, 10.0)];
    cbrt(x): [SizesOfBothSigns(1e-6, 1e6)];
    hypot(x, y): [Even(-100.0, 100.0), Even(-100.0, 100.0)];
    erf(x): [Even(-4.0, 4.0)];
    fmod(x, y): [Even(-1000.0, 1000.0), Sizes(0.1, 100.0)];
};

/// The others that do more than move bits.
pub const RARE: &[Function] = functions! {
    erfc(x): [Even(-4.0, 28.0)];
    lgamma(x): [SizesOfBothSigns(0.1, 30.0)];
    tgamma(x): [SizesOfBothSigns(0.1, 180.0)];
    remainder(x, y): [Even(-1000.0, 1000.0), Sizes(0.1, 100.0)];
};

/// NVIDIA's versions of the functions that start from AMD's estimates.
pub const PLAIN: &[Function] = {
    use single::plain;
    &[
        functions!(@single "plain expf", plain, exp(x): [Even(-80.0, 80.0)]),
        functions!(@single "plain exp2f", plain, exp2(x): [Even(-100.0, 100.0)]),
        functions!(@single "plain exp10f", plain, exp10(x): [Even(-30.0, 30.0)]),
        functions!(@single "plain logf", plain, log(x): [Sizes(1e-3, 1e3)]),
        functions!(@single "plain log2f", plain, log2(x): [Sizes(1e-3, 1e3)]),
        functions!(@single "plain log10f", plain, log10(x): [Sizes(1e-3, 1e3)]),
    ]
};

impl Function {
    /// The most that it may be off, in units in the last place.
    pub fn bound(&self) -> f64 {
        match self.name {
            "fmod" | "fmodf" | "remainder" | "remainderf" => 0.0,
            _ => 1.0,
        }
    }

    /// How far `result` is from the truth, in units in the last place. A wrong special value is
    /// infinitely far.
    #[inline]
    pub fn error(&self, [x, y]: [f64; 2], result: f64) -> f64 {
        let mut truth = (self.truth)(x, y);
        // Below -2 `lgamma` crosses zero, where only its absolute error is small.
        if x < -2.0 && self.name == "lgamma" {
            truth = truth.in_units_of_at_least(f64::EPSILON);
        }
        truth.distance(result, self.is_single)
    }

    /// Whether the truth is the same for both arguments.
    pub fn is_level(&self, ends: [f64; 2]) -> bool {
        let [first, last] = ends.map(|x| (self.truth)(x, 0.0));
        first.is_same(last)
    }
}
