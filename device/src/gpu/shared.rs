//! Memory that the threads of a workgroup share: LDS on AMD, `.shared` on NVIDIA.
//!
//! Rust cannot declare such a variable. The macro calls a function that does not exist, and the
//! builder's rewrite `shared_memory` puts a variable in the place of each call.

/// A `*mut T` to memory that all threads of a workgroup share. It is not initialised.
///
/// Each call site has its own, for each type that it is used with. The kernel must be built with
/// `wavelibc` or `wavelibc-build`.
///
/// ```
/// use wavelibc::gpu::{barrier, thread_id};
///
/// let tile: *mut [f32; 256] = wavelibc::shared!([f32; 256]);
/// // SAFETY: each thread writes its own element, and the barrier comes before any read.
/// let first = unsafe {
///     (*tile)[thread_id().x as usize] = 0.5;
///     barrier();
///     (*tile)[0]
/// };
/// assert_eq!(first, 0.5);
/// ```
#[macro_export]
macro_rules! shared {
    ($type:ty $(,)?) => {
        $crate::__private::shared::variable(
            {
                // Mutable, so that it has an address of its own.
                static mut SITE: u8 = 0;
                &raw mut SITE
            },
            const { $crate::__private::shared::type_key::<$type>() },
            const { ::core::mem::size_of::<$type>() },
            const { ::core::mem::align_of::<$type>() },
        )
        .cast::<$type>()
    };
}

/// The start of the shared memory that the launch asked for, aligned for `T`. It is not initialised.
///
/// Its size is `--dynamic-lds`, or `Launch::dynamic_lds`. On the CPU there are 64 KiB.
#[inline(always)]
pub fn dynamic_shared<T>() -> *mut T {
    dynamic(const { align_of::<T>() }).cast()
}

#[cfg(not(gpu))]
pub use on_cpu::*;
#[cfg(gpu)]
pub use on_gpu::*;

#[cfg(gpu)]
mod on_gpu {
    // SAFETY: the builder replaces every call. Without it, the linker's error shows these names.
    unsafe extern "C" {
        /// The variable for these constants.
        #[link_name = "wavelibc_shared_memory_needs_the_builder"]
        pub safe fn variable(site: *mut u8, type_key: u64, size: usize, align: usize) -> *mut u8;
        #[link_name = "wavelibc_dynamic_shared_memory_needs_the_builder"]
        pub safe fn dynamic(align: usize) -> *mut u8;
    }

    /// Tells apart the types that a generic function uses one call site with.
    pub const fn type_key<T>() -> u64 {
        wavelibc_wire::site::hash(core::any::type_name::<T>().as_bytes())
    }
}

#[cfg(not(gpu))]
mod on_cpu {
    use core::alloc::Layout;

    use crate::gpu::arch;

    /// Each thread has its own.
    pub fn variable(
        site: *mut u8,
        type_key: fn() -> &'static str,
        size: usize,
        align: usize,
    ) -> *mut u8 {
        let layout = Layout::from_size_align(size, align).expect("they are a type's");
        arch::shared(site.addr(), type_key(), layout)
    }

    pub fn dynamic(_align: usize) -> *mut u8 {
        arch::dynamic_shared()
    }

    /// Stable Rust has no type names in constants.
    pub const fn type_key<T>() -> fn() -> &'static str {
        core::any::type_name::<T>
    }
}
