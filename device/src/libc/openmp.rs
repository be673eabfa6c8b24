//! OpenMP's loops with a schedule that is not static. Each thread takes one run of whole chunks.
//!
//! LLVM's device runtime has a barrier in these. In a region that starts in one thread, that lets
//! the thread go on before the loop has run.

use core::ffi::{c_int, c_void};

use super::cxx::operators;
use crate::per_thread::per_thread;

/// The schedules of loops with an `ordered` clause, in the low bits.
const ORDERED: core::ops::Range<c_int> = 64..73;

/// A thread's iterations, both ends included.
#[derive(Clone, Copy)]
struct Run {
    first: u64,
    last: u64,
    ends_the_loop: bool,
}

/// The run that the thread has yet to take. It does so before it can start an inner loop.
fn pending() -> *mut Option<Run> {
    per_thread!(Option<Run> = None)
}

/// Clang numbers the iterations upwards from 0, and starts no empty loop.
fn start(schedule: c_int, first: u64, last: u64, chunk: u64) {
    // SAFETY: the device runtime defines them so.
    unsafe extern "C" {
        safe fn omp_get_thread_num() -> c_int;
        safe fn omp_get_num_threads() -> c_int;
    }
    // The runtime's `ordered` regions wait for nothing, so one thread takes such a loop.
    let threads = match ORDERED.contains(&(schedule & 0xff)) {
        true => 1,
        false => omp_get_num_threads() as u64,
    };
    let len = (last + 1)
        .saturating_sub(first)
        .div_ceil(threads)
        .next_multiple_of(chunk.max(1));
    let own = first + len * omp_get_thread_num() as u64;
    let run = (own <= last).then(|| Run {
        first: own,
        last: last.min(own + len - 1),
        ends_the_loop: own + len > last,
    });
    // SAFETY: the variable is this thread's.
    unsafe { *pending() = run };
}

/// # Safety
/// Each place can be written.
unsafe fn next<T>(is_last: *mut c_int, places: [*mut T; 3], narrowed: fn(u64) -> T) -> c_int {
    // SAFETY: the variable is this thread's, and the caller's promise.
    unsafe {
        let Some(run) = (*pending()).take() else {
            return 0;
        };
        *is_last = run.ends_the_loop.into();
        (*places[0], *places[1], *places[2]) =
            (narrowed(run.first), narrowed(run.last), narrowed(1));
    }
    1
}

operators! {
    __kmpc_dispatch_init_4 __kmpc_dispatch_init_4u:
    (_place: *const c_void, _thread: c_int, schedule: c_int, first: u32, last: u32, _step: u32, chunk: u32) -> () {
        start(schedule, first.into(), last.into(), chunk.into())
    }
    __kmpc_dispatch_init_8 __kmpc_dispatch_init_8u:
    (_place: *const c_void, _thread: c_int, schedule: c_int, first: u64, last: u64, _step: u64, chunk: u64) -> () {
        start(schedule, first, last, chunk)
    }
    __kmpc_dispatch_next_4 __kmpc_dispatch_next_4u:
    (_place: *const c_void, _thread: c_int, is_last: *mut c_int, first: *mut u32, last: *mut u32, step: *mut u32) -> c_int {
        // SAFETY: clang passes its own locals.
        unsafe { next(is_last, [first, last, step], |number| number as u32) }
    }
    __kmpc_dispatch_next_8 __kmpc_dispatch_next_8u:
    (_place: *const c_void, _thread: c_int, is_last: *mut c_int, first: *mut u64, last: *mut u64, step: *mut u64) -> c_int {
        // SAFETY: clang passes its own locals.
        unsafe { next(is_last, [first, last, step], |number| number) }
    }
    __kmpc_dispatch_deinit __kmpc_dispatch_fini_4 __kmpc_dispatch_fini_4u __kmpc_dispatch_fini_8 __kmpc_dispatch_fini_8u:
    (_place: *const c_void, _thread: c_int) -> () {}
}
