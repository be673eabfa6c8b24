//! Functions of three words. The tests run them on the CPU too, and compare.

use core::fmt::{self, Write};
use core::hint::black_box;
#[cfg(not(target_arch = "amdgpu"))]
use core::primitive::{f32 as single, f64 as double};
#[cfg(target_arch = "amdgpu")]
use core::{f32::math as single, f64::math as double};

fn mix<const N: usize>(values: [u64; N]) -> u64 {
    let step =
        |hash: u64, value: &u64| (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    values.iter().fold(0, step)
}

fn wide(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

fn fold(value: u128) -> u64 {
    mix([value as u64, (value >> 64) as u64])
}

fn f(bits: u64) -> f32 {
    let value = f32::from_bits(bits as u32);
    if value.is_nan() { f32::NAN } else { value }
}

fn d(bits: u64) -> f64 {
    let value = f64::from_bits(bits);
    if value.is_nan() { f64::NAN } else { value }
}

/// Rust does not say which NaN an operation gives.
fn bits(value: impl Into<f64>) -> u64 {
    let value = value.into();
    if value.is_nan() { 1 } else { value.to_bits() }
}

macro_rules! integer_operations {
    ($T:ty, $a:expr, $b:expr, $c:expr) => {{
        let (a, b, c) = ($a as $T, $b as $T, $c as $T);
        let n = $c as u32;
        let values = [
            a.wrapping_add(b).wrapping_add(c),
            a.wrapping_sub(b),
            a.wrapping_mul(b).wrapping_add(c),
            a.saturating_add(b),
            a.saturating_sub(c),
            a.saturating_mul(b),
            a.checked_div(b).unwrap_or(7),
            a.checked_rem(c).unwrap_or(9),
            a / 10,
            b % 7,
            a.min(b).max(c),
            a.max(b).max(c),
            a.clamp(3, 100),
            a & b | !a & c,
            a ^ b ^ c,
            a.wrapping_shl(n),
            a.wrapping_shr(n),
            b >> 3 & 15,
            a.rotate_left(n),
            a.swap_bytes(),
            a.reverse_bits(),
            a.abs_diff(b) as $T,
            a.count_ones() as $T,
            a.leading_zeros() as $T,
            a.trailing_zeros() as $T,
            a.cmp(&b) as $T,
            a.overflowing_add(c).1 as $T,
            a.overflowing_sub(b).1 as $T,
        ];
        mix(values.map(|value| fold(value as u128)))
    }};
}

macro_rules! float_operations {
    ($math:ident, $a:expr, $b:expr, $c:expr) => {{
        let (a, b, c) = ($a, $b, $c);
        let values = [
            a + b,
            a - c,
            -a * b.abs(),
            a * 0.5 + 4.0,
            b * 1234.5,
            $math::mul_add(a, b, c),
            $math::floor(a),
            $math::ceil(b),
            $math::trunc(c),
            $math::round(a),
            $math::round_ties_even(b),
            // Adding zero hides which zero `min` and `max` chose.
            a.min(b) + 0.0,
            a.max(c) + 0.0,
            a.clamp(0.0, 1.0),
            a.copysign(b),
        ];
        let tests = [
            a < b,
            a <= c,
            a == b,
            a != c,
            a > 2.0,
            a.is_finite(),
            b.is_normal(),
            c.is_subnormal(),
        ];
        mix([mix(values.map(bits)), mix(tests.map(u64::from))])
    }};
}

#[inline(never)]
fn fibonacci(n: u64) -> u64 {
    if n < 2 {
        n
    } else {
        black_box(fibonacci(n - 1)) + black_box(fibonacci(n - 2))
    }
}

struct Hash(u64);

impl Write for Hash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes()
            .for_each(|byte| self.0 = mix([self.0, byte.into()]));
        Ok(())
    }
}

fn formatted(arguments: fmt::Arguments) -> u64 {
    let mut hash = Hash(0);
    hash.write_fmt(arguments).map_or(0, |()| hash.0)
}

cases! {
    unsigned_8 |a, b, c| integer_operations!(u8, a, b, c);
    signed_8 |a, b, c| integer_operations!(i8, a, b, c);
    unsigned_16 |a, b, c| integer_operations!(u16, a, b, c);
    signed_16 |a, b, c| integer_operations!(i16, a, b, c);
    unsigned_32 |a, b, c| integer_operations!(u32, a, b, c);
    signed_32 |a, b, c| integer_operations!(i32, a, b, c);
    unsigned_64 |a, b, c| integer_operations!(u64, a, b, c);
    signed_64 |a, b, c| integer_operations!(i64, a, b, c);
    signed_128 |a, b, c| integer_operations!(i128, wide(a, b), wide(c >> 40, a), c);

    float_32 |a, b, c| float_operations!(single, f(a), f(b), f(c));
    float_64 |a, b, c| float_operations!(double, d(a), d(b), d(c));
    divide_32 |a, b, _| bits(f(a) / f(b));
    divide_64 |a, b, _| bits(d(a) / d(b));
    root_32 |a, _, _| bits(single::sqrt(f(a)));
    root_64 |a, _, _| bits(double::sqrt(d(a)));
    to_float |a, b, _| mix([
        bits(a as f32), bits(a as i64 as f32), bits(a as f64), bits(a as i64 as f64), bits(b as u32 as f32),
        bits(b as i32 as f32), bits(b as i32), bits(b as u32), bits(f32::from((b >> 8) as u8)), bits(d(a) as f32),
    ]);
    from_float |a, b, _| mix([
        f(a) as u64, f(a) as i64 as u64, f(a) as u32 as u64, f(a) as i32 as u64, f(a) as u8 as u64,
        d(b) as u64, d(b) as i64 as u64, d(b) as u32 as u64, d(b) as i32 as u64, d(b) as i16 as u64,
    ]);

    divergent_loops |a, b, c| {
        let (mut n, mut steps) = (a % 1000 + 1, 0);
        while n != 1 {
            n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
            match (n ^ b) % 97 {
                0 => break,
                1..10 => steps += c % 5,
                10..20 => continue,
                _ => steps += 1,
            }
        }
        mix([n, steps])
    };
    recursion |a, _, _| fibonacci(a % 9);
    indirect_calls |a, b, c| {
        static FUNCTIONS: [fn(u64, u64) -> u64; 4] = [u64::wrapping_mul, u64::abs_diff, |a, b| mix([a, b]), |a, _| fibonacci(a % 5)];
        black_box(&FUNCTIONS)[a as usize % 4](b, c)
    };
    sort_on_the_stack |a, b, c| {
        let mut values: [u16; 20] = core::array::from_fn(|at| mix([a, at as u64]) as u16);
        values[b as usize % 20] = c as u16;
        values.sort_unstable();
        mix(values.map(u64::from))
    };
    unaligned_bytes |a, b, c| {
        let mut bytes = [0x5a; 48];
        let bytes = black_box(&mut bytes);
        bytes[c as usize % 31..][..16].copy_from_slice(&wide(a, b).to_le_bytes());
        bytes.copy_within(3..a as usize % 20 + 3, b as usize % 20);
        let at = |n: u64| &bytes[n as usize % 37..];
        let word = at(a).first_chunk().map_or(0, |word| u64::from_le_bytes(*word));
        let short = at(b).first_chunk().map_or(0, |short| i16::from_le_bytes(*short));
        mix([word, short as u64, at(c)[0] as i8 as u64])
    };
    many_live_values |a, b, c| {
        let values: [u64; 140] = black_box(core::array::from_fn(|at| a.wrapping_mul(at as u64) ^ b));
        let key = fibonacci(c % 3);
        mix(values.map(|value| value ^ key))
    };
    format_integers |a, b, c| formatted(format_args!("{a} {:>+12} {c:#x} {} {:?}", b as i32, wide(a, b), char::from(c as u8)));
    format_floats |a, b, c| formatted(format_args!("{} {:.*}", d(a), c as usize % 20, f64::from(f(b))));
}
