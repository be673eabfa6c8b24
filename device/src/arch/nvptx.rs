//! NVIDIA GPUs, sm_70 and later. Lanes are scheduled independently, so every operation names its
//! lanes and waits for them.

use core::sync::atomic::Ordering;

// SAFETY: these are LLVM's signatures. Those with a mask need exactly its lanes to call them, which
// is `Wave`'s rule; the others have no precondition.
unsafe extern "unadjusted" {
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.x"]
    safe fn thread_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.y"]
    safe fn thread_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.z"]
    safe fn thread_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.x"]
    safe fn block_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.y"]
    safe fn block_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.z"]
    safe fn block_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.x"]
    safe fn size_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.y"]
    safe fn size_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.z"]
    safe fn size_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.x"]
    safe fn grid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.y"]
    safe fn grid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.z"]
    safe fn grid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.globaltimer"]
    pub safe fn clock() -> u64;
    #[link_name = "llvm.nvvm.read.ptx.sreg.laneid"]
    pub safe fn lane_id() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.lanemask.lt"]
    safe fn lower_lanes() -> u32;
    #[link_name = "llvm.nvvm.activemask"]
    safe fn active_mask() -> u32;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    safe fn vote(lanes: u32, condition: bool) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    safe fn shuffle(lanes: u32, value: u32, lane: u32, clamp: u32) -> u32;
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    safe fn sync_warp(lanes: u32);
    #[link_name = "llvm.nvvm.barrier.cta.sync.all"]
    safe fn sync_block(barrier: u32);
    #[link_name = "llvm.nvvm.nanosleep"]
    safe fn sleep(nanoseconds: u32);
}

/// How this target lays out variadic arguments.
pub const VARARGS: wavelibc_wire::varargs::Layout = wavelibc_wire::varargs::Layout::Natural;

#[inline(always)]
pub fn thread_id() -> [u32; 3] {
    [thread_x(), thread_y(), thread_z()]
}

#[inline(always)]
pub fn block_id() -> [u32; 3] {
    [block_x(), block_y(), block_z()]
}

#[inline(always)]
pub fn block_dim() -> [u32; 3] {
    [size_x(), size_y(), size_z()]
}

#[inline(always)]
pub fn grid_dim() -> [u32; 3] {
    [grid_x(), grid_y(), grid_z()]
}

/// The instruction orders the block's memory accesses by itself.
#[inline(always)]
pub fn barrier() {
    sync_block(0);
}

#[inline(always)]
pub fn wave_size() -> u32 {
    32
}

#[inline(always)]
pub fn lanes_below(lanes: u64) -> u32 {
    (lanes as u32 & lower_lanes()).count_ones()
}

/// LLVM leaves atomics alone on this target, so a plain zero will do.
#[inline(always)]
pub fn varying_zero() -> u32 {
    0
}

#[inline(always)]
pub fn fresh_zero() -> u32 {
    0
}

#[inline(always)]
pub fn active_lanes() -> u64 {
    active_mask().into()
}

#[inline(always)]
pub fn ballot(lanes: u64, condition: bool) -> u64 {
    (vote(lanes as u32, condition) & lanes as u32).into()
}

#[inline(always)]
pub fn is_among(lanes: u64) -> bool {
    lanes >> lane_id() & 1 != 0
}

#[inline(always)]
pub fn read_lane(lanes: u64, lane: u32, value: u32) -> u32 {
    shuffle(lanes as u32, value, lane, 31)
}

pub use read_lane as read_any_lane;

#[inline(always)]
pub fn read_leader(lanes: u64, value: u64) -> u64 {
    let leader = (lanes as u32).trailing_zeros();
    let low = read_lane(lanes, leader, value as u32);
    let high = read_lane(lanes, leader, (value >> 32) as u32);
    u64::from(low) | u64::from(high) << 32
}

#[inline(always)]
pub fn converge(lanes: u64) {
    sync_warp(lanes as u32);
}

/// The driver assigns the registers on this target.
#[inline(always)]
pub fn one_after_the_other() {}

#[inline(always)]
pub fn fence(order: Ordering) {
    core::sync::atomic::fence(order);
}

#[inline(always)]
pub fn nap() {
    sleep(4000);
}

#[inline(always)]
pub fn pause() {
    sleep(500);
}

/// Ends the dispatch with an error.
#[inline(always)]
pub fn trap() -> ! {
    core::intrinsics::abort()
}
