//! Where a thread is in its launch, and how threads work together.
//!
//! On the CPU each thread is a launch of its own: one workgroup, with one wave of one lane.

#[cfg(not(gpu))]
mod on_cpu;
pub(crate) mod shared;
mod wave;

#[cfg(not(gpu))]
use self::on_cpu as arch;
pub use self::shared::dynamic_shared;
pub use self::wave::{Shuffle, ballot, lane_id, shuffle, wave_size};
#[cfg(gpu)]
use crate::arch;

/// A place or a size in three dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dim3 {
    /// The dimension that varies fastest.
    pub x: u32,
    /// The second dimension.
    pub y: u32,
    /// The third dimension.
    pub z: u32,
}

/// This thread's place in its workgroup.
#[inline(always)]
pub fn thread_id() -> Dim3 {
    let [x, y, z] = arch::thread_id();
    Dim3 { x, y, z }
}

/// This workgroup's place in the grid.
#[inline(always)]
pub fn block_id() -> Dim3 {
    let [x, y, z] = arch::block_id();
    Dim3 { x, y, z }
}

/// The size of a workgroup, in threads.
#[inline(always)]
pub fn block_dim() -> Dim3 {
    let [x, y, z] = arch::block_dim();
    Dim3 { x, y, z }
}

/// The size of the grid, in workgroups.
#[inline(always)]
pub fn grid_dim() -> Dim3 {
    let [x, y, z] = arch::grid_dim();
    Dim3 { x, y, z }
}

/// Waits for every thread of the workgroup, and makes their earlier writes visible to it.
///
/// All threads of the workgroup must reach the same call.
#[inline(always)]
pub fn barrier() {
    arch::barrier();
}

/// A count that rises at a steady rate, for timing parts of a kernel.
///
/// It counts nanoseconds on NVIDIA and on the CPU. On AMD the rate is what HIP reports as
/// `hipDeviceAttributeWallClockRate`; the emulator's is 100 MHz.
#[inline(always)]
pub fn clock() -> u64 {
    arch::clock()
}
