//! Executes vector ALU instructions.

use super::dpp::Dpp;
use super::scalar::Uniform;
use super::{Stop, not_emulated};
use crate::tables::value::{Half, Type, Value, from_half};
use crate::tables::{Column, Columns, Operation, lanes_of};
use crate::wave::{EXEC, Wave};

/// Up to this many lanes, computing one at a time beats moving whole columns.
const FEW_LANES: u32 = 3;

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Row(u16),
    RowPair(u16),
    /// With `by_lane` it is a mask, and each lane reads its own bit.
    Uniform {
        value: Uniform,
        by_lane: bool,
    },
}

/// What happens to a source between its register and the operation, in this order.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Adjust {
    /// Selects a field: the bits to drop above it, and then the bits to drop in all.
    pub drop_above: u8,
    pub drop_total: u8,
    pub sign_extend: bool,
    pub half_to_single: bool,
    pub clear: u64,
    pub flip: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Source {
    pub origin: Origin,
    pub adjust: Adjust,
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub row: u16,
    pub wide: bool,
    pub shift: u8,
    /// The bits that the result replaces, and the bits that stay. The rest become zero.
    pub written: u32,
    pub kept: u32,
}

#[derive(Clone)]
pub(crate) struct Vector {
    pub(super) operation: Operation,
    pub(super) sources: [Source; 4],
    pub(super) target: Option<Target>,
    /// The scalar register that takes every lane's flag.
    pub(super) flags: Option<u8>,
    pub(super) flags_to_exec: bool,
    /// Limits a floating-point result to the range from 0 to 1.
    pub(super) clamp: bool,
    pub(super) dpp: Option<Box<Dpp>>,
    pub(super) float: bool,
    /// No source is adjusted, and there is no clamp and no DPP.
    pub(super) plain: bool,
}

impl Adjust {
    fn apply(&self, value: u64) -> u64 {
        let raised = value << self.drop_above;
        let mut value = if self.sign_extend {
            (raised as i64 >> self.drop_total) as u64
        } else {
            raised >> self.drop_total
        };
        if self.half_to_single {
            value = f32::encode(from_half(value as u16) as f32);
        }
        value & !self.clear ^ self.flip
    }
}

impl Origin {
    #[inline(always)]
    fn read(&self, wave: &Wave, lane: usize) -> u64 {
        match *self {
            Self::Row(row) => wave.row(row)[lane].into(),
            Self::RowPair(row) => wave.lane_pair(row, lane),
            Self::Uniform { value, by_lane } => value.read(wave) >> (lane * usize::from(by_lane)),
        }
    }

    #[inline(always)]
    fn gather<const LANES: usize>(&self, wave: &Wave, column: &mut Column) {
        let lanes = column[..LANES].iter_mut().enumerate();
        match *self {
            Self::Row(row) => {
                let row = wave.row(row);
                lanes.for_each(|(lane, value)| *value = row[lane].into());
            }
            Self::RowPair(row) => {
                let (low, high) = (wave.row(row), wave.row(row + 1));
                lanes.for_each(|(lane, value)| {
                    *value = u64::from(high[lane]) << 32 | u64::from(low[lane])
                });
            }
            Self::Uniform {
                value,
                by_lane: false,
            } => column[..LANES].fill(value.read(wave)),
            Self::Uniform {
                value,
                by_lane: true,
            } => {
                let mask = value.read(wave);
                lanes.for_each(|(lane, value)| *value = mask >> lane);
            }
        }
    }
}

impl Target {
    #[inline(always)]
    fn write(&self, wave: &mut Wave, lane: usize, value: u64) {
        let register = &mut wave.row_mut(self.row)[lane];
        *register = *register & self.kept | (value as u32) << self.shift & self.written;
        if self.wide {
            wave.row_mut(self.row + 1)[lane] = (value >> 32) as u32;
        }
    }

    fn scatter(&self, wave: &mut Wave, lanes: u64, column: &Column) {
        let mut scatter_word = |row, shift: u32| {
            let row = wave.row_mut(row);
            let word = |value: &u64| (value >> shift) as u32;
            match lanes {
                0xffff_ffff => row[..32]
                    .iter_mut()
                    .zip(column)
                    .for_each(|(to, from)| *to = word(from)),
                u64::MAX => row
                    .iter_mut()
                    .zip(column)
                    .for_each(|(to, from)| *to = word(from)),
                _ => lanes_of(lanes).for_each(|lane| row[lane] = word(&column[lane])),
            }
        };
        if self.written == u32::MAX {
            scatter_word(self.row, 0);
            if self.wide {
                scatter_word(self.row + 1, 32);
            }
        } else {
            lanes_of(lanes).for_each(|lane| self.write(wave, lane, column[lane]));
        }
    }
}

#[inline(always)]
fn has_few_lanes(exec: u64) -> bool {
    (0..FEW_LANES).fold(exec, |rest, _| rest & rest.wrapping_sub(1)) == 0
}

impl Vector {
    #[inline(always)]
    fn is_simple(&self, wave: &Wave) -> bool {
        self.plain && wave.indexed_operands == 0 && (!self.float || wave.has_default_float_mode())
    }

    #[inline(always)]
    fn one_lane(&self, wave: &Wave, lane: usize) -> (u64, bool) {
        let [a, b, c, d] = &self.sources;
        let [a, b] = [a.origin.read(wave, lane), b.origin.read(wave, lane)];
        if self.operation.sources.len() <= 2 {
            return (self.operation.one_lane)(a, b, 0, 0);
        }
        (self.operation.one_lane)(a, b, c.origin.read(wave, lane), d.origin.read(wave, lane))
    }

    #[inline(always)]
    pub(super) fn execute(&self, wave: &mut Wave, columns: &mut Columns) -> Result<(), Stop> {
        let exec = wave.exec();
        if !has_few_lanes(exec) || !self.is_simple(wave) {
            return self.execute_in_columns(wave, columns);
        }
        let mut flags = 0;
        for lane in lanes_of(exec) {
            let (value, flag) = self.one_lane(wave, lane);
            flags |= u64::from(flag) << lane;
            if let Some(target) = &self.target {
                target.write(wave, lane, value);
            }
        }
        self.write_flags(wave, flags);
        Ok(())
    }

    #[inline(never)]
    fn execute_in_columns(&self, wave: &mut Wave, columns: &mut Columns) -> Result<(), Stop> {
        let indexed;
        let this = if wave.indexed_operands == 0 {
            self
        } else {
            indexed = self.indexed(wave);
            &indexed
        };
        let (lanes, flags) = this.compute(wave, columns)?;
        this.write(wave, lanes, &columns.result);
        this.write_flags(wave, flags);
        Ok(())
    }

    /// This instruction with the register index of `s_set_gpr_idx_on` added.
    #[cold]
    fn indexed(&self, wave: &mut Wave) -> Self {
        let mut copy = self.clone();
        let mut shift = |bit: usize, row: &mut u16| {
            if wave.indexed_operands >> bit & 1 != 0 {
                *row += u16::from(wave.index);
                wave.reserve_rows(*row + 2);
            }
        };
        for (bit, source) in copy.sources[..3].iter_mut().enumerate() {
            if let Origin::Row(row) | Origin::RowPair(row) = &mut source.origin {
                shift(bit, row);
            }
        }
        if let Some(target) = &mut copy.target {
            shift(3, &mut target.row);
        }
        copy
    }

    /// Fills the result column, and returns the lanes that write and their flags.
    fn compute(&self, wave: &Wave, columns: &mut Columns) -> Result<(u64, u64), Stop> {
        let (kinds, mut lanes) = (self.operation.sources, wave.exec());
        let count = kinds.len() + usize::from(self.operation.seeded);
        for (source, column) in self.sources[..count].iter().zip(&mut columns.sources) {
            if wave.lanes == 32 {
                source.origin.gather::<32>(wave, column);
            } else {
                source.origin.gather::<64>(wave, column);
            }
        }
        if self.is_simple(wave) {
            return Ok((lanes, (self.operation.lanes)(columns, lanes)));
        }

        if let Some(dpp) = &self.dpp {
            lanes = dpp.apply(&mut columns.sources[0], lanes);
        }
        for ((source, column), &kind) in self.sources.iter().zip(&mut columns.sources).zip(kinds) {
            if source.adjust != Adjust::default() {
                lanes_of(lanes).for_each(|lane| column[lane] = source.adjust.apply(column[lane]));
            }
            apply_float_mode(wave, kind, column)?;
        }
        let flags = (self.operation.lanes)(columns, lanes);
        if let Some(kind) = self.operation.result {
            apply_float_mode(wave, kind, &mut columns.result)?;
            if self.clamp {
                lanes_of(lanes)
                    .for_each(|lane| columns.result[lane] = clamp(kind, columns.result[lane]));
            }
        }
        Ok((lanes, flags))
    }

    fn write(&self, wave: &mut Wave, lanes: u64, result: &Column) {
        if let Some(target) = &self.target {
            target.scatter(wave, lanes, result);
        }
    }

    #[inline(always)]
    fn write_flags(&self, wave: &mut Wave, flags: u64) {
        if let Some(register) = self.flags {
            wave.set_mask(register, flags);
        }
        if self.flags_to_exec {
            wave.set_mask(EXEC, flags);
        }
    }
}

#[inline(never)]
pub(super) fn execute_pair(
    pair: &[Vector; 2],
    wave: &mut Wave,
    columns: &mut Columns,
) -> Result<(), Stop> {
    let [first, second] = pair;
    let exec = wave.exec();
    if wave.indexed_operands != 0 {
        return Err(not_emulated("register indexing of a packed instruction"));
    }
    if has_few_lanes(exec) && first.is_simple(wave) && second.is_simple(wave) {
        for lane in lanes_of(exec) {
            let values = [first.one_lane(wave, lane).0, second.one_lane(wave, lane).0];
            for (half, value) in pair.iter().zip(values) {
                if let Some(target) = &half.target {
                    target.write(wave, lane, value);
                }
            }
        }
        return Ok(());
    }
    first.compute(wave, columns)?;
    let first_result = columns.result;
    second.compute(wave, columns)?;
    first.write(wave, exec, &first_result);
    second.write(wave, exec, &columns.result);
    Ok(())
}

/// Flushes subnormal `f32` values if the MODE register says so, and refuses the other modes.
fn apply_float_mode(wave: &Wave, kind: Type, column: &mut Column) -> Result<(), Stop> {
    let shift = match kind {
        Type::F32 => 0,
        Type::F16 | Type::F64 => 2,
        _ => return Ok(()),
    };
    match (kind, wave.mode >> shift & 3, wave.mode >> (shift + 4) & 3) {
        (_, 0, 3) => {}
        (Type::F32, 0, 0) => {
            let subnormal = |value: &&mut u64| f32::decode(**value).is_subnormal();
            column
                .iter_mut()
                .filter(subnormal)
                .for_each(|value| *value &= 1 << 31);
        }
        (_, 0, _) => return Err(not_emulated("this mode for subnormal numbers")),
        _ => return Err(not_emulated("rounding other than to nearest")),
    }
    Ok(())
}

fn clamp(kind: Type, bits: u64) -> u64 {
    let limit = |value: f64| if value > 0.0 { value.min(1.0) } else { 0.0 };
    match kind {
        Type::F16 => Half::encode(limit(Half::decode(bits))),
        Type::F32 => f32::encode(limit(f32::decode(bits).into()) as f32),
        _ => f64::encode(limit(f64::decode(bits))),
    }
}
