//! Instructions: each class lowers LLVM's text once, and then executes without looking at it again.

mod access;
mod access_syntax;
mod control;
mod cross_lane;
mod dpp;
mod scalar;
mod scalar_load;
mod syntax;
mod vector;
mod vector_syntax;
mod waits;

use std::cell::RefCell;

pub(crate) use syntax::Refusal;

use crate::FaultKind;
use crate::bus::{Bus, Event};
use crate::error::Stop;
use crate::family::Family;
use crate::tables::Columns;
use crate::wave::Wave;
use crate::weak::Timing;
use syntax::Syntax;

/// What the same text means differently from one kernel to another.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub family: &'static Family,
    pub lanes: usize,
    /// Whether waits for loads matter.
    pub weak_memory: bool,
}

/// Where a wave goes after an instruction.
// As wide as `Stop`, so that a `Result` of the two is returned in registers.
#[derive(Clone, Copy)]
#[repr(usize)]
pub(crate) enum Flow {
    Next,
    /// To the wave's `pc`, which the instruction has set.
    Jump,
    /// To the scheduler with the bus's `event`, and then to the next instruction.
    Yield,
}

impl Flow {
    fn raise(bus: &mut Bus, event: Event) -> Self {
        bus.event = Some(event);
        Self::Yield
    }
}

// A plain tag is quicker to branch on than one hidden in a field.
#[repr(u8)]
pub(crate) enum Instruction {
    /// Hints, and waits for what the emulator has always finished.
    Nothing,
    Branch(control::Branch),
    Control(control::Control),
    Scalar(scalar::Scalar),
    ScalarLoad(scalar_load::ScalarLoad),
    Vector(vector::Vector),
    /// Two operations that both read before either writes: dual issue, packed math and swaps.
    Pair(Box<[vector::Vector; 2]>),
    CrossLane(cross_lane::CrossLane),
    Access(access::Access),
}

/// An instruction, and what a wave needs to execute it.
pub(crate) struct Lowered {
    pub instruction: Instruction,
    /// How many rows of vector registers.
    pub rows: u16,
    pub timing: Timing,
}

/// Lowers an instruction, given its text and first word.
pub(crate) fn lower(text: &str, word: u32, dialect: Dialect) -> Result<Lowered, Refusal> {
    let named = RefCell::default();
    let instruction = if let Some((first, second)) = text.split_once(" :: ") {
        let half = |text| {
            let mut syntax = Syntax::parse(text, &named);
            let half = vector_syntax::single(&mut syntax, dialect)?;
            syntax.finish().map(|()| half)
        };
        Instruction::Pair(Box::new([half(first)?, half(second)?]))
    } else if let Some(instruction) = control::without_registers(text, word, dialect) {
        instruction
    } else {
        let mut syntax = Syntax::parse(text, &named);
        let instruction = with_registers(&mut syntax, word, dialect)?;
        syntax.finish().map(|()| instruction)?
    };
    let named = named.into_inner();
    let ends = named
        .iter()
        .filter(|each| each.is_vector)
        .map(|each| each.numbers.end);
    Ok(Lowered {
        // One spare row lets any operand be read as a pair.
        rows: ends.max().unwrap_or(0) + 1,
        timing: waits::timing(text, &instruction, named, dialect.family),
        instruction,
    })
}

fn with_registers(
    syntax: &mut Syntax,
    word: u32,
    dialect: Dialect,
) -> Result<Instruction, Refusal> {
    if let Some(control) = control::with_registers(syntax, word, dialect)? {
        return Ok(Instruction::Control(control));
    }
    if let Some(cross_lane) = cross_lane::lower(syntax, word, dialect)? {
        return Ok(Instruction::CrossLane(cross_lane));
    }
    match syntax.name.split('_').collect::<Vec<_>>()[..] {
        ["s", "load", ..] => scalar_load::lower(syntax, dialect).map(Instruction::ScalarLoad),
        ["s", ..] | ["v", "s", ..] => scalar::lower(syntax, word).map(Instruction::Scalar),
        ["v", ..] => vector_syntax::lower(syntax, dialect),
        ["global" | "flat" | "scratch" | "buffer" | "ds", ..] => {
            access_syntax::lower(syntax, dialect).map(Instruction::Access)
        }
        _ => Err(syntax.unknown()),
    }
}

impl Instruction {
    /// The wave's `pc` already points at the next instruction.
    #[inline(always)]
    pub fn execute(
        &self,
        wave: &mut Wave,
        bus: &mut Bus,
        columns: &mut Columns,
    ) -> Result<Flow, Stop> {
        // Three tests are quicker than a jump table.
        match self {
            Self::Scalar(scalar) => scalar.execute(wave)?,
            Self::Vector(vector) => vector.execute(wave, columns)?,
            Self::Branch(branch) => return Ok(branch.execute(wave)),
            _ => return self.execute_other(wave, bus, columns),
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn execute_other(
        &self,
        wave: &mut Wave,
        bus: &mut Bus,
        columns: &mut Columns,
    ) -> Result<Flow, Stop> {
        match self {
            Self::Nothing | Self::Scalar(_) | Self::Vector(_) | Self::Branch(_) => {}
            Self::Control(control) => return control.execute(wave, bus),
            Self::ScalarLoad(load) => load.execute(wave, bus)?,
            Self::Pair(pair) => vector::execute_pair(pair, wave, columns)?,
            Self::CrossLane(cross_lane) => cross_lane.execute(wave)?,
            Self::Access(access) => return access.execute(wave, bus),
        }
        Ok(Flow::Next)
    }
}

#[cold]
fn not_emulated(what: &str) -> Stop {
    Box::new(FaultKind::UnknownInstruction(format!(
        "{what} is not emulated"
    )))
}
