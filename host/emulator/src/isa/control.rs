//! Branches, waits, cache control, barriers, messages and hardware registers.

use super::scalar::Uniform;
use super::syntax::{Refusal, Syntax};
use super::waits::Wait;
use super::{Dialect, Flow, Instruction, Stop};
use crate::FaultKind;
use crate::bus::{Bus, Event};
use crate::family::ScratchSetup;
use crate::tables::value::Type;
use crate::wave::{FLAT_SCRATCH, SCC, VCC, Wave};
use crate::weak::{Caches, Counter, Scope};

#[derive(Clone, Copy)]
pub(crate) enum Condition {
    Always,
    Scc,
    AnyVcc,
    AnyExec,
}

#[derive(Clone, Copy)]
pub(crate) enum Clock {
    /// 100 MHz, by the host's clock.
    Real,
    /// Instructions executed, from this bit up.
    Shader(u8),
}

/// A field of the MODE register.
#[derive(Clone, Copy)]
pub(crate) struct ModeField {
    shift: u32,
    mask: u32,
}

pub(crate) struct Branch {
    condition: Condition,
    when: bool,
    offset: i64,
}

pub(crate) struct Control(Action);

enum Action {
    /// Saves the return address, and jumps if there is a destination.
    Call {
        link: Option<u8>,
        to: Option<Uniform>,
    },
    Yield(Event),
    Trap(u32),
    Halt,
    /// There is one queue, with doorbell 0.
    ReadDoorbell(u8),
    Wait(Wait),
    WriteBack(Scope),
    Invalidate(Caches),
    ReadClock {
        clock: Clock,
        target: u8,
        wide: bool,
    },
    ReadMode(ModeField, u8),
    WriteMode(ModeField, Uniform),
    SetMode(ModeField, u32),
    /// Sets one word of FLAT_SCRATCH, where that is a hardware register.
    WriteFlatScratch(u8, Uniform),
    /// `s_set_gpr_idx_on` and `_off`: an index, and a bit for each operand that it applies to.
    IndexRegisters(Uniform, u8),
}

const DEBUG_TRAP: u32 = 3;
const HW_REG_MODE: u32 = 1;
const HW_REG_FLAT_SCR_LO: u32 = 20;
const HW_REG_FLAT_SCR_HI: u32 = 21;
const HW_REG_SHADER_CYCLES: u32 = 29;
const HW_REG_SHADER_CYCLES_HI: u32 = 30;

/// Lowers the instructions that name no register.
pub(super) fn without_registers(text: &str, word: u32, dialect: Dialect) -> Option<Instruction> {
    let (name, rest) = text.split_once(' ').unwrap_or((text, ""));
    let immediate = word & 0xffff;
    let offset = 4 * i64::from(word as i16);
    let branch = |condition, when| {
        Some(Instruction::Branch(Branch {
            condition,
            when,
            offset,
        }))
    };
    let barrier = |signal, wait| Action::Yield(Event::Barrier { signal, wait });
    let scope = dialect.family.scope_of(&Vec::from_iter(rest.split(' ')));
    let action = match name {
        "s_endpgm" => Action::Yield(Event::End),
        "s_sleep" => Action::Yield(Event::Sleep(immediate as u8 & 0x7f)),
        "s_trap" if immediate != DEBUG_TRAP => Action::Trap(immediate),
        "s_sendmsg" if rest == "sendmsg(MSG_INTERRUPT)" => Action::Yield(Event::Interrupt),
        "s_sethalt" if immediate & 1 != 0 => Action::Halt,
        "s_barrier" => barrier(true, true),
        "s_barrier_signal" if rest == "-1" => barrier(true, false),
        "s_barrier_wait" if immediate == 0xffff => barrier(false, true),

        "s_branch" => return branch(Condition::Always, true),
        "s_cbranch_scc0" => return branch(Condition::Scc, false),
        "s_cbranch_scc1" => return branch(Condition::Scc, true),
        "s_cbranch_vccz" => return branch(Condition::AnyVcc, false),
        "s_cbranch_vccnz" => return branch(Condition::AnyVcc, true),
        "s_cbranch_execz" => return branch(Condition::AnyExec, false),
        "s_cbranch_execnz" => return branch(Condition::AnyExec, true),

        _ if name.starts_with("s_wait") => match Wait::parse(name, rest, immediate, dialect.family)
        {
            wait if wait.for_stores || dialect.weak_memory => Action::Wait(wait),
            _ => return Some(Instruction::Nothing),
        },
        // Where the instruction cannot name a scope, it has the widest.
        "buffer_wbl2" if !dialect.family.has_split_l2 => Action::WriteBack(Scope::System),
        "buffer_wbl2" | "global_wb" => Action::WriteBack(scope),
        "buffer_inv" | "global_inv" => Action::Invalidate(Caches::up_to(scope)),
        "buffer_gl0_inv" => Action::Invalidate(Caches::NEAR),
        "buffer_gl1_inv" => Action::Invalidate(Caches::FAR.and(Caches::OUTER)),
        "buffer_wbinvl1" | "buffer_wbinvl1_vol" => Action::Invalidate(Caches::up_to(Scope::Device)),
        "buffer_invl2" => Action::Invalidate(Caches::OUTER),
        "s_dcache_inv" | "s_dcache_inv_vol" => Action::Invalidate(Caches::SCALAR),

        "s_round_mode" => Action::SetMode(
            ModeField {
                shift: 0,
                mask: 0x0f,
            },
            immediate,
        ),
        "s_denorm_mode" => Action::SetMode(
            ModeField {
                shift: 4,
                mask: 0xf0,
            },
            immediate,
        ),
        "s_set_gpr_idx_off" => Action::IndexRegisters(Uniform::default(), 0),

        "s_sendmsg" if rest == "sendmsg(MSG_DEALLOC_VGPRS)" => return Some(Instruction::Nothing),
        "s_nop"
        | "v_nop"
        | "s_trap"
        | "s_clause"
        | "s_delay_alu"
        | "s_setprio"
        | "s_wakeup"
        | "s_icache_inv"
        | "s_inst_prefetch"
        | "s_set_inst_prefetch_distance" => return Some(Instruction::Nothing),
        _ if name.starts_with("s_prefetch") => return Some(Instruction::Nothing),
        _ => return None,
    };
    Some(Instruction::Control(Control(action)))
}

pub(super) fn with_registers(
    syntax: &mut Syntax,
    word: u32,
    dialect: Dialect,
) -> Result<Option<Control>, Refusal> {
    const GET_DOORBELL: u32 = 0x80;
    const GET_REALTIME: u32 = 0x83;
    let hardware_register = word & 63;
    let (shift, width) = (word >> 6 & 31, (word >> 11 & 31) + 1);
    let field = ModeField {
        shift,
        mask: u32::MAX >> (32 - width) << shift,
    };
    let target = |syntax: &mut Syntax| syntax.operand()?.scalar_target();
    let source = |syntax: &mut Syntax, kind| Uniform::new(&syntax.operand()?, kind);
    let action = match syntax.name.clone().as_str() {
        "s_getpc_b64" => Action::Call {
            link: Some(target(syntax)?),
            to: None,
        },
        "s_setpc_b64" => Action::Call {
            link: None,
            to: Some(source(syntax, Type::Unsigned64)?),
        },
        "s_swappc_b64" => Action::Call {
            link: Some(target(syntax)?),
            to: Some(source(syntax, Type::Unsigned64)?),
        },
        "s_memtime" => Action::ReadClock {
            clock: Clock::Shader(0),
            target: target(syntax)?,
            wide: true,
        },
        "s_memrealtime" => Action::ReadClock {
            clock: Clock::Real,
            target: target(syntax)?,
            wide: true,
        },
        name @ ("s_sendmsg_rtn_b32" | "s_sendmsg_rtn_b64") if word & 0xff == GET_REALTIME => {
            let target = target(syntax)?;
            syntax.skip_operand();
            Action::ReadClock {
                clock: Clock::Real,
                target,
                wide: name.ends_with("64"),
            }
        }
        "s_sendmsg_rtn_b32" if word & 0xff == GET_DOORBELL => {
            let target = target(syntax)?;
            syntax.skip_operand();
            Action::ReadDoorbell(target)
        }
        "s_getreg_b32" => {
            let target = target(syntax)?;
            syntax.skip_operand();
            match hardware_register {
                HW_REG_MODE => Action::ReadMode(field, target),
                HW_REG_SHADER_CYCLES if dialect.family.cycle_registers >= 1 => Action::ReadClock {
                    clock: Clock::Shader(0),
                    target,
                    wide: false,
                },
                HW_REG_SHADER_CYCLES_HI if dialect.family.cycle_registers >= 2 => {
                    Action::ReadClock {
                        clock: Clock::Shader(32),
                        target,
                        wide: false,
                    }
                }
                other => return Err(format!("hardware register {other} is not emulated")),
            }
        }
        "s_setreg_b32" | "s_setreg_imm32_b32" if hardware_register == HW_REG_MODE => {
            syntax.skip_operand();
            Action::WriteMode(field, source(syntax, Type::Int32)?)
        }
        "s_setreg_b32"
            if matches!(hardware_register, HW_REG_FLAT_SCR_LO | HW_REG_FLAT_SCR_HI)
                && field.mask == u32::MAX
                && dialect.family.scratch_setup == ScratchSetup::Kernel =>
        {
            syntax.skip_operand();
            let register = FLAT_SCRATCH + u8::from(hardware_register == HW_REG_FLAT_SCR_HI);
            Action::WriteFlatScratch(register, source(syntax, Type::Int32)?)
        }
        "s_set_gpr_idx_on" => {
            let index = source(syntax, Type::Int32)?;
            syntax.skip_operand();
            Action::IndexRegisters(index, (word >> 8) as u8 & 15)
        }
        _ => return Ok(None),
    };
    Ok(Some(Control(action)))
}

impl ModeField {
    fn write(self, wave: &mut Wave, value: u32) {
        wave.mode = wave.mode & !self.mask | value << self.shift & self.mask;
    }
}

impl Branch {
    #[inline(always)]
    pub fn execute(&self, wave: &mut Wave) -> Flow {
        let holds = match self.condition {
            Condition::Always => true,
            Condition::Scc => wave.scalar(SCC) != 0,
            Condition::AnyVcc => wave.mask(VCC) != 0,
            Condition::AnyExec => wave.exec() != 0,
        };
        if holds != self.when {
            return Flow::Next;
        }
        wave.pc = wave.pc.wrapping_add_signed(self.offset);
        Flow::Jump
    }
}

impl Control {
    #[inline(never)]
    pub fn execute(&self, wave: &mut Wave, bus: &mut Bus) -> Result<Flow, Stop> {
        match self.0 {
            Action::Call { link, to } => {
                let destination = to.map(|to| to.read(wave));
                if let Some(link) = link {
                    wave.set_scalar(link, wave.pc, true);
                }
                if let Some(destination) = destination {
                    match link {
                        Some(_) => wave.calls.enter(wave.pc),
                        None => wave.calls.jump(destination),
                    }
                    wave.pc = destination;
                    return Ok(Flow::Jump);
                }
            }
            Action::Yield(event) => return Ok(Flow::raise(bus, event)),
            Action::Trap(id) => return Err(Box::new(FaultKind::Trap(id))),
            Action::Halt => return Err(Box::new(FaultKind::Halted)),
            Action::ReadDoorbell(target) => wave.set_scalar(target, 0, false),
            Action::Wait(Wait { limits, for_stores }) => {
                wave.counters.wait(limits);
                if limits.drains(Counter::Lds) {
                    bus.deliver_to_lds(&mut wave.lds_stores);
                }
                if for_stores && bus.must_wait_for_stores(&mut wave.writer) {
                    return Ok(Flow::raise(bus, Event::WaitForStores));
                }
            }
            Action::WriteBack(scope) => {
                wave.counts.now.write_backs += 1;
                bus.write_back(&mut wave.writer, scope);
            }
            Action::Invalidate(caches) => {
                wave.counts.now.invalidates += 1;
                bus.invalidate(caches, &mut wave.invalidated);
            }
            Action::ReadClock {
                clock,
                target,
                wide,
            } => {
                let time = match clock {
                    Clock::Real => bus.real_time(),
                    Clock::Shader(shift) => wave.counts.executed() >> shift,
                };
                wave.set_scalar(target, time, wide);
            }
            Action::ReadMode(field, target) => {
                wave.set_scalar(
                    target,
                    ((wave.mode & field.mask) >> field.shift).into(),
                    false,
                );
            }
            Action::WriteMode(field, value) => field.write(wave, value.read(wave) as u32),
            Action::SetMode(field, value) => field.write(wave, value),
            Action::WriteFlatScratch(register, value) => {
                wave.set_scalar(register, value.read(wave), false)
            }
            Action::IndexRegisters(index, operands) => {
                wave.index = index.read(wave) as u8;
                wave.indexed_operands = operands;
            }
        }
        Ok(Flow::Next)
    }
}
