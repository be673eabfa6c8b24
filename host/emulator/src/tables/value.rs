//! The types of operands, and how their bits become Rust values.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Bit,
    Int16,
    Int32,
    Unsigned64,
    Signed64,
    F16,
    F32,
    F64,
}

impl Type {
    pub fn bits(self) -> u32 {
        match self {
            Self::Bit => 1,
            Self::Int16 | Self::F16 => 16,
            Self::Int32 | Self::F32 => 32,
            Self::Unsigned64 | Self::Signed64 | Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}

pub(crate) trait Value {
    const TYPE: Type;
    type Native;
    /// Ignores the bits above the type's width.
    fn decode(bits: u64) -> Self::Native;
    /// Leaves the bits above the type's width zero.
    fn encode(value: Self::Native) -> u64;
}

/// What an operation gives: a value, a flag, or both.
pub(crate) trait Output {
    const RESULT: Option<Type>;
    const FLAG: bool;
    type Native;
    fn output(value: Self::Native) -> (u64, bool);
}

/// A 16-bit float. Operations compute it as an `f64`, and round once at the end.
pub(crate) struct Half;

macro_rules! values {
    ($($name:ty, $type:ident, $native:ty, $decode:expr, $encode:expr;)*) => {$(
        impl Value for $name {
            const TYPE: Type = Type::$type;
            type Native = $native;
            #[inline(always)]
            fn decode(bits: u64) -> $native {
                $decode(bits)
            }
            #[inline(always)]
            fn encode(value: $native) -> u64 {
                $encode(value)
            }
        }

        impl Output for $name {
            const RESULT: Option<Type> = Some(Type::$type);
            const FLAG: bool = false;
            type Native = $native;
            #[inline(always)]
            fn output(value: $native) -> (u64, bool) {
                (Self::encode(value), false)
            }
        }

        impl Output for ($name, bool) {
            const RESULT: Option<Type> = Some(Type::$type);
            const FLAG: bool = true;
            type Native = ($native, bool);
            #[inline(always)]
            fn output((value, flag): ($native, bool)) -> (u64, bool) {
                (<$name>::encode(value), flag)
            }
        }
    )*};
}

values! {
    u16, Int16, u16, |bits| bits as u16, u64::from;
    i16, Int16, i16, |bits| bits as i16, |value| u64::from(value as u16);
    u32, Int32, u32, |bits| bits as u32, u64::from;
    i32, Int32, i32, |bits| bits as i32, |value| u64::from(value as u32);
    u64, Unsigned64, u64, u64::from, u64::from;
    i64, Signed64, i64, u64::cast_signed, i64::cast_unsigned;
    Half, F16, f64, |bits| from_half(bits as u16), |value| to_half(value, f64::round_ties_even).into();
    f32, F32, f32, |bits| f32::from_bits(bits as u32), |value: f32| value.to_bits().into();
    f64, F64, f64, f64::from_bits, f64::to_bits;
}

impl Value for bool {
    const TYPE: Type = Type::Bit;
    type Native = bool;
    #[inline(always)]
    fn decode(bits: u64) -> bool {
        bits & 1 != 0
    }
    fn encode(value: bool) -> u64 {
        value.into()
    }
}

impl Output for bool {
    const RESULT: Option<Type> = None;
    const FLAG: bool = true;
    type Native = bool;
    #[inline(always)]
    fn output(flag: bool) -> (u64, bool) {
        (0, flag)
    }
}

const HALF_INFINITY: u16 = 0x7c00;

#[inline(never)]
pub(crate) fn from_half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), bits & 0x3ff);
    let magnitude = match exponent {
        0 => libm::ldexp(fraction.into(), -24),
        31 => f64::from_bits(f64::INFINITY.to_bits() | u64::from(fraction) << 42),
        _ => libm::ldexp((fraction | 0x400).into(), exponent - 25),
    };
    if bits >> 15 == 0 {
        magnitude
    } else {
        -magnitude
    }
}

/// Converts to 16 bits. `round` rounds the magnitude, in units of the last place.
#[inline(never)]
pub(crate) fn to_half(value: f64, round: fn(f64) -> f64) -> u16 {
    let sign = (value.to_bits() >> 48) as u16 & 0x8000;
    if value.is_nan() {
        return sign | HALF_INFINITY | 0x200 | (value.to_bits() >> 42) as u16 & 0x3ff;
    }
    if value.is_infinite() {
        return sign | HALF_INFINITY;
    }
    let magnitude = value.abs().min(65535.0);
    let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(-14);
    // A significand that rounds up to the next power of two carries into the exponent.
    let significand = round(libm::ldexp(magnitude, 10 - exponent)) as u16;
    sign | ((((exponent + 14) as u16) << 10) + significand)
}
