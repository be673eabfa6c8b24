//! What the rest of the libc needs of this crate: the transport, the heap and the wave.
//!
//! That part is `device/builtins`, which the builder links in. It may come from a later release than
//! this crate, so these signatures stay as they are.

use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use wavelibc_wire::call::{Op, errno};
use wavelibc_wire::ring::writer::Lanes;

use crate::arch::{self, Wave};
use crate::request::{Answer, Request};
use crate::transport::{Chosen, Transport};
use crate::{Stream, heap};

/// # Safety
/// As for [`Transport::call`].
#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_bridge_call(
    code: u32,
    stream: Stream,
    numbers: &[u32; 3],
    inputs: &[crate::request::Input; 2],
    output: *mut u8,
    room: usize,
    answer: &mut Answer,
) {
    *answer = match Op::from_code(code) {
        Some(op) => {
            let request = Request::new(op).stream(stream).numbers(*numbers);
            // SAFETY: the caller's promise.
            unsafe { Chosen::call(request.inputs(*inputs).output(output, room)) }
        }
        None => Answer::failed(errno::ENOSYS),
    };
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_bridge_exit(status: i32) -> ! {
    crate::c::exit::end_with(Op::Exit, status)
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_bridge_abort() -> ! {
    crate::abort()
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_bridge_epoch() -> u32 {
    Chosen::epoch()
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_bridge_release_fence() {
    arch::fence(Release);
}

/// Runs `work` in one of the lanes that are here, once no other thread holds `lock`. That thread
/// may come here again from within `work`.
#[unsafe(no_mangle)]
extern "C" fn __wavelibc_bridge_exclusively(lock: &AtomicU64, work: extern "C" fn()) {
    let ([x, y, z], [width, height, _]) = (arch::block_id(), arch::grid_dim());
    let block = (u64::from(z) * u64::from(height) + u64::from(y)) * u64::from(width) + u64::from(x);
    let [x, y, z] = arch::thread_id();
    let key = (block << 30 | u64::from(x | y << 10 | z << 20)).wrapping_add(1);
    let wave = Wave::arrived();
    let takes = || match lock.compare_exchange(0, key, Relaxed, Relaxed) {
        Ok(_) => true,
        Err(holder) => holder == key,
    };
    // The lanes wait together, since one that waited alone could keep the holder from running.
    while wave.ballot(wave.is_leader() && takes()) == 0 {
        arch::nap();
    }
    if wave.is_leader() {
        // Pairs with the last holder's release below.
        arch::fence(Acquire);
        work();
        arch::fence(Release);
        lock.store(0, Relaxed);
    }
    wave.converge();
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_bridge_allocate(size: usize, align: usize) -> *mut u8 {
    heap::allocate(size, align)
}

/// # Safety
/// As for [`heap::release`].
#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_bridge_release(block: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { heap::release(block) }
}

/// # Safety
/// As for [`heap::resize`].
#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_bridge_resize(
    block: *mut u8,
    size: usize,
    align: usize,
) -> *mut u8 {
    // SAFETY: the caller's promise.
    unsafe { heap::resize(block, size, align) }
}
