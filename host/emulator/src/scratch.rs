//! A wave's private memory, and the addresses by which older processors find it.
//!
//! On a GPU each wave has a slice of its queue's scratch, in which the lanes' words are interleaved.
//! The emulator keeps each lane's bytes together instead. It still hands out such addresses, and
//! checks that a kernel has put them together correctly.

use crate::FaultKind;
use crate::error::Stop;
use crate::memory::GARBAGE;

/// Bytes of scratch that the runtime gives one wave at most.
pub(crate) const MAX_WAVE_SCRATCH: u32 = 8 << 20;
/// Where the queue's scratch claims to be. Adding a wave's offset carries into the high word.
pub(crate) const QUEUE_SCRATCH: u64 = 0x5000_ffff_0000;

const ADDRESS_BITS: u64 = (1 << 48) - 1;
const SWIZZLE_ENABLE: u64 = 1 << 63;
const ADD_LANE_NUMBER: u32 = 1 << 23;
const INDEX_STRIDE_SHIFT: u32 = 21;
/// Each lane has this many bytes in a row, and then comes the next lane.
const ELEMENT: u64 = 4;

/// The buffer resource that describes the queue's scratch to `buffer_load` and `buffer_store`.
pub(crate) fn buffer_resource(lanes: usize) -> [u32; 4] {
    let address = QUEUE_SCRATCH | SWIZZLE_ENABLE;
    let index_stride = (lanes / 8).ilog2() << INDEX_STRIDE_SHIFT;
    let (size, layout) = (u32::MAX, ADD_LANE_NUMBER | index_stride);
    [address as u32, (address >> 32) as u32, size, layout]
}

/// The private memory of every lane. It grows as it is used, since most of a stack never is.
#[derive(Clone, PartialEq)]
pub(crate) struct Scratch {
    bytes: Vec<u8>,
    stride: usize,
    size: u32,
    lanes: usize,
    /// Where the wave's slice starts in the queue's scratch.
    wave_offset: u32,
}

impl Scratch {
    pub fn new(lanes: usize, size: u32) -> Self {
        Self {
            bytes: Vec::new(),
            stride: 0,
            size,
            lanes,
            wave_offset: 0,
        }
    }

    /// Gives the slice an offset for wave `id`. It is never zero, so a kernel has to add it.
    pub fn assign_to(&mut self, id: u64) {
        let slices = u32::MAX / MAX_WAVE_SCRATCH;
        self.wave_offset = (1 + id as u32 % slices) * MAX_WAVE_SCRATCH;
    }

    pub fn wave_offset(&self) -> u32 {
        self.wave_offset
    }

    /// The address of the wave's slice, which FLAT_SCRATCH must hold.
    #[inline(always)]
    pub fn address(&self) -> u64 {
        QUEUE_SCRATCH + u64::from(self.wave_offset)
    }

    /// Where in each lane's scratch a buffer instruction starts, given its resource and its scalar
    /// offset. That offset counts the bytes of all lanes, unlike the instruction's other two.
    pub fn buffer_start(&self, resource: [u32; 4], scalar_offset: u32) -> Result<u64, Stop> {
        let refuse = |what| {
            Box::new(FaultKind::UnknownInstruction(format!(
                "{what} is not emulated"
            )))
        };
        let first_half = u64::from(resource[1]) << 32 | u64::from(resource[0]);
        if first_half & !ADDRESS_BITS != SWIZZLE_ENABLE
            || resource[2..] != buffer_resource(self.lanes)[2..]
        {
            return Err(refuse("a buffer other than scratch"));
        }
        if first_half & ADDRESS_BITS != self.address() {
            return Err(Box::new(FaultKind::ScratchNotSetUp));
        }
        let (start, lanes) = (u64::from(scalar_offset), self.lanes as u64);
        if !start.is_multiple_of(ELEMENT * lanes) {
            return Err(refuse("an offset into another lane's scratch"));
        }
        Ok(start / lanes)
    }

    #[inline(always)]
    pub fn bytes(&mut self, lane: usize, offset: u32, len: usize) -> Result<&mut [u8], Stop> {
        if offset as usize + len > self.stride {
            self.grow(offset, len)?;
        }
        Ok(&mut self.bytes[lane * self.stride + offset as usize..][..len])
    }

    #[cold]
    fn grow(&mut self, offset: u32, len: usize) -> Result<(), Stop> {
        // Compilers widen a load up to the alignment of the stack.
        let (end, limit) = (
            offset as usize + len,
            (self.size as usize).next_multiple_of(16),
        );
        if end > limit {
            return Err(Box::new(FaultKind::StackOverflow {
                offset: offset.into(),
                size: self.size,
            }));
        }
        // The odd multiple keeps the lanes out of one another's sets in the CPU's cache.
        let stride = (end.next_power_of_two() + 64).min(limit);
        let mut bytes = vec![GARBAGE; stride * self.lanes];
        for lane in 0..self.lanes {
            bytes[lane * stride..][..self.stride]
                .copy_from_slice(&self.bytes[lane * self.stride..][..self.stride]);
        }
        (self.bytes, self.stride) = (bytes, stride);
        Ok(())
    }
}
