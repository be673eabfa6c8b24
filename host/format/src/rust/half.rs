//! `f16`, which stable Rust cannot format.

use wavelibc_wire::value::widen_half;

use super::printer::Printer;

const SIGN: u16 = 1 << 15;
const INFINITY: u16 = 0x7c00;

impl Printer<'_, '_> {
    pub(super) fn half(&mut self, bits: u16) {
        let value = f64::from(widen_half(bits));
        let magnitude = match (bits & !SIGN, self.precision) {
            (bits @ 1..INFINITY, None) => shortest(bits),
            _ => value.abs(),
        };
        self.float(value, magnitude);
    }
}

/// Of the decimals with the fewest digits that read back as this positive number, the nearest.
/// It has at most five, so it is also the shortest form of the `f64` that is returned.
fn shortest(bits: u16) -> f64 {
    // In units of 2^-26 * 10^-12, in which the halfway points and all these decimals are integers.
    const ONE: u128 = 1_000_000_000_000;
    let scaled = |bits: u16| match bits {
        INFINITY => ONE << (16 + 26),
        _ => (f64::from(widen_half(bits)) * f64::from(1 << 26)) as u128 * ONE,
    };
    let value = scaled(bits);
    let (low, high) = (
        (scaled(bits - 1) + value) / 2,
        (value + scaled(bits + 1)) / 2,
    );
    // A tie is rounded to the even neighbour.
    let odd = u128::from(bits & 1);
    let reads_back = |decimal: &u128| (low + odd..=high - odd).contains(decimal);
    let mut steps = (0..=17).rev().map(|power| 10u128.pow(power) << 26);
    let nearest = steps.find_map(|step| {
        let below = value / step * step;
        [below + step, below]
            .into_iter()
            .filter(reads_back)
            .min_by_key(|decimal| decimal.abs_diff(value))
    });
    (nearest.unwrap_or(value) >> 26) as f64 / ONE as f64
}
