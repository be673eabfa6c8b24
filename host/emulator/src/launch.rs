//! Reads the kernel descriptor, checks a dispatch, and gives each wave its first registers.

use std::ops::Range;

use crate::family::ScratchSetup;
use crate::isa::Dialect;
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE, little_endian};
use crate::scratch::{self, MAX_WAVE_SCRATCH, QUEUE_SCRATCH};
use crate::wave::{EXEC, FLAT_SCRATCH, TTMP, Wave};
use crate::{Dispatch, FaultKind, Gpu};

const MAX_GROUP: u32 = 1024;
/// The packet and then the queue, when the caller has neither.
const STAND_IN_LEN: usize = 64 + 256;
const QUEUE_APERTURES: usize = 64;

pub(crate) struct Descriptor(pub [u8; 64]);

impl Descriptor {
    fn field(&self, at: usize, len: usize) -> u64 {
        little_endian(&self.0[at..at + len])
    }

    /// A bit field of `COMPUTE_PGM_RSRC2`.
    fn resource(&self, shift: u32, width: u32) -> u32 {
        self.field(52, 4) as u32 >> shift & ((1 << width) - 1)
    }

    fn has_property(&self, bit: u32) -> bool {
        self.field(56, 2) >> bit & 1 != 0
    }

    pub fn is_wave32(&self) -> bool {
        self.has_property(10)
    }
}

/// A dispatch that has been checked against its kernel.
pub(crate) struct Launch<'a> {
    gpu: &'a Gpu,
    dispatch: Dispatch,
    descriptor: Descriptor,
    user_registers: Vec<u32>,
    stand_in: Option<u64>,
    pub dialect: Dialect,
}

impl<'a> Launch<'a> {
    pub fn new(gpu: &'a Gpu, dispatch: &Dispatch) -> Result<Self, FaultKind> {
        let bad = |why: String| Err(FaultKind::BadDispatch(why));
        let mut descriptor = Descriptor([0; 64]);
        if gpu.read(dispatch.kernel, &mut descriptor.0).is_err() {
            return bad(format!(
                "the kernel descriptor at {:#x} is not mapped",
                dispatch.kernel
            ));
        }
        let mut dispatch = dispatch.clone();
        dispatch.group_size = dispatch.group_size.max(descriptor.field(0, 4) as u32);
        dispatch.private_size = dispatch.private_size.max(descriptor.field(4, 4) as u32);
        let lanes = if descriptor.is_wave32() && gpu.family.has_wave32 {
            32
        } else {
            64
        };

        let items: u64 = dispatch.group.map(u64::from).iter().product();
        let max_lds = gpu.processor.max_lds;
        let max_scratch = MAX_WAVE_SCRATCH / lanes as u32;
        if !(1..=MAX_GROUP.into()).contains(&items) {
            return bad(format!(
                "a workgroup of {items} work-items; it must have 1 to {MAX_GROUP}"
            ));
        } else if dispatch.group_size > max_lds {
            return bad(format!(
                "{} bytes of LDS; the limit is {max_lds}",
                dispatch.group_size
            ));
        } else if dispatch.private_size > max_scratch {
            return bad(format!(
                "{} bytes of scratch per lane; the limit is {max_scratch}",
                dispatch.private_size
            ));
        }

        let dialect = Dialect {
            family: gpu.family,
            lanes,
            weak_memory: gpu.config.weak_memory,
        };
        let mut launch = Self {
            gpu,
            dispatch,
            descriptor,
            user_registers: Vec::new(),
            stand_in: None,
            dialect,
        };
        launch
            .make_stand_ins()
            .and_then(|()| launch.fill_user_registers())
            .map_err(|error| FaultKind::BadDispatch(error.to_string()))?;
        Ok(launch)
    }

    fn make_stand_ins(&mut self) -> Result<(), crate::Error> {
        if self.dispatch.packet.is_some() && self.dispatch.queue.is_some() {
            return Ok(());
        }
        let mut bytes = [0; STAND_IN_LEN];
        bytes[..64].copy_from_slice(&self.dispatch.to_packet());
        let apertures = SHARED_APERTURE >> 32 | PRIVATE_APERTURE;
        bytes[64 + QUEUE_APERTURES..][..8].copy_from_slice(&apertures.to_le_bytes());
        let address = *self.stand_in.insert(self.gpu.allocate(STAND_IN_LEN)?);
        self.dispatch.packet.get_or_insert(address);
        self.dispatch.queue.get_or_insert(address + 64);
        self.gpu.write(address, &bytes)
    }

    fn fill_user_registers(&mut self) -> Result<(), crate::Error> {
        let dispatch = &self.dispatch;
        let pair = |value: u64| [value as u32, (value >> 32) as u32];
        // In the order of the descriptor's property bits.
        let offered: [&[u32]; 7] = [
            &scratch::buffer_resource(self.dialect.lanes),
            &pair(dispatch.packet.unwrap_or(0)),
            &pair(dispatch.queue.unwrap_or(0)),
            &pair(dispatch.kernarg),
            &pair(dispatch.id),
            &pair(QUEUE_SCRATCH),
            &[dispatch.private_size],
        ];
        for (bit, registers) in (0..).zip(offered) {
            if self.descriptor.has_property(bit) {
                self.user_registers.extend(registers);
            }
        }
        for at in self.preloaded_words() {
            let mut word = [0; 4];
            self.gpu
                .read(dispatch.kernarg.wrapping_add(4 * at), &mut word)?;
            self.user_registers.push(u32::from_le_bytes(word));
        }
        Ok(())
    }

    fn entry(&self) -> u64 {
        // Code for firmware that cannot preload arguments comes first. It may be a trap.
        let skipped = if self.preloaded_words().is_empty() {
            0
        } else {
            256
        };
        self.dispatch
            .kernel
            .wrapping_add(self.descriptor.field(16, 8))
            .wrapping_add(skipped)
    }

    /// The words of the kernel arguments that waves find in their registers.
    fn preloaded_words(&self) -> Range<u64> {
        let preload = if self.dialect.family.preloads_arguments {
            self.descriptor.field(58, 2)
        } else {
            0
        };
        preload >> 7..(preload >> 7) + (preload & 31)
    }

    /// Whether a workgroup's waves may run on two compute units, which is `WGP_MODE`.
    pub fn spreads_groups(&self) -> bool {
        self.dialect.family.has_unit_pairs && self.descriptor.field(48, 4) >> 29 & 1 != 0
    }

    pub fn lds_size(&self) -> usize {
        // Compilers widen a load up to the alignment of its variable.
        (self.dispatch.group_size as usize).next_multiple_of(16)
    }

    pub fn scratch_size(&self) -> u32 {
        self.dispatch.private_size
    }

    /// The kernel arguments and the packet.
    pub fn data(&self) -> [Range<u64>; 2] {
        let (kernarg, packet) = (self.dispatch.kernarg, self.dispatch.packet.unwrap_or(0));
        [
            kernarg..kernarg.saturating_add(self.descriptor.field(8, 4)),
            packet..packet.saturating_add(64),
        ]
    }

    /// The ids of the workgroups, in the order in which they start.
    pub fn groups(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        let counts = [0, 1, 2]
            .map(|axis| self.dispatch.grid[axis].div_ceil(self.dispatch.group[axis].into()));
        let [width, height, depth] = if counts.contains(&0) { [0; 3] } else { counts };
        (0..depth)
            .flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
    }

    /// The last workgroup along an axis may be smaller than the others.
    fn group_shape(&self, group: [u32; 3]) -> [u32; 3] {
        [0, 1, 2].map(|axis| {
            let full = u32::from(self.dispatch.group[axis]);
            full.min(self.dispatch.grid[axis] - group[axis] * full)
        })
    }

    pub fn waves_in(&self, group: [u32; 3]) -> u32 {
        self.group_shape(group)
            .iter()
            .product::<u32>()
            .div_ceil(self.dialect.lanes as u32)
    }

    /// The id in its workgroup of the work-item in this lane of this wave.
    pub fn item_id(&self, group: [u32; 3], number: u32, lane: usize) -> [u32; 3] {
        let [width, height, _] = self.group_shape(group);
        let item = number * self.dialect.lanes as u32 + lane as u32;
        [item % width, item / width % height, item / width / height]
    }

    pub fn start(&self, wave: &mut Wave, group: [u32; 3], number: u32) {
        wave.pc = self.entry();
        wave.mode = self.descriptor.field(48, 4) as u32 >> 12 & 0xff;
        for (register, &value) in (0..).zip(&self.user_registers) {
            wave.set_scalar(register, value.into(), false);
        }
        self.set_system_registers(wave, group, number);
        self.set_lanes(wave, group, number);
    }

    /// The scalar registers that differ from wave to wave.
    fn set_system_registers(&self, wave: &mut Wave, group: [u32; 3], number: u32) {
        let family = self.dialect.family;
        let wanted = |bit| self.descriptor.resource(bit, 1) != 0;
        let waves = self.waves_in(group);
        let group_info = u32::from(number == 0) << 31 | number << 20 | number << 6 | waves;
        let sets_up_scratch = family.scratch_setup == ScratchSetup::Kernel;
        let offered = [
            (wanted(7), group[0]),
            (wanted(8), group[1]),
            (wanted(9), group[2]),
            (wanted(10), group_info),
            (wanted(0) && sets_up_scratch, wave.scratch.wave_offset()),
        ];
        let enabled = offered.into_iter().filter(|&(enabled, _)| enabled);
        for (register, (_, value)) in (self.descriptor.resource(1, 5) as u8..).zip(enabled) {
            wave.set_scalar(register, value.into(), false);
        }
        if !sets_up_scratch {
            wave.set_scalar(FLAT_SCRATCH, wave.scratch.address(), true);
        }
        if family.group_id_in_trap_registers {
            wave.set_scalar(TTMP + 7, (group[2] << 16 | group[1] & 0xffff).into(), false);
            wave.set_scalar(TTMP + 8, (number << 25).into(), false);
            wave.set_scalar(TTMP + 9, group[0].into(), false);
        }
    }

    /// Activates a lane for each of the wave's work-items, and gives it the ids that the kernel wants.
    fn set_lanes(&self, wave: &mut Wave, group: [u32; 3], number: u32) {
        let [width, height, depth] = self.group_shape(group);
        let first = number * wave.lanes as u32;
        let active = (width * height * depth - first).min(wave.lanes as u32);
        wave.set_scalar(EXEC, u64::MAX >> (64 - active), true);
        let axes = self.descriptor.resource(11, 2).min(2) as usize + 1;
        let [mut x, mut y, mut z] = self.item_id(group, number, 0);
        wave.reserve_rows(3);
        for lane in 0..active as usize {
            if self.dialect.family.packs_item_ids {
                wave.row_mut(0)[lane] = (z << 20 | y << 10 | x) & ((1 << (10 * axes)) - 1);
            } else {
                for (row, id) in (0..).zip([x, y, z]).take(axes) {
                    wave.row_mut(row)[lane] = id;
                }
            }
            x += 1;
            if x == width {
                (x, y, z) = if y + 1 == height {
                    (0, 0, z + 1)
                } else {
                    (0, y + 1, z)
                };
            }
        }
    }
}

impl Drop for Launch<'_> {
    fn drop(&mut self) {
        if let Some(address) = self.stand_in {
            let _ = self.gpu.unmap(address);
        }
    }
}
