//! Seeded arguments: usual ones, and ones that are hard for some method.

use std::f64::consts::{E, FRAC_PI_4, LN_2, LOG10_2, SQRT_2};

use fastrand::Rng;

use crate::Function;

/// How arguments spread between two ends.
#[derive(Clone, Copy)]
pub enum Spread {
    /// Evenly.
    Even(f64, f64),
    /// With even logarithms.
    Sizes(f64, f64),
    /// The same, and negative half of the time.
    SizesOfBothSigns(f64, f64),
}

impl Spread {
    fn draw(self, random: &mut Rng) -> f64 {
        match self {
            Spread::Even(low, high) => low + (high - low) * random.f64(),
            Spread::Sizes(low, high) => low * (high / low).powf(random.f64()),
            Spread::SizesOfBothSigns(low, high) => {
                sign(random) * Spread::Sizes(low, high).draw(random)
            }
        }
    }
}

/// Near their multiples a method changes its way, or a result loses its leading bits.
const STEPS: [f64; 9] = [
    1.0,
    0.125,
    0.55,
    E,
    FRAC_PI_4,
    LN_2 / 2.0,
    LN_2 / 4.0,
    LOG10_2 / 2.0,
    SQRT_2 / 2.0,
];

fn sign(random: &mut Rng) -> f64 {
    if random.bool() { 1.0 } else { -1.0 }
}

impl Function {
    /// Arguments as programs mostly pass them.
    pub fn usual_arguments(&self, random: &mut Rng) -> [f64; 2] {
        [0, 1].map(|at| self.narrowed(self.usual.get(at).map_or(0.0, |each| each.draw(random))))
    }

    /// Arguments of every kind.
    pub fn any_arguments(&self, random: &mut Rng) -> [f64; 2] {
        if random.u8(..4) == 0 {
            return self.usual_arguments(random);
        }
        let x = self.hard(random);
        if self.usual.len() == 1 {
            return [x, 0.0];
        }
        let least_power = if self.is_single { -104.0 } else { -745.0 };
        let y = match random.u8(..4) {
            0 => self.hard(random),
            1 => x * self.hard(random),
            2 => x * Spread::SizesOfBothSigns(0.2, 5.0).draw(random),
            // A power anywhere in the range of results.
            _ => Spread::Even(least_power, -least_power).draw(random) / x.abs().ln(),
        };
        [x, self.narrowed(y)]
    }

    fn hard(&self, random: &mut Rng) -> f64 {
        let (epsilon, ends) = match self.is_single {
            true => (
                f32::EPSILON.into(),
                [f32::from_bits(1), f32::MIN_POSITIVE, f32::MAX].map(f64::from),
            ),
            false => (
                f64::EPSILON,
                [f64::from_bits(1), f64::MIN_POSITIVE, f64::MAX],
            ),
        };
        let centre = match random.u8(..16) {
            0..3 if self.is_single => return f32::from_bits(random.u32(..)).into(),
            0..3 => return f64::from_bits(random.u64(..)),
            3..6 => Spread::Sizes(epsilon / 16.0, 16.0 / epsilon).draw(random),
            6 => [0.0, f64::INFINITY, f64::NAN][random.usize(..3)],
            7 => ends[random.usize(..3)],
            8 => ends[random.usize(..3)].ln() / [1.0, LN_2, LN_2 / LOG10_2][random.usize(..3)],
            _ => {
                let most = [2, 8, 200, 1 << 32][random.usize(..4)];
                STEPS[random.usize(..STEPS.len())] * random.u64(1..=most) as f64
            }
        };
        let offset = match random.u8(..3) {
            0 => 0.0,
            1 => f64::from(random.i8(-4..=4)) * epsilon / 2.0,
            _ => Spread::SizesOfBothSigns(epsilon, 0.5).draw(random),
        };
        self.narrowed(sign(random) * centre * (1.0 + offset))
    }

    fn narrowed(&self, x: f64) -> f64 {
        if self.is_single { (x as f32).into() } else { x }
    }
}
