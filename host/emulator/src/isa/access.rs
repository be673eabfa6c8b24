//! Executes vector loads, stores and atomic operations on global memory, scratch and LDS.

use super::scalar::Uniform;
use super::{Flow, Stop};
use crate::FaultKind;
use crate::bus::{Bus, Event, StorePolicy};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE, little_endian};
use crate::tables::lanes_of;
use crate::wave::{FLAT_SCRATCH, Wave};
use crate::weak::{Path, Route};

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
pub(super) enum Space {
    Global,
    /// Any of the others, by the address's aperture.
    Flat,
    Scratch,
    Lds,
}

/// One transfer of each lane. LDS instructions can have two.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub row: u16,
    pub offset: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Atomic {
    pub update: fn(u64, u64, u64, u64) -> (u64, bool),
    pub bytes: usize,
    pub data: [u16; 2],
    pub result: Option<u16>,
    pub offset: i64,
    pub is_add: bool,
    /// With or without a comparison.
    pub is_swap: bool,
    /// Whether PCIe has this operation.
    pub crosses_link: bool,
}

pub(super) enum Action {
    Load(Width, Path, Transfer, Option<Transfer>),
    Store(Width, StorePolicy, Transfer, Option<Transfer>),
    Atomic(Atomic),
}

/// The part of the address that all lanes share.
pub(super) enum Base {
    Plain(Uniform),
    /// An offset in the scratch that FLAT_SCRATCH points at.
    FlatScratch(Uniform),
    /// An offset in the scratch that four scalar registers describe.
    Buffer {
        resource: u8,
        offset: Uniform,
    },
}

pub(crate) struct Access {
    pub(super) space: Space,
    pub(super) action: Action,
    pub(super) base: Base,
    /// The register that each lane adds to the base, and whether it is a pair.
    pub(super) index: Option<(u16, bool)>,
}

#[inline(always)]
fn check_flat_scratch(wave: &Wave) -> Result<(), Stop> {
    if wave.pair(FLAT_SCRATCH) == wave.scratch.address() {
        Ok(())
    } else {
        Err(Box::new(FaultKind::ScratchNotSetUp))
    }
}

impl Base {
    #[inline(always)]
    fn read(&self, wave: &Wave) -> Result<u64, Stop> {
        match *self {
            Self::Plain(base) => Ok(base.read(wave)),
            Self::FlatScratch(offset) => check_flat_scratch(wave).map(|()| offset.read(wave)),
            Self::Buffer { resource, offset } => {
                let resource = [0, 1, 2, 3].map(|word| wave.scalar(resource + word));
                wave.scratch
                    .buffer_start(resource, offset.read(wave) as u32)
            }
        }
    }
}

impl Access {
    /// Whether it fills registers.
    pub fn returns(&self) -> bool {
        match self.action {
            Action::Load(..) => true,
            Action::Store(..) => false,
            Action::Atomic(atomic) => atomic.result.is_some(),
        }
    }

    /// A lane's address, before the instruction's offset, and the space that it is in.
    #[inline(always)]
    fn address(&self, wave: &Wave, base: u64, lane: usize) -> Result<(Space, u64), Stop> {
        let address = base.wrapping_add(match self.index {
            Some((row, true)) => wave.lane_pair(row, lane),
            Some((row, false)) => wave.row(row)[lane].into(),
            None => 0,
        });
        let space = match (self.space, address & !0xffff_ffff) {
            (Space::Flat, SHARED_APERTURE) => Space::Lds,
            (Space::Flat, PRIVATE_APERTURE) => check_flat_scratch(wave).map(|()| Space::Scratch)?,
            (space, _) => space,
        };
        Ok((space, address))
    }

    /// Any read may turn out to be a poll, except one of the lane's own scratch.
    fn note_poll(&self, wave: &mut Wave, base: u64, offset: i64) {
        if let Some(lane) = lanes_of(wave.exec()).next()
            && let Ok((space, address)) = self.address(wave, base, lane)
            && space != Space::Scratch
        {
            let address = address.wrapping_add_signed(offset);
            wave.counts.poll(wave.pc, address);
            wave.claims.note_read(address);
        }
    }

    #[inline(never)]
    pub fn execute(&self, wave: &mut Wave, bus: &mut Bus) -> Result<Flow, Stop> {
        let mut current = None;
        self.execute_lanes(wave, bus, &mut current)
            .inspect_err(|_| wave.failed_lane = current)
    }

    #[inline(always)]
    fn execute_lanes(
        &self,
        wave: &mut Wave,
        bus: &mut Bus,
        current: &mut Option<usize>,
    ) -> Result<Flow, Stop> {
        let exec = wave.exec();
        if exec == 0 {
            return Ok(Flow::Next);
        }
        let base = self.base.read(wave)?;
        let lanes = lanes_of(exec).inspect(|&lane| *current = Some(lane));
        match self.action {
            Action::Load(width, path, first, second) => {
                self.note_poll(wave, base, first.offset);
                for lane in lanes {
                    let at = self.address(wave, base, lane)?;
                    Self::load(wave, bus, lane, at, width, path, first)?;
                    if let Some(second) = second {
                        Self::load(wave, bus, lane, at, width, path, second)?;
                    }
                }
                wave.counts.now.host_loads += u64::from(bus.take_host_bytes() != 0);
            }
            Action::Store(width, policy, first, second) => {
                for lane in lanes {
                    let at = self.address(wave, base, lane)?;
                    Self::store(wave, bus, lane, at, width, policy, first)?;
                    if let Some(second) = second {
                        Self::store(wave, bus, lane, at, width, policy, second)?;
                    }
                }
                if let bytes @ 1.. = bus.take_host_bytes() {
                    wave.counts.stored_to_host(bytes);
                    bus.end_store(&mut wave.writer, policy.to_host);
                }
            }
            Action::Atomic(ref atomic) => {
                if wave.is_stuck && atomic.is_swap {
                    return Err(Box::new(FaultKind::Deadlock));
                }
                self.note_poll(wave, base, atomic.offset);
                for lane in lanes {
                    atomic.execute(wave, bus, lane, self.address(wave, base, lane)?)?;
                }
                wave.vain_swaps += u64::from(atomic.is_swap && atomic.result.is_some());
                if bus.take_host_bytes() != 0 {
                    wave.counts.now.host_atomics += 1;
                    bus.end_store(&mut wave.writer, Route::Through);
                }
                if atomic.is_add && atomic.result.is_some() {
                    return Ok(Flow::raise(bus, Event::Added));
                } else if bus.has_unwaited_stores() {
                    return Ok(Flow::raise(bus, Event::Overtook));
                }
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn load(
        wave: &mut Wave,
        bus: &mut Bus,
        lane: usize,
        (space, address): (Space, u64),
        width: Width,
        path: Path,
        Transfer { row, offset }: Transfer,
    ) -> Result<(), Stop> {
        let address = address.wrapping_add_signed(offset);
        let mut words = [[0; 4]; 4];
        let bytes = &mut words.as_flattened_mut()[..width.bytes];
        match space {
            Space::Scratch => {
                bytes.copy_from_slice(wave.scratch.bytes(lane, address as u32, width.bytes)?)
            }
            Space::Lds => bus.load_from_lds(&mut wave.lds_stores, address as u32, bytes)?,
            _ => bus.load(address, bytes, path)?,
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
        wave: &mut Wave,
        bus: &mut Bus,
        lane: usize,
        (space, address): (Space, u64),
        width: Width,
        policy: StorePolicy,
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
            Space::Lds => bus.store_to_lds(&mut wave.lds_stores, address as u32, bytes)?,
            _ => bus.store(address, bytes, &wave.writer, policy)?,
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
            return Err(Box::new(FaultKind::MisalignedAtomic(address)));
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
            Space::Lds => in_place(bus.lds(&mut wave.lds_stores, address as u32, self.bytes)?),
            _ => bus.update(address, self.bytes, self.crosses_link, update)?,
        };
        let new = update(old) & (u64::MAX >> (64 - 8 * self.bytes));
        if new != old {
            wave.claims.add(lane, address, new);
            bus.note_change();
        }
        if let Some(row) = self.result {
            wave.row_mut(row)[lane] = old as u32;
            if self.bytes == 8 {
                wave.row_mut(row + 1)[lane] = (old >> 32) as u32;
            }
        }
        Ok(())
    }
}
