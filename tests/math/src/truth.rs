//! A true result, and the distance from it.

/// The result is `value + rest * unit`, where `unit` is that of its last place.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Truth {
    value: f64,
    rest: f64,
    unit: f64,
}

impl Truth {
    #[inline]
    pub fn of_single(value: f64) -> Truth {
        let power = f64::from_bits(value.to_bits() & f64::INFINITY.to_bits());
        let unit = power.max(f32::MIN_POSITIVE.into()) * f64::from(f32::EPSILON);
        Truth {
            value,
            rest: 0.0,
            unit,
        }
    }

    pub fn in_units_of_at_least(self, least: f64) -> Truth {
        let unit = self.unit.max(least);
        let rest = self.rest * self.unit / unit;
        Truth { rest, unit, ..self }
    }

    #[inline]
    pub fn distance(self, result: f64, is_single: bool) -> f64 {
        let rounded = match is_single {
            true => f64::from(self.value as f32),
            false => self.value,
        };
        let is_special = !rounded.is_finite() || self.value == 0.0 && self.rest == 0.0;
        let is_same = result.to_bits() == rounded.to_bits() || result.is_nan() && rounded.is_nan();
        let is_tiny = self.value.abs() < self.unit;
        if is_special && is_same {
            0.0
        } else if is_special
            || !result.is_finite()
            || is_tiny && result.is_sign_negative() != self.value.is_sign_negative()
        {
            f64::INFINITY
        } else {
            ((result - self.value) / self.unit - self.rest).abs()
        }
    }
}
