//! Where a thread is in its launch, and a barrier.
//!
//! On the CPU there is one workgroup of one thread.

#[cfg(gpu)]
use crate::arch;

#[cfg(not(gpu))]
mod arch {
    pub fn thread_id() -> [u32; 3] {
        [0; 3]
    }

    pub use thread_id as block_id;

    pub fn block_dim() -> [u32; 3] {
        [1; 3]
    }

    pub fn barrier() {}
}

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

/// Waits for every thread of the workgroup, and makes their earlier writes visible.
///
/// All threads of the workgroup must reach the same call. Rust has only system-scope fences, so
/// this costs more than HIP's or CUDA's `__syncthreads`.
#[inline(always)]
pub fn barrier() {
    arch::barrier();
}
