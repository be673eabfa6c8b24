//! Vector loads, stores and atomic operations on global memory, scratch and LDS.

use super::scalar::Uniform;
use super::syntax::{Place, Refusal, Syntax};
use super::{Dialect, Flow, Stop};
use crate::bus::{Bus, Event};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE, little_endian};
use crate::processor::Family;
use crate::tables::value::Type;
use crate::tables::{self, lanes_of};
use crate::wave::Wave;
use crate::weak::Path;

/// How many bytes move, and which part of a register holds them.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub bytes: usize,
    signed: bool,
    /// For `d16` forms, the shift of the half of the register that is used.
    half: Option<u32>,
}

impl Width {
    /// Reads the end of a mnemonic, such as `_d16_hi_u8` or `_dwordx2`.
    pub fn parse(suffix: &str) -> Option<Self> {
        let (mut size, mut half) = (None, None);
        for word in suffix.split('_').skip(1) {
            match word {
                "d16" => half = Some(0),
                "hi" => half = Some(16),
                _ if size.is_some() => return None,
                "b8" | "u8" | "byte" | "ubyte" => size = Some((1, false)),
                "i8" | "sbyte" => size = Some((1, true)),
                "b16" | "u16" | "short" | "ushort" => size = Some((2, false)),
                "i16" | "sshort" => size = Some((2, true)),
                "b32" | "dword" => size = Some((4, false)),
                "b64" | "dwordx2" => size = Some((8, false)),
                "b96" | "dwordx3" => size = Some((12, false)),
                "b128" | "dwordx4" => size = Some((16, false)),
                "b256" | "dwordx8" => size = Some((32, false)),
                "b512" | "dwordx16" => size = Some((64, false)),
                _ => return None,
            }
        }
        size.map(|(bytes, signed)| Self {
            bytes,
            signed,
            half,
        })
    }

    pub fn extend(&self, word: u32) -> u32 {
        match (self.signed, self.bytes) {
            (true, 1) => word as i8 as u32,
            (true, _) => word as i16 as u32,
            _ => word,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Space {
    Global,
    /// Any of the others, by the address's aperture.
    Flat,
    Scratch,
    Lds,
}

/// One transfer of each lane. LDS instructions can have two.
#[derive(Clone, Copy)]
struct Transfer {
    row: u16,
    offset: i64,
}

#[derive(Clone, Copy)]
struct Atomic {
    update: fn(u64, u64, u64, u64) -> (u64, bool),
    bytes: usize,
    data: [u16; 2],
    result: Option<u16>,
    offset: i64,
    is_add: bool,
    /// Whether PCIe has this operation.
    crosses_link: bool,
}

enum Action {
    Load(Width, Transfer, Option<Transfer>),
    Store(Width, Transfer, Option<Transfer>),
    Atomic(Atomic),
}

pub(crate) struct Access {
    space: Space,
    action: Action,
    base: Uniform,
    /// The register that each lane adds to the base, and whether it is a pair.
    index: Option<(u16, bool)>,
    /// Whether a load misses every cache, or a store goes through them all.
    coherent: bool,
}

/// Takes the cache modifiers, and says whether they ask for system scope.
pub(super) fn is_coherent(syntax: &mut Syntax, dialect: Dialect) -> bool {
    for hint in ["slc", "dlc", "nt", "nv", "th"] {
        syntax.flag(hint);
    }
    match dialect.family {
        Family::Cdna3 => syntax.flag("sc0") & syntax.flag("sc1"),
        Family::Rdna3 => syntax.flag("glc"),
        Family::Rdna4 => syntax.text("scope") == Some("SCOPE_SYS"),
    }
}

pub(super) fn lower(syntax: &mut Syntax, dialect: Dialect) -> Result<Access, Refusal> {
    let name = syntax
        .name
        .replace("_2addr_stride64", "2st64")
        .replace("_2addr", "2");
    let (space, rest) = match name.split_once('_') {
        Some(("global", rest)) => (Space::Global, rest),
        Some(("flat", rest)) => (Space::Flat, rest),
        Some(("scratch", rest)) => (Space::Scratch, rest),
        Some((_, rest)) => (Space::Lds, rest),
        None => return Err(syntax.unknown()),
    };
    let (verb, suffix) = rest.split_at(rest.find('_').unwrap_or(0));
    let (verb, stride) = match verb.split_once('2') {
        Some((verb, "st64")) => (verb, Some(64)),
        Some((verb, _)) => (verb, Some(1)),
        None => (verb, None),
    };
    let has_base = matches!(space, Space::Global | Space::Scratch);
    let offset = syntax.number("offset")?.unwrap_or(0);
    let mut coherent = is_coherent(syntax, dialect);
    let row = |syntax: &mut Syntax| syntax.operand()?.vector();

    let (action, index);
    if let "load" | "read" | "store" | "write" = verb {
        let width = Width::parse(suffix)
            .filter(|w| w.bytes <= 16)
            .ok_or_else(|| syntax.unknown())?;
        let transfer = |syntax: &mut Syntax, name, row| {
            let steps = syntax.number(name)?.unwrap_or(0) * stride.unwrap_or(0);
            Ok::<_, Refusal>(Transfer {
                row,
                offset: offset + steps * width.bytes as i64,
            })
        };
        if let "load" | "read" = verb {
            let target = row(syntax)?;
            index = syntax.operand()?;
            let second =
                stride.map(|_| transfer(syntax, "offset1", target + width.bytes as u16 / 4));
            action = Action::Load(
                width,
                transfer(syntax, "offset0", target)?,
                second.transpose()?,
            );
        } else {
            index = syntax.operand()?;
            let first = row(syntax).and_then(|row| transfer(syntax, "offset0", row))?;
            let second =
                stride.map(|_| row(syntax).and_then(|row| transfer(syntax, "offset1", row)));
            action = Action::Store(width, first, second.transpose()?);
            // gfx11 keeps no dirty lines of host memory.
            coherent |= dialect.family == Family::Rdna3;
        }
    } else {
        let name = rest.trim_start_matches("atomic_").replace("_rtn", "");
        let operation = tables::atomic::lookup(&name).ok_or_else(|| syntax.unknown())?;
        let words = operation.sources[0].bits() as u16 / 32;
        let two_data_operands = space == Space::Lds && operation.sources.len() == 3;
        let returns =
            syntax.operands_left() > 2 + usize::from(has_base) + usize::from(two_data_operands);
        let result = returns.then(|| row(syntax)).transpose()?;
        index = syntax.operand()?;
        let first = row(syntax)?;
        let second = match operation.sources.len() {
            _ if two_data_operands => row(syntax)?,
            3 => first + words,
            _ => first,
        };
        let is_add =
            verb == "atomic" && name.starts_with("add") && !operation.sources[0].is_float();
        action = Action::Atomic(Atomic {
            update: operation.one_lane,
            bytes: 4 * usize::from(words),
            data: [first, second],
            result,
            offset,
            is_add,
            crosses_link: is_add || name.contains("swap"),
        });
    }
    let base = match space {
        Space::Global => Uniform::new(&syntax.operand()?, Type::Unsigned64)?,
        Space::Scratch => Uniform::new(&syntax.operand()?, Type::Int32)?,
        Space::Flat | Space::Lds => Uniform::default(),
    };
    let index = match index.place {
        Place::Nothing => None,
        _ => Some((index.vector()?, index.count == 2)),
    };
    Ok(Access {
        space,
        action,
        base,
        index,
        coherent,
    })
}

impl Access {
    /// A lane's address, before the instruction's offset, and the space that it is in.
    #[inline(always)]
    fn address(&self, wave: &Wave, base: u64, lane: usize) -> (Space, u64) {
        let address = base.wrapping_add(match self.index {
            Some((row, true)) => wave.lane_pair(row, lane),
            Some((row, false)) => wave.row(row)[lane].into(),
            None => 0,
        });
        let space = match (self.space, address & !0xffff_ffff) {
            (Space::Flat, SHARED_APERTURE) => Space::Lds,
            (Space::Flat, PRIVATE_APERTURE) => Space::Scratch,
            (space, _) => space,
        };
        (space, address)
    }

    /// Any read may turn out to be a poll, except one of the lane's own scratch.
    fn note_poll(&self, wave: &mut Wave, base: u64, offset: i64) {
        if let Some(lane) = lanes_of(wave.exec()).next() {
            let (space, address) = self.address(wave, base, lane);
            if space != Space::Scratch {
                wave.counts
                    .poll(wave.pc, address.wrapping_add_signed(offset));
            }
        }
    }

    #[inline(never)]
    pub fn execute(&self, wave: &mut Wave, bus: &mut Bus) -> Result<Flow, Stop> {
        let (exec, base) = (wave.exec(), self.base.read(wave));
        match self.action {
            Action::Load(width, first, second) => {
                self.note_poll(wave, base, first.offset);
                for lane in lanes_of(exec) {
                    let at = self.address(wave, base, lane);
                    self.load(wave, bus, lane, at, width, first)?;
                    if let Some(second) = second {
                        self.load(wave, bus, lane, at, width, second)?;
                    }
                }
                wave.counts.now.host_loads += u64::from(bus.take_host_bytes() != 0);
            }
            Action::Store(width, first, second) => {
                for lane in lanes_of(exec) {
                    let at = self.address(wave, base, lane);
                    self.store(wave, bus, lane, at, width, first)?;
                    if let Some(second) = second {
                        self.store(wave, bus, lane, at, width, second)?;
                    }
                }
                if let bytes @ 1.. = bus.take_host_bytes() {
                    wave.counts.stored_to_host(bytes);
                    bus.end_store(&mut wave.writer, self.coherent);
                }
            }
            Action::Atomic(ref atomic) => {
                self.note_poll(wave, base, atomic.offset);
                for lane in lanes_of(exec) {
                    atomic.execute(wave, bus, lane, self.address(wave, base, lane))?;
                }
                if bus.take_host_bytes() != 0 {
                    wave.counts.now.host_atomics += 1;
                    bus.end_store(&mut wave.writer, true);
                }
                if atomic.is_add && atomic.result.is_some() && exec != 0 {
                    return Ok(Flow::raise(bus, Event::Added));
                }
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn load(
        &self,
        wave: &mut Wave,
        bus: &mut Bus,
        lane: usize,
        (space, address): (Space, u64),
        width: Width,
        Transfer { row, offset }: Transfer,
    ) -> Result<(), Stop> {
        let address = address.wrapping_add_signed(offset);
        let mut words = [[0; 4]; 4];
        let bytes = &mut words.as_flattened_mut()[..width.bytes];
        match space {
            Space::Scratch => {
                bytes.copy_from_slice(wave.scratch.bytes(lane, address as u32, width.bytes)?)
            }
            Space::Lds => bytes.copy_from_slice(bus.lds(address as u32, width.bytes)?),
            _ => bus.load(
                address,
                bytes,
                if self.coherent {
                    Path::Coherent
                } else {
                    Path::VectorCache
                },
            )?,
        }
        let first = width.extend(u32::from_le_bytes(words[0]));
        let register = &mut wave.row_mut(row)[lane];
        *register = match width.half {
            Some(shift) => *register & !(0xffff << shift) | (first & 0xffff) << shift,
            None => first,
        };
        for (row, word) in (row..).zip(words).take(width.bytes / 4).skip(1) {
            wave.row_mut(row)[lane] = u32::from_le_bytes(word);
        }
        Ok(())
    }

    #[inline(always)]
    fn store(
        &self,
        wave: &mut Wave,
        bus: &mut Bus,
        lane: usize,
        (space, address): (Space, u64),
        width: Width,
        Transfer { row, offset }: Transfer,
    ) -> Result<(), Stop> {
        let address = address.wrapping_add_signed(offset);
        let mut words = [[0; 4]; 4];
        for (row, word) in (row..).zip(&mut words).take(width.bytes.div_ceil(4)) {
            *word = (wave.row(row)[lane] >> width.half.unwrap_or(0)).to_le_bytes();
        }
        let bytes = &words.as_flattened()[..width.bytes];
        match space {
            Space::Scratch => wave
                .scratch
                .bytes(lane, address as u32, width.bytes)?
                .copy_from_slice(bytes),
            Space::Lds => bus.lds(address as u32, width.bytes)?.copy_from_slice(bytes),
            _ => bus.store(address, bytes, &wave.writer, self.coherent)?,
        }
        Ok(())
    }
}

impl Atomic {
    fn execute(
        &self,
        wave: &mut Wave,
        bus: &mut Bus,
        lane: usize,
        (space, address): (Space, u64),
    ) -> Result<(), Stop> {
        let address = address.wrapping_add_signed(self.offset);
        if !address.is_multiple_of(self.bytes as u64) {
            return Err(Box::new(crate::FaultKind::MisalignedAtomic(address)));
        }
        let [a, b] = self.data.map(|row| wave.lane_pair(row, lane));
        let update = |old| (self.update)(old, a, b, 0).0;
        let in_place = |bytes: &mut [u8]| {
            let old = little_endian(bytes);
            bytes.copy_from_slice(&update(old).to_le_bytes()[..self.bytes]);
            old
        };
        let old = match space {
            Space::Scratch => in_place(wave.scratch.bytes(lane, address as u32, self.bytes)?),
            Space::Lds => in_place(bus.lds(address as u32, self.bytes)?),
            _ => bus.update(address, self.bytes, self.crosses_link, update)?,
        };
        if let Some(row) = self.result {
            wave.row_mut(row)[lane] = old as u32;
            if self.bytes == 8 {
                wave.row_mut(row + 1)[lane] = (old >> 32) as u32;
            }
        }
        Ok(())
    }
}
