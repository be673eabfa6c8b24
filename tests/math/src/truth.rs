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
        let unit = power.clamp(f32::MIN_POSITIVE.into(), 2f64.powi(127)) * f64::from(f32::EPSILON);
        Truth {
            value,
            rest: 0.0,
            unit,
        }
    }

    pub fn is_same(self, other: Truth) -> bool {
        self.value.to_bits() == other.value.to_bits() || self.value.is_nan() && other.value.is_nan()
    }

    pub fn in_units_of_at_least(self, least: f64) -> Truth {
        let unit = self.unit.max(least);
        let rest = self.rest * self.unit / unit;
        Truth { rest, unit, ..self }
    }

    #[inline]
    pub fn distance(self, result: f64, is_single: bool) -> f64 {
        let largest = if is_single { f32::MAX.into() } else { f64::MAX };
        let Truth { value, rest, unit } = self;
        if value.is_nan() || result.is_nan() {
            return if value.is_nan() && result.is_nan() {
                0.0
            } else {
                f64::INFINITY
            };
        }
        let is_special = value.is_infinite() || value == 0.0 && rest == 0.0;
        if result.is_sign_negative() != value.is_sign_negative() && value.abs() < unit || is_special
        {
            return if result.to_bits() == value.to_bits() {
                0.0
            } else {
                f64::INFINITY
            };
        }
        if result.is_infinite() {
            // An infinity stands for every number from one unit beyond the largest.
            let beyond = (value * result.signum() - largest) / unit + rest * result.signum();
            return (1.0 - beyond).max(0.0);
        }
        ((result - value) / unit - rest).abs()
    }
}
