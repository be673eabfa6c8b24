//! The instructions that one dispatch has reached, lowered and linked to their successors.
//!
//! Nothing is kept between dispatches, because a runtime may put other code at the same address.

use std::collections::HashMap;

use crate::bus::{Bus, Event};
use crate::isa::{self, Dialect, Flow, Instruction, Lowered};
use crate::llvm::{Disassembler, MAX_INSTRUCTION};
use crate::memory::{AddressSpace, little_endian};
use crate::tables::Columns;
use crate::wave::Wave;
use crate::weak::Timing;
use crate::{Fault, FaultKind};

/// An index of `Program::steps`, or `UNLINKED`.
pub(crate) type Link = usize;
pub(crate) const UNLINKED: Link = usize::MAX;
const MOST_IN_A_STEP: u32 = 8;

/// An instruction, with the hints and idle waits just before it.
struct Step {
    instruction: Instruction,
    timing: Box<Timing>,
    pc: u64,
    instruction_pc: u64,
    count: u32,
    is_double: bool,
    next_pc: u64,
    next: Link,
    /// Where it last jumped to.
    jump: Link,
}

pub(crate) struct Program<'a> {
    disassembler: &'a mut Disassembler,
    dialect: Dialect,
    steps: Vec<Step>,
    by_pc: HashMap<u64, Link>,
    /// The vector registers that those steps name.
    rows: u16,
    columns: Box<Columns>,
}

impl<'a> Program<'a> {
    pub fn new(disassembler: &'a mut Disassembler, dialect: Dialect) -> Self {
        let columns = Box::new(Columns {
            sources: [[0; 64]; 4],
            result: [0; 64],
        });
        Self {
            disassembler,
            dialect,
            steps: Vec::new(),
            by_pc: HashMap::new(),
            rows: 0,
            columns,
        }
    }

    /// Runs a wave until it needs the scheduler, or for `budget` instructions. `resume` remembers
    /// the step at the wave's `pc` from one turn to the next.
    pub fn run(
        &mut self,
        wave: &mut Wave,
        resume: &mut Link,
        bus: &mut Bus,
        budget: u32,
    ) -> Result<Option<Event>, Box<Fault>> {
        match self.dialect.weak_memory {
            true => self.run_steps::<true>(wave, resume, bus, budget),
            false => self.run_steps::<false>(wave, resume, bus, budget),
        }
    }

    fn run_steps<const CHECKS_WAITS: bool>(
        &mut self,
        wave: &mut Wave,
        resume: &mut Link,
        bus: &mut Bus,
        budget: u32,
    ) -> Result<Option<Event>, Box<Fault>> {
        wave.reserve_rows(self.rows);
        let mut at = *resume;
        if at == UNLINKED {
            at = self.find(wave, bus.space)?;
        }
        for _ in 0..budget {
            let step = &self.steps[at];
            wave.pc = step.next_pc;
            wave.counts.now.instructions += u64::from(step.count);
            wave.counts.now.doubles += u64::from(step.is_double);
            if CHECKS_WAITS && let Err(kind) = wave.counters.check(&step.timing) {
                return Err(self.fault(*kind, step.instruction_pc, bus.space));
            }
            let flow = step.instruction.execute(wave, bus, &mut self.columns);
            if CHECKS_WAITS && !step.timing.counted_by.is_empty() {
                wave.counters.issue(&step.timing, bus.take_touched_lds());
            }
            match flow {
                Ok(Flow::Next) if step.next != UNLINKED => at = step.next,
                Ok(Flow::Next) => at = self.link_next(at, wave, bus.space)?,
                Ok(Flow::Jump) if self.steps.get(step.jump).is_some_and(|to| to.pc == wave.pc) => {
                    at = step.jump
                }
                Ok(Flow::Jump) => {
                    let to = self.find(wave, bus.space)?;
                    self.steps[at].jump = to;
                    at = to;
                }
                Ok(Flow::Yield) if bus.event == Some(Event::End) => return Ok(bus.event),
                Ok(Flow::Yield) => {
                    *resume = step.next;
                    if *resume == UNLINKED {
                        *resume = self.link_next(at, wave, bus.space)?;
                    }
                    return Ok(bus.event);
                }
                Err(kind) => return Err(self.fault(*kind, step.instruction_pc, bus.space)),
            }
        }
        *resume = at;
        Ok(None)
    }

    #[cold]
    fn link_next(
        &mut self,
        from: Link,
        wave: &mut Wave,
        space: &AddressSpace,
    ) -> Result<Link, Box<Fault>> {
        let next = self.find(wave, space)?;
        self.steps[from].next = next;
        Ok(next)
    }

    /// The step at the wave's `pc`.
    #[inline(never)]
    fn find(&mut self, wave: &mut Wave, space: &AddressSpace) -> Result<Link, Box<Fault>> {
        if let Some(&at) = self.by_pc.get(&wave.pc) {
            return Ok(at);
        }
        let mut step = self.lower(wave.pc, space)?;
        while matches!(step.instruction, Instruction::Nothing) && step.count < MOST_IN_A_STEP {
            step = Step {
                pc: step.pc,
                count: step.count + 1,
                ..self.lower(step.next_pc, space)?
            };
        }
        wave.reserve_rows(self.rows);
        self.by_pc.insert(wave.pc, self.steps.len());
        self.steps.push(step);
        Ok(self.steps.len() - 1)
    }

    fn lower(&mut self, pc: u64, space: &AddressSpace) -> Result<Step, Box<Fault>> {
        self.try_lower(pc, space)
            .map_err(|kind| self.fault(kind, pc, space))
    }

    fn try_lower(&mut self, pc: u64, space: &AddressSpace) -> Result<Step, FaultKind> {
        let (len, text, word) = self.decode(pc, space)?;
        let Lowered {
            instruction,
            rows,
            timing,
        } = isa::lower(&text, word, self.dialect).map_err(FaultKind::UnknownInstruction)?;
        self.rows = self.rows.max(rows);
        Ok(Step {
            instruction,
            timing: Box::new(timing),
            pc,
            instruction_pc: pc,
            count: 1,
            is_double: text.starts_with("v_") && text.contains("_f64"),
            next_pc: pc + len as u64,
            next: UNLINKED,
            jump: UNLINKED,
        })
    }

    /// The length, text and first word of an instruction.
    fn decode(&mut self, pc: u64, space: &AddressSpace) -> Result<(usize, String, u32), FaultKind> {
        let mut code = [0; MAX_INSTRUCTION];
        let available = space
            .find(pc)
            .map_or(0, |region| region.start + region.len - pc);
        let len = available.clamp(4, MAX_INSTRUCTION as u64) as usize;
        if !pc.is_multiple_of(4) || space.read(pc, &mut code[..len]).is_err() {
            return Err(FaultKind::Memory {
                address: pc,
                write: false,
            });
        }
        let [word, second] = [0, 4].map(|at| little_endian(&code[at..at + 4]) as u32);
        if !(self.dialect.family.is_safe_to_decode)(word, second) {
            return Err(FaultKind::UnknownInstruction(format!(
                "the encoding {word:#010x} {second:#010x} is not emulated"
            )));
        }
        let decoded = self.disassembler.decode(&code[..len]);
        let (len, text) = decoded.ok_or_else(|| {
            FaultKind::UnknownInstruction(format!("{word:#010x} is not a valid encoding"))
        })?;
        Ok((len, text, word))
    }

    #[cold]
    fn fault(&mut self, kind: FaultKind, pc: u64, space: &AddressSpace) -> Box<Fault> {
        let instruction = self.decode(pc, space).ok().map(|(_, text, _)| text);
        Box::new(Fault {
            pc,
            instruction,
            function: space.function_at(pc),
            ..kind.into()
        })
    }
}
