//! One wave's registers, and what else belongs to it alone.

use crate::calls::Calls;
use crate::counts::Counter;
use crate::deadlock::Claims;
use crate::memory::GARBAGE;
use crate::scratch::Scratch;
use crate::weak::{Caches, Counters, LdsStores, Writer};

// The special registers follow the 106 general ones.
pub(crate) const VCC: u8 = 106;
pub(crate) const TTMP: u8 = 108;
pub(crate) const M0: u8 = 124;
pub(crate) const EXEC: u8 = 126;
pub(crate) const SCC: u8 = 128;
/// Takes what is written to `null`.
pub(crate) const DISCARD: u8 = 130;
/// The address of the wave's scratch, for flat and scratch instructions.
pub(crate) const FLAT_SCRATCH: u8 = 132;
/// The emulator's seed, for the approximate instructions. No instruction can name it.
pub(crate) const SEED: u8 = 134;

/// The row of `a0`.
pub(crate) const FIRST_ACCUMULATOR: u16 = 256;

const GARBAGE_WORD: u32 = u32::from_ne_bytes([GARBAGE; 4]);

/// One vector register.
type Row = [u32; 64];

pub(crate) struct Wave {
    pub pc: u64,
    pub lanes: usize,
    all_lanes: u64,
    /// Any `u8` indexes a pair.
    scalars: [u32; 257],
    rows: Vec<Row>,
    /// The MODE register.
    pub mode: u32,
    /// What `s_set_gpr_idx_on` adds to register numbers, and for which operands.
    pub index: u8,
    pub indexed_operands: u8,
    pub scratch: Scratch,
    pub writer: Writer,
    pub lds_stores: LdsStores,
    pub counters: Counters,
    /// The cache levels invalidated since the vector cache was last emptied.
    pub invalidated: Caches,
    pub counts: Counter,
    pub calls: Calls,
    /// The lane whose access has failed.
    pub failed_lane: Option<usize>,
    pub claims: Claims,
    /// How many swaps it has made whose result it wanted. While memory stays the same, all are in vain.
    pub vain_swaps: u64,
    /// Whether its next swap is to be reported as a deadlock.
    pub is_stuck: bool,
}

/// All that decides what a wave does next, but for memory.
pub(crate) struct Snapshot {
    pc: u64,
    scalars: [u32; 257],
    rows: Vec<Row>,
    scratch: Scratch,
}

impl Wave {
    pub fn new(lanes: usize, scratch_size: u32) -> Self {
        Self {
            pc: 0,
            lanes,
            all_lanes: u64::MAX >> (64 - lanes),
            scalars: [GARBAGE_WORD; 257],
            rows: vec![[GARBAGE_WORD; 64]; 2],
            mode: 0,
            index: 0,
            indexed_operands: 0,
            scratch: Scratch::new(lanes, scratch_size),
            writer: Writer::default(),
            lds_stores: LdsStores::default(),
            counters: Counters::default(),
            invalidated: Caches::NONE,
            counts: Counter::default(),
            calls: Calls::default(),
            failed_lane: None,
            claims: Claims::default(),
            vain_swaps: 0,
            is_stuck: false,
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            pc: self.pc,
            scalars: self.scalars,
            rows: self.rows.clone(),
            scratch: self.scratch.clone(),
        }
    }

    pub fn is_as(&self, earlier: &Snapshot) -> bool {
        (self.pc, &self.scalars, &self.rows, &self.scratch)
            == (
                earlier.pc,
                &earlier.scalars,
                &earlier.rows,
                &earlier.scratch,
            )
    }

    /// Prepares for another wave. As on hardware, it inherits the vector registers and scratch.
    pub fn restart(&mut self, id: u64, seed: u64) {
        self.scalars.fill(GARBAGE_WORD);
        self.set_scalar(SCC, 0, true);
        self.set_scalar(SEED, seed, true);
        self.indexed_operands = 0;
        self.scratch.assign_to(id);
        self.writer = Writer::new(id);
        self.counters = Counters::default();
        self.invalidated = Caches::NONE;
        self.counts.restart();
        self.calls.clear();
        (self.claims.lanes, self.is_stuck) = (0, false);
    }

    /// The lane that a report names: the one that failed, or else the first that is active.
    pub fn reported_lane(&self) -> usize {
        // With none active this gives lane 0.
        let first_active = self.exec().trailing_zeros() as usize % 64;
        self.failed_lane.unwrap_or(first_active)
    }

    #[inline(always)]
    pub fn scalar(&self, register: u8) -> u32 {
        self.scalars[usize::from(register)]
    }

    #[inline(always)]
    pub fn pair(&self, register: u8) -> u64 {
        // Volatile keeps the two loads apart: a wide load after two narrow stores stalls the CPU.
        // SAFETY: the pointer comes from a reference.
        let high = unsafe { std::ptr::read_volatile(&self.scalars[usize::from(register) + 1]) };
        u64::from(high) << 32 | u64::from(self.scalar(register))
    }

    #[inline(always)]
    pub fn set_scalar(&mut self, register: u8, value: u64, wide: bool) {
        self.scalars[usize::from(register)] = value as u32;
        if wide {
            self.scalars[usize::from(register) + 1] = (value >> 32) as u32;
        }
    }

    /// A register, or a pair of them, that has one bit for each lane.
    #[inline(always)]
    pub fn mask(&self, register: u8) -> u64 {
        self.pair(register) & self.all_lanes
    }

    #[inline(always)]
    pub fn set_mask(&mut self, register: u8, mask: u64) {
        self.set_scalar(register, mask, self.lanes == 64);
    }

    #[inline(always)]
    pub fn exec(&self) -> u64 {
        self.mask(EXEC)
    }

    /// Makes the first `count` vector registers exist.
    #[inline]
    pub fn reserve_rows(&mut self, count: u16) {
        if self.rows.len() < count.into() {
            self.rows.resize(count.into(), [GARBAGE_WORD; 64]);
        }
    }

    #[inline(always)]
    pub fn row(&self, row: u16) -> &Row {
        &self.rows[usize::from(row)]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: u16) -> &mut Row {
        &mut self.rows[usize::from(row)]
    }

    #[inline(always)]
    pub fn lane_pair(&self, row: u16, lane: usize) -> u64 {
        u64::from(self.row(row + 1)[lane]) << 32 | u64::from(self.row(row)[lane])
    }

    /// Rounding to nearest, with subnormal numbers kept.
    #[inline(always)]
    pub fn has_default_float_mode(&self) -> bool {
        self.mode & 0xff == 0xf0
    }
}
