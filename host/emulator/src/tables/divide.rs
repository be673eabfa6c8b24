//! The helpers of the division sequence.
//!
//! The compiler scales the operands so that Newton's iteration meets no subnormal value, undoes
//! the scaling in the last multiply-add, and then patches up zeros, infinities and NaNs.

macro_rules! helpers {
    ($module:ident, $F:ident, scale by $scale:literal, huge from $huge:literal) => {
        pub(super) mod $module {
            const UP: $F = 2.0 * (1u128 << ($scale - 1)) as $F;
            const DOWN: $F = 1.0 / UP;

            fn exponent(value: $F) -> i32 {
                (value.abs().to_bits() >> ($F::MANTISSA_DIGITS - 1)) as i32
            }

            fn tiny(value: $F) -> bool {
                value.abs() < $F::MIN_POSITIVE
            }

            /// Scales `operand`, which is `n` or `d`, and says whether that changes the quotient.
            pub fn scale(operand: $F, d: $F, n: $F) -> ($F, bool) {
                let only = |which: $F, by: $F| {
                    (
                        if operand == which {
                            operand * by
                        } else {
                            operand
                        },
                        true,
                    )
                };
                if n == 0.0 || d == 0.0 {
                    ($F::NAN, false)
                } else if exponent(n) - exponent(d) >= $huge {
                    only(d, UP)
                } else if tiny(d) {
                    (operand * UP, false)
                } else if tiny(1.0 / d) && tiny(n / d) {
                    only(d, DOWN)
                } else if tiny(1.0 / d) {
                    (operand * DOWN, false)
                } else if tiny(n / d) {
                    only(n, UP)
                } else if exponent(n) <= $F::MANTISSA_DIGITS as i32 {
                    (operand * UP, false)
                } else {
                    (operand, false)
                }
            }

            /// `a * b + quotient`, scaled back if need be, with one rounding.
            pub fn last_step(a: $F, b: $F, quotient: $F, scaled: bool) -> $F {
                let sum = a.mul_add(b, quotient);
                if !scaled {
                    return sum;
                }
                if quotient.abs() >= 1.0 {
                    return sum * UP;
                }
                // Scaling down rounds again. On a tie, what the first rounding lost decides.
                let half_step = $F::from_bits(1) * UP / 2.0;
                let lost = a.mul_add(b, quotient - sum);
                if (sum - sum * DOWN * UP).abs() == half_step && lost != 0.0 {
                    (sum + half_step.copysign(lost)) * DOWN
                } else {
                    sum * DOWN
                }
            }
        }
    };
}

helpers!(single, f32, scale by 64, huge from 96);
helpers!(double, f64, scale by 128, huge from 768);

pub(super) fn fix_up(quotient: f64, d: f64, n: f64) -> f64 {
    let ordinary = |value: f64| value.is_finite() && value != 0.0;
    if !ordinary(n) || !ordinary(d) {
        return n / d;
    }
    // With ordinary operands the iteration gives NaN only by overflowing.
    let magnitude = if quotient.is_nan() {
        f64::INFINITY
    } else {
        quotient
    };
    magnitude.copysign(n.signum() * d.signum())
}
