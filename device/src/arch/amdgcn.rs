//! AMD GPUs. The lanes of a wave share a program counter, so the masks are implicit.

use core::arch::amdgpu as isa;
use core::sync::atomic::Ordering;

// SAFETY: these are LLVM's signatures, and the intrinsics have no precondition.
unsafe extern "unadjusted" {
    #[link_name = "llvm.amdgcn.s.waitcnt"]
    safe fn wait_for_counters(counts: u32);
    #[link_name = "llvm.amdgcn.sched.barrier"]
    safe fn limit_scheduling(may_cross: u32);
    #[link_name = "llvm.readsteadycounter"]
    pub safe fn clock() -> u64;
    #[link_name = "llvm.annotation.i32.p0"]
    safe fn marked(value: u32, text: *const u8, file: *const u8, line: u32) -> u32;
}

/// How this target lays out variadic arguments.
pub const VARARGS: wavelibc_wire::varargs::Layout = wavelibc_wire::varargs::Layout::Packed;

#[inline(always)]
pub fn thread_id() -> [u32; 3] {
    [
        isa::workitem_id_x(),
        isa::workitem_id_y(),
        isa::workitem_id_z(),
    ]
}

#[inline(always)]
pub fn block_id() -> [u32; 3] {
    [
        isa::workgroup_id_x(),
        isa::workgroup_id_y(),
        isa::workgroup_id_z(),
    ]
}

/// Read from the dispatch packet, so that the kernel needs no hidden arguments.
#[inline(always)]
pub fn block_dim() -> [u32; 3] {
    let packet = core::intrinsics::gpu::amdgpu_dispatch_ptr().cast::<u32>();
    // SAFETY: HSA keeps the packet valid while the kernel runs, with the sizes at bytes 4 to 10.
    let (xy, z) = unsafe { (packet.add(1).read(), packet.add(2).read()) };
    [xy & 0xffff, xy >> 16, z & 0xffff]
}

/// The packet counts threads, and the last workgroup along an axis may be smaller than the others.
#[inline(always)]
pub fn grid_dim() -> [u32; 3] {
    let packet = core::intrinsics::gpu::amdgpu_dispatch_ptr().cast::<[u32; 3]>();
    // SAFETY: HSA keeps the packet valid while the kernel runs, with the grid at bytes 12 to 24.
    let (threads, block) = (unsafe { packet.add(1).read() }, block_dim());
    // SAFETY: no dispatch has a workgroup or a grid without threads.
    let count = |axis: usize| unsafe {
        core::intrinsics::unchecked_div(threads[axis].wrapping_sub(1), block[axis]).wrapping_add(1)
    };
    [count(0), count(1), count(2)]
}

/// Rust has only fences of system scope. The builder's rewrite `library_fences` looks for this
/// function by its name, and gives each call fences of workgroup scope.
#[inline(always)]
#[rustc_no_mir_inline]
pub fn barrier() {
    // Pairs with the other threads' acquire below.
    fence(Ordering::Release);
    // LLVM can drop the fence's own wait at the head of a loop.
    wait_for_counters(0);
    isa::s_barrier();
    fence(Ordering::Acquire);
}

#[inline(always)]
pub fn wave_size() -> u32 {
    isa::wavefrontsize()
}

#[inline(always)]
pub fn lane_id() -> u32 {
    lanes_below(u64::MAX)
}

#[inline(always)]
pub fn lanes_below(lanes: u64) -> u32 {
    let low = isa::mbcnt_lo(lanes as u32, 0);
    if wave_size() == 32 {
        low
    } else {
        isa::mbcnt_hi((lanes >> 32) as u32, low)
    }
}

/// Zero, which LLVM takes to differ by lane.
#[inline(always)]
pub fn varying_zero() -> u32 {
    isa::mbcnt_lo(0, fresh_zero())
}

/// Zero, which LLVM takes to differ from one trip of a loop to the next. What is mixed with it then
/// takes no register throughout the loop. The builder's pass `prints_in_loops` looks for it.
#[inline(always)]
pub fn fresh_zero() -> u32 {
    marked(0, core::ptr::null(), core::ptr::null(), 0)
}

#[inline(always)]
pub fn active_lanes() -> u64 {
    isa::ballot(true)
}

#[inline(always)]
pub fn ballot(_lanes: u64, condition: bool) -> u64 {
    isa::ballot(condition)
}

/// `lanes` is the same in all lanes.
#[inline(always)]
pub fn is_among(lanes: u64) -> bool {
    isa::inverse_ballot(lanes)
}

#[inline(always)]
pub fn read_lane(_lanes: u64, lane: u32, value: u32) -> u32 {
    // SAFETY: `lane` comes from a mask of the wave's lanes, so it is uniform and in range.
    unsafe { isa::readlane_u32(value, lane) }
}

/// As [`read_lane`], where each lane names its own source among `lanes`.
#[inline(always)]
pub fn read_any_lane(mut lanes: u64, lane: u32, value: u32) -> u32 {
    if cfg!(gfx9) || wave_size() == 32 {
        // SAFETY: the source is an active lane. The instruction counts in bytes.
        return unsafe { isa::ds_bpermute(lane << 2, value) };
    }
    // From gfx10 on, that instruction stays within each half of a wave of 64.
    let mut found = value;
    while lanes != 0 {
        let source = lanes.trailing_zeros();
        let theirs = read_lane(lanes, source, value);
        found = if source == lane { theirs } else { found };
        lanes &= lanes - 1;
    }
    found
}

#[inline(always)]
pub fn read_leader(_lanes: u64, value: u64) -> u64 {
    isa::readfirstlane_u64(value)
}

#[inline(always)]
pub fn converge(_lanes: u64) {
    isa::wave_barrier();
}

/// Keeps LLVM from starting what follows before what precedes is done with its registers.
#[inline(always)]
pub fn one_after_the_other() {
    limit_scheduling(0);
}

#[inline(always)]
pub fn fence(order: Ordering) {
    core::sync::atomic::fence(order);
    // Without this wait the next store can overtake the write-back: see build.rs.
    if cfg!(broken_release_fence) && order == Ordering::Release {
        wait_for_counters(0);
    }
}

/// A release that need not wait for loads. `library_fences` looks for this function too.
#[inline(always)]
#[rustc_no_mir_inline]
pub fn order_stores() {
    fence(Ordering::Release);
}

/// The bytes of stack that the launch has given each thread.
#[inline(always)]
pub fn stack_size() -> u32 {
    let packet = core::intrinsics::gpu::amdgpu_dispatch_ptr().cast::<u32>();
    // SAFETY: HSA keeps the packet valid while the kernel runs, with that size at byte 24.
    unsafe { packet.add(6).read() }
}

/// Sets the driver's event with this number, which is the same in all lanes.
#[cfg(all(llvm_rpc, feature = "llvm-rpc-23"))]
#[inline(always)]
pub fn interrupt_host(event: u32) {
    // SAFETY: this is LLVM's signature, and the intrinsic has no precondition.
    unsafe extern "unadjusted" {
        #[link_name = "llvm.amdgcn.s.sendmsg"]
        safe fn send_message(message: u32, data: u32);
    }
    const INTERRUPT: u32 = 1;
    send_message(INTERRUPT, isa::readfirstlane_u32(event));
}

/// About 8,000 cycles, in a loop that no lane of the same wave has to end.
#[inline(always)]
pub fn nap() {
    isa::s_sleep::<{ wavelibc_wire::process::OWN_WAIT }>();
}

/// About 1,000 cycles, in any loop.
#[inline(always)]
pub fn pause() {
    isa::s_sleep::<15>();
}

/// Ends the dispatch with an error.
#[inline(always)]
pub fn trap() -> ! {
    // Always true. On gfx11, LLVM 22 fails with "Unsupported instruction" if a trap ends a block
    // that has no successor and is not the function's last; a divergent branch gives it one.
    if active_lanes() >> lane_id() & 1 != 0 {
        core::intrinsics::abort();
    }
    isa::endpgm()
}
