//! Instructions that move values between lanes, or between registers chosen at run time.

use super::scalar::Uniform;
use super::syntax::{Refusal, Syntax};
use super::{Dialect, Stop, not_emulated};
use crate::tables::lanes_of;
use crate::tables::value::Type;
use crate::wave::{FIRST_ACCUMULATOR, M0, VCC, Wave};

pub(crate) struct CrossLane(Move);

enum Move {
    /// Reads the given lane, or the first active one.
    ReadLane {
        target: u8,
        source: u16,
        lane: Option<Uniform>,
    },
    WriteLane {
        target: u16,
        value: Uniform,
        lane: Uniform,
    },
    /// Every active lane reads the lane that `pick` gives it.
    Gather {
        target: u16,
        source: u16,
        pick: Pick,
        inactive: Inactive,
    },
    /// `ds_permute_b32`: every active lane sends its value to the lane that it addresses.
    Scatter {
        target: u16,
        source: u16,
        to: LaneAddress,
    },
    /// M0 is added to the number of the source register, or else of the target.
    RelativeVector {
        target: u16,
        source: Result<u16, Uniform>,
        on_source: bool,
    },
    RelativeScalar {
        target: u8,
        source: Result<u8, Uniform>,
        wide: bool,
    },
}

#[derive(Clone, Copy)]
struct LaneAddress {
    row: u16,
    offset: u32,
    /// The lanes that can reach one another.
    span: usize,
}

enum Pick {
    Addressed(LaneAddress),
    Swizzle(usize),
    /// Four bits for each lane of a row of 16, which reads its own row or the one beside it.
    InRow {
        low: Uniform,
        high: Uniform,
        other_row: bool,
    },
    OtherHalf,
}

/// What a lane gets from an inactive one.
#[derive(Clone, Copy)]
enum Inactive {
    Value,
    Zero,
    Unchanged,
}

pub(super) fn lower(
    syntax: &mut Syntax,
    word: u32,
    dialect: Dialect,
) -> Result<Option<CrossLane>, Refusal> {
    let row = |syntax: &mut Syntax| syntax.operand()?.vector();
    let uniform = |syntax: &mut Syntax| Uniform::new(&syntax.operand()?, Type::Int32);
    let lane_address = |syntax: &mut Syntax| {
        let offset = syntax.number("offset")?.unwrap_or(0) as u32;
        Ok::<_, Refusal>(LaneAddress {
            row: row(syntax)?,
            offset,
            span: dialect.family.permute_span.min(dialect.lanes),
        })
    };
    Ok(Some(CrossLane(match syntax.name.clone().as_str() {
        name @ ("v_readfirstlane_b32" | "v_readlane_b32") => Move::ReadLane {
            target: syntax.operand()?.scalar_target()?,
            source: row(syntax)?,
            lane: (name == "v_readlane_b32")
                .then(|| uniform(syntax))
                .transpose()?,
        },
        "v_writelane_b32" => Move::WriteLane {
            target: row(syntax)?,
            value: uniform(syntax)?,
            lane: uniform(syntax)?,
        },
        name @ ("v_permlane16_b32" | "v_permlanex16_b32") => Move::Gather {
            target: row(syntax)?,
            source: row(syntax)?,
            pick: Pick::InRow {
                low: uniform(syntax)?,
                high: uniform(syntax)?,
                other_row: name.contains('x'),
            },
            inactive: match syntax.bits("op_sel")?.unwrap_or(0) {
                0 => Inactive::Unchanged,
                2 => Inactive::Zero,
                _ => Inactive::Value,
            },
        },
        "v_permlane64_b32" if dialect.lanes == 64 => Move::Gather {
            target: row(syntax)?,
            source: row(syntax)?,
            pick: Pick::OtherHalf,
            inactive: Inactive::Value,
        },
        // The rotating and FFT patterns start at 0xc000.
        "ds_swizzle_b32" if word & 0xffff < 0xc000 => {
            syntax.flag("offset");
            let pick = Pick::Swizzle(word as usize & 0xffff);
            Move::Gather {
                target: row(syntax)?,
                source: row(syntax)?,
                pick,
                inactive: Inactive::Zero,
            }
        }
        name @ ("ds_bpermute_b32" | "ds_bpermute_fi_b32") => Move::Gather {
            target: row(syntax)?,
            pick: Pick::Addressed(lane_address(syntax)?),
            source: row(syntax)?,
            inactive: if name.contains("_fi") {
                Inactive::Value
            } else {
                Inactive::Zero
            },
        },
        "ds_permute_b32" => Move::Scatter {
            target: row(syntax)?,
            to: lane_address(syntax)?,
            source: row(syntax)?,
        },
        name @ ("v_movrels_b32" | "v_movreld_b32") => {
            let (target, source) = (row(syntax)?, syntax.operand()?);
            let source = match source.vector() {
                Ok(row) => Ok(row),
                Err(_) => Err(Uniform::new(&source, Type::Int32)?),
            };
            Move::RelativeVector {
                target,
                source,
                on_source: name == "v_movrels_b32",
            }
        }
        name @ ("s_movrels_b32" | "s_movrels_b64" | "s_movreld_b32" | "s_movreld_b64") => {
            let (target, source) = (syntax.operand()?.scalar_target()?, syntax.operand()?);
            let wide = name.ends_with("64");
            let source = if name.starts_with("s_movrels") {
                Ok(source.scalar_target()?)
            } else {
                Err(Uniform::new(
                    &source,
                    if wide { Type::Unsigned64 } else { Type::Int32 },
                )?)
            };
            Move::RelativeScalar {
                target,
                source,
                wide,
            }
        }
        _ => return Ok(None),
    })))
}

impl LaneAddress {
    fn lane(&self, wave: &Wave, lane: usize) -> usize {
        let address = wave.row(self.row)[lane].wrapping_add(self.offset) as usize;
        lane - lane % self.span + address / 4 % self.span
    }
}

impl Pick {
    fn lane(&self, wave: &Wave, lane: usize) -> usize {
        match *self {
            Self::Addressed(address) => address.lane(wave, lane),
            Self::Swizzle(quads @ 0x8000..) => lane & !3 | quads >> (2 * (lane % 4)) & 3,
            Self::Swizzle(masks) => lane & 32 | ((lane & masks | masks >> 5) ^ masks >> 10) & 31,
            Self::InRow {
                low,
                high,
                other_row,
            } => {
                let picks = high.read(wave) << 32 | low.read(wave) & 0xffff_ffff;
                let row = lane & !15 ^ if other_row { 16 } else { 0 };
                row | (picks >> (4 * (lane % 16))) as usize & 15
            }
            Self::OtherHalf => lane ^ 32,
        }
    }
}

/// `register` plus M0, if that is below `end`.
fn relative(wave: &Wave, register: u16, end: u16) -> Result<u16, Stop> {
    let sum = u32::from(register).saturating_add(wave.scalar(M0));
    let inside = (sum < end.into()).then_some(sum as u16);
    inside.ok_or_else(|| not_emulated("an index beyond the register file"))
}

impl CrossLane {
    #[inline(never)]
    pub fn execute(&self, wave: &mut Wave) -> Result<(), Stop> {
        let (exec, last_lane) = (wave.exec(), wave.lanes - 1);
        match self.0 {
            Move::ReadLane {
                target,
                source,
                lane,
            } => {
                let lane = lane.map_or(exec.trailing_zeros().into(), |lane| lane.read(wave));
                wave.set_scalar(
                    target,
                    wave.row(source)[lane as usize & last_lane].into(),
                    false,
                );
            }
            Move::WriteLane {
                target,
                value,
                lane,
            } => {
                let lane = lane.read(wave) as usize & last_lane;
                wave.row_mut(target)[lane] = value.read(wave) as u32;
            }
            Move::Gather {
                target,
                source,
                ref pick,
                inactive,
            } => {
                let values = *wave.row(source);
                for lane in lanes_of(exec) {
                    let from = pick.lane(wave, lane);
                    wave.row_mut(target)[lane] = match (exec >> from & 1, inactive) {
                        (1, _) | (_, Inactive::Value) => values[from],
                        (_, Inactive::Zero) => 0,
                        (_, Inactive::Unchanged) => continue,
                    };
                }
            }
            Move::Scatter { target, source, to } => {
                let mut values = [0; 64];
                lanes_of(exec)
                    .for_each(|lane| values[to.lane(wave, lane)] = wave.row(source)[lane]);
                lanes_of(exec).for_each(|lane| wave.row_mut(target)[lane] = values[lane]);
            }
            Move::RelativeVector {
                mut target,
                mut source,
                on_source,
            } => {
                let moved = match &mut source {
                    Ok(row) if on_source => row,
                    _ => &mut target,
                };
                *moved = relative(wave, *moved, FIRST_ACCUMULATOR)?;
                wave.reserve_rows(*moved + 1);
                let values =
                    source.map_or_else(|value| [value.read(wave) as u32; 64], |row| *wave.row(row));
                lanes_of(exec).for_each(|lane| wave.row_mut(target)[lane] = values[lane]);
            }
            Move::RelativeScalar {
                target,
                source,
                wide,
            } => {
                let moved =
                    |register: u8| relative(wave, register.into(), VCC.into()).map(|at| at as u8);
                let (target, value) = match source {
                    Ok(register) => (target, wave.pair(moved(register)?)),
                    Err(value) => (moved(target)?, value.read(wave)),
                };
                wave.set_scalar(target, value, wide);
            }
        }
        Ok(())
    }
}
