//! What C++ calls on its own: `new`, `delete`, the guards of local statics, and the entry of a pure
//! virtual function. The builder has the rest, in C++.

use core::ffi::{CStr, c_char, c_int, c_void};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::host::end_because;
use crate::libc::abort;
use crate::libc::{aligned_alloc, free, malloc};

/// Nothing can catch `std::bad_alloc`. The heap has said that it is full.
fn checked(block: *mut c_void) -> *mut c_void {
    if block.is_null() { abort() } else { block }
}

/// Says whether a local static has its value. The compiler tests the first byte itself.
#[repr(C)]
pub struct Guard {
    done: AtomicU32,
    claimed: AtomicU32,
}

impl Guard {
    fn wait(&self) {
        // LLVM may not copy this into the losers' way, where they would keep the winner waiting.
        #[cfg(target_arch = "amdgpu")]
        core::arch::amdgpu::wave_barrier();
        // Pairs with the release in `__cxa_guard_release`.
        while self.done.load(Acquire) == 0 {
            #[cfg(target_arch = "amdgpu")]
            core::arch::amdgpu::s_sleep::<{ wavelibc_wire::process::OWN_WAIT }>();
        }
    }
}

/// Defines a function under each of its mangled names: for an object, for an array, and so on.
macro_rules! operators {
    ($($($name:ident)+: $parameters:tt -> $result:ty $body:block)*) => {$($(
        pub unsafe extern "C" fn $name $parameters -> $result $body
    )+)*};
}
pub(super) use operators;

operators! {
    _Znwm _Znam: (size: usize) -> *mut c_void { checked(malloc(size)) }
    _ZnwmSt11align_val_t _ZnamSt11align_val_t: (size: usize, alignment: usize) -> *mut c_void {
        checked(aligned_alloc(alignment, size))
    }
    _ZdlPv _ZdaPv: (block: *mut c_void) -> () {
        // SAFETY: the caller has finished with the block.
        unsafe { free(block) }
    }
    _ZdlPvm _ZdaPvm _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t: (block: *mut c_void, _size: usize) -> () {
        // SAFETY: the caller has finished with the block.
        unsafe { free(block) }
    }
    _ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t: (block: *mut c_void, _size: usize, _alignment: usize) -> () {
        // SAFETY: the caller has finished with the block.
        unsafe { free(block) }
    }
}

pub extern "C" fn __cxa_pure_virtual() {
    abort()
}

/// Ends the kernel for an exception, given its type's mangled name and its `what()`.
pub unsafe extern "C" fn __cxa_report_throw(type_name: *const c_char, what: *const c_char) {
    // SAFETY: the caller passes C strings.
    let [type_name, what] =
        [type_name, what].map(|text| unsafe { CStr::from_ptr(text) }.to_bytes());
    end_because(
        b"threw an exception, which a GPU cannot catch: ",
        type_name,
        what,
    )
}

/// The builder puts this and [`__cxa_guard_await`] in the place of `__cxa_guard_acquire`.
pub extern "C" fn __cxa_guard_claim(guard: &Guard) -> c_int {
    (guard.claimed.swap(1, Relaxed) == 0).into()
}

pub extern "C" fn __cxa_guard_await(guard: &Guard) {
    guard.wait();
}

pub extern "C" fn __cxa_guard_release(guard: &Guard) {
    // Pairs with the acquire in `Guard::wait`, and with the one that the compiler emits.
    guard.done.store(1, Release);
}
