//! What each arithmetic instruction computes for one lane, for every processor.
//!
//! A row names its mnemonics (without the `v_` or `s_`), then gives typed sources, a result type
//! and an expression. The types tell the decoder how wide each operand is and how to read its
//! constants. A `bool` source is a lane's bit of a mask, or SCC; a `bool` result sets one.

pub(crate) mod value;

use value::Type;

/// One operand of every lane.
pub(crate) type Column = [u64; 64];

/// The sources and the result of a vector instruction, while it executes.
pub(crate) struct Columns {
    pub sources: [Column; 4],
    pub result: Column,
}

#[derive(Clone, Copy)]
pub(crate) struct Operation {
    pub sources: &'static [Type],
    /// `None` for a comparison.
    pub result: Option<Type>,
    /// Whether it sets a lane's bit of a mask, or SCC.
    pub flag: bool,
    /// Whether it takes the emulator's seed after its sources.
    pub seeded: bool,
    pub one_lane: fn(u64, u64, u64, u64) -> (u64, bool),
    /// Computes the lanes of a mask, and returns their flags.
    pub lanes: fn(&mut Columns, u64) -> u64,
}

/// The numbers of the set bits, lowest first.
#[inline]
pub(crate) fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 64)?;
        mask &= mask - 1;
        Some(lane)
    })
}

macro_rules! table {
    ($visibility:vis fn $table:ident;
     $($($name:literal)|+ ($($source:ident: $type:ty),*) -> $result:ty = $value:expr;)*) => {
        $visibility fn $table(name: &str) -> Option<$crate::tables::Operation> {
            use $crate::tables::value::{Output, Value};
            Some(match name {
                $($($name)|+ => {
                    #[inline(always)]
                    fn one_lane(a: u64, b: u64, c: u64, d: u64) -> (u64, bool) {
                        let [$($source,)* ..] = [a, b, c, d];
                        $(let $source = <$type as Value>::decode($source);)*
                        <$result as Output>::output($value)
                    }
                    $crate::tables::Operation {
                        sources: &[$(<$type as Value>::TYPE),*],
                        result: <$result as Output>::RESULT,
                        flag: <$result as Output>::FLAG,
                        seeded: false,
                        one_lane,
                        lanes: |columns, mask| {
                            let [a, b, c, d] = &columns.sources;
                            let mut flags = 0;
                            for lane in $crate::tables::lanes_of(mask) {
                                let (value, flag) = one_lane(a[lane], b[lane], c[lane], d[lane]);
                                columns.result[lane] = value;
                                flags |= u64::from(flag) << lane;
                            }
                            flags
                        },
                    }
                })*
                _ => return None,
            })
        }
    };
}

mod approximate;
pub(crate) mod atomic;
mod bits;
pub(crate) mod compare;
mod convert;
mod divide;
mod float;
mod integer;
mod scalar;

/// A vector ALU operation. Saturating ones are named with ` clamp` at the end.
pub(crate) fn vector(name: &str) -> Option<Operation> {
    integer::lookup(name)
        .or_else(|| convert::lookup(name))
        .or_else(|| float::lookup(name))
        .or_else(|| approximate::lookup(name))
}

/// A scalar ALU operation. Floating-point ones are the vector unit's.
pub(crate) fn scalar(name: &str) -> Option<Operation> {
    scalar::lookup(name)
        .or_else(|| convert::lookup(name))
        .or_else(|| float::lookup(name))
        .or_else(|| approximate::lookup(name))
}
