//! Kernels that print the types behind wavelibc's features.

#![no_std]
#![feature(abi_gpu_kernel)]

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc_rust_cases::optional;
use wavelibc_rust_cases::values::Seed;

macro_rules! seeded {
    ($($name:ident),*) => {$(
        #[unsafe(no_mangle)]
        extern "gpu-kernel" fn $name() {
            optional::$name(&mut Seed(wavelibc::gpu::thread_id().x.into()));
        }
    )*};
}

seeded!(from_alloc, from_glam, from_half_and_num_complex);

/// Never frees.
struct Bump;

#[global_allocator]
static ALLOCATOR: Bump = Bump;

// SAFETY: each block is a new, aligned part of the arena.
unsafe impl GlobalAlloc for Bump {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        const UNITS: usize = 1 << 13;
        static mut ARENA: [u128; UNITS] = [0; UNITS];
        static USED: AtomicUsize = AtomicUsize::new(0);
        let units = layout.size().div_ceil(16);
        match USED.fetch_add(units, Relaxed) {
            first if first + units <= UNITS && layout.align() <= 16 => {
                (&raw mut ARENA).cast::<u128>().wrapping_add(first).cast()
            }
            _ => core::ptr::null_mut(),
        }
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}
