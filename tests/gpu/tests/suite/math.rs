//! `core`'s float and 128-bit operations, against `std` on the CPU.

use std::f64::consts::{E, PI};

use bytemuck::Pod;
use fastrand::Rng;
use wavelibc_gpu_tests::{Variant, build, gpu, run_on};
use wavelibc_host::{Launch, Options};

const THREADS: usize = 512;

// SAFETY: these are glibc's, and have no precondition.
unsafe extern "C" {
    safe fn asinh(x: f64) -> f64;
    safe fn acosh(x: f64) -> f64;
    safe fn atanh(x: f64) -> f64;
}

/// Gives each thread a pair, and `is_right` each of the kernel's `operations` results for it.
fn compare<T: Pod + std::fmt::Debug>(
    kernel: &str,
    operations: usize,
    pairs: &[[T; 2]],
    is_right: impl Fn(&str, [T; 2], u128) -> bool,
) {
    let gpu = gpu();
    let buffer = gpu.buffer_from(pairs.as_flattened()).unwrap();
    let launch = Launch::kernel(kernel)
        .block(pairs.len() as u32)
        .arg(&buffer);
    let finished = run_on(&gpu, &build(Variant::COMPILER), Options::new(), launch);
    let text = finished.output.stdout();
    assert_eq!(text.lines().count(), operations * pairs.len());
    let wrong = text.lines().filter_map(|line| {
        let [thread, name, bits] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let (pair, bits) = (
            pairs[thread.parse::<usize>().unwrap()],
            bits.parse().unwrap(),
        );
        (!is_right(name, pair, bits)).then(|| format!("{name} of {pair:?} is not {bits:#x}"))
    });
    assert_eq!(wrong.take(40).collect::<Vec<_>>(), [""; 0]);
}

macro_rules! floats_agree {
    ($test:ident, $kernel:literal, $operations:literal, $ty:ident, $bits:ident, $exponentials:literal) => {
        #[test]
        fn $test() {
            let notable = [
                0.0,
                0.5,
                1.0,
                2.0,
                3.0,
                PI,
                1e22,
                2f64.powi(127),
                f64::INFINITY,
            ];
            let notable = notable.into_iter().flat_map(|x| [x as $ty, -x as $ty]);
            let notable: Vec<$ty> = notable.chain([$ty::NAN, $ty::from_bits(3)]).collect();
            let mut pairs: Vec<[$ty; 2]> = Vec::new();
            for (index, &x) in notable.iter().enumerate() {
                pairs.extend(notable.iter().skip(index % 3).step_by(3).map(|&y| [x, y]));
            }
            let mut random = Rng::with_seed(1);
            // Bit patterns of any size, and everyday values.
            let mut any = || match random.u8(..3) {
                0 => $ty::from_bits(random.$bits(..)).clamp($ty::MIN, $ty::MAX) + 0.0,
                _ => (random.f64() * 60.0 - 20.0) as $ty,
            };
            pairs.resize_with(THREADS, || [any(), any()]);

            compare($kernel, $operations, &pairs, |name, [x, y], bits| {
                let name = name.trim_end_matches(stringify!($ty));
                let got = $ty::from_bits(bits as $bits);
                let (expected, units_off) = match name {
                    "to_i128" => return bits == x as i128 as u128,
                    "to_u128" => return bits == x as u128,
                    "to_i64" => return bits == x as i64 as u128,
                    "to_u64" => return bits == x as u64 as u128,
                    // Either zero may come out of two.
                    "min" | "max" if x == 0.0 && y == 0.0 => return got == 0.0,
                    "min" => (x.min(y), 0),
                    "max" => (x.max(y), 0),
                    "sin" => (x.sin(), 1),
                    "cos" => (x.cos(), 1),
                    "pow" | "powf" => (x.powf(y), 1),
                    "exp" => (x.exp(), $exponentials),
                    "exp2" => (x.exp2(), $exponentials),
                    "log" if $kernel.starts_with("methods") => (x.log(y), 2 * $exponentials + 1),
                    "log" | "ln" => (x.ln(), $exponentials),
                    "log2" => (x.log2(), $exponentials),
                    "log10" => (x.log10(), $exponentials),
                    "sqrt" => (x.sqrt(), 0),
                    "floor" => (x.floor(), 0),
                    "ceil" => (x.ceil(), 0),
                    "trunc" => (x.trunc(), 0),
                    "round" => (x.round(), 0),
                    "round_ties_even_" | "round_ties_even" => (x.round_ties_even(), 0),
                    "copysign" => (x.copysign(y), 0),
                    "powi" => (x.powi(y as i32), 0),
                    "fma" => (x.mul_add(y, x), 0),
                    "divide" => (x / y, 0),
                    "remainder" => (x % y, 0),
                    "fract" => (x.fract(), 0),
                    "div_euclid" => (x.div_euclid(y), 0),
                    "rem_euclid" => (x.rem_euclid(y), 0),
                    "cbrt" => (x.cbrt(), 2),
                    "hypot" => (x.hypot(y), 2),
                    "exp_m1" => (x.exp_m1(), 2),
                    "ln_1p" => (x.ln_1p(), 2),
                    "tan" => (x.tan(), 2),
                    "asin" => (x.asin(), 2),
                    "acos" => (x.acos(), 2),
                    "atan" => (x.atan(), 2),
                    "atan2" => (x.atan2(y), 2),
                    "sinh" => (x.sinh(), 2),
                    "cosh" => (x.cosh(), 2),
                    "tanh" => (x.tanh(), 2),
                    // std has formulas of its own for these, which lose digits and overflow.
                    "asinh" => (asinh(x.into()) as $ty, 2),
                    "acosh" => (acosh(x.into()) as $ty, 2),
                    "atanh" => (atanh(x.into()) as $ty, 2),
                    _ => panic!("no such operation: {name}"),
                };
                match expected.is_nan() || got.is_nan() {
                    true => expected.is_nan() && got.is_nan(),
                    false => expected.to_bits().abs_diff(got.to_bits()) <= units_off,
                }
            });
        }
    };
}

floats_agree!(every_f32_operation_is_right, "math_f32", 25, f32, u32, 2);
floats_agree!(every_f64_operation_is_right, "math_f64", 25, f64, u64, 1);
floats_agree!(every_f32_method_is_right, "methods_f32", 37, f32, u32, 2);
floats_agree!(every_f64_method_is_right, "methods_f64", 37, f64, u64, 1);

#[test]
fn f16_methods_are_right_to_its_precision() {
    let pairs: Vec<_> = (1..65)
        .map(|n| [n as f32 / 8.0, (n % 7) as f32 / 2.0])
        .collect();
    compare("methods_f16", 5, &pairs, |name, [x, y], bits| {
        let expected = match name {
            "floor" => x.floor(),
            "sqrt" => x.sqrt(),
            "exp" => x.exp(),
            "tanh" => x.tanh(),
            _ => x.powf(y),
        };
        (f32::from_bits(bits as u32) - expected).abs() <= expected / 1024.0
    });
}

#[test]
fn the_exponential_of_one_is_e() {
    compare("math_f64", 25, &[[1.0f64; 2]], |name, _, bits| {
        name != "expf64" || bits == E.to_bits().into()
    });
}

#[test]
fn every_128_bit_operation_is_right() {
    // Halfway between two floats, and either side of that.
    let ties = [24, 53].map(|digits| 1u128 << 120 | 1 << (120 - digits));
    let notable = ties
        .into_iter()
        .flat_map(|tie| [tie - 1, tie, tie + 1, tie.wrapping_neg()]);
    let notable = notable.chain([0, 1, 1 << 64, 1 << 127, u128::MAX]);
    let mut pairs: Vec<[u128; 2]> = notable.map(|x| [x, u128::MAX]).collect();
    let mut random = Rng::with_seed(2);
    let mut any = || (random.i128(..) >> random.u32(..128)) as u128;
    pairs.resize_with(THREADS / 4, || [any(), any()]);

    compare("math_128", 12, &pairs, |name, [x, y], bits| {
        let (signed_x, signed_y) = (x as i128, y as i128);
        bits == match name {
            "multiply" => x.wrapping_mul(y),
            "overflows" => signed_x.checked_mul(signed_y).is_none().into(),
            "divide" => x / (y | 1),
            "remainder" => x % (y | 1),
            "signed_divide" => signed_x.wrapping_div(signed_y | 1) as u128,
            "signed_remainder" => signed_x.wrapping_rem(signed_y | 1) as u128,
            "shift" => signed_x.wrapping_shr(y as u32) as u128,
            "rotate" => x.rotate_left(y as u32),
            "to_f32" => (x as f32).to_bits().into(),
            "to_f64" => (x as f64).to_bits().into(),
            "signed_to_f32" => (signed_x as f32).to_bits().into(),
            "signed_to_f64" => (signed_x as f64).to_bits().into(),
            _ => panic!("no such operation: {name}"),
        }
    });
}
