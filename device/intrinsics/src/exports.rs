//! The symbols that the builder links. A program's own `sin` replaces none of them.

/// Defines functions under the names that the builder's passes and `wavelibc::math` call.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty $body:block)*) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("__wavelibc_builtin_", stringify!($name)))]
            extern "C" fn intrinsic($($parameter: $ty),*) -> $result $body
        };
    )*};
}

mod complex;
mod math;
mod wide;

use crate::bytes;

#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    // SAFETY: the caller passes `len` bytes on each side.
    unsafe { bytes::compare(left, right, len) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    // SAFETY: the caller passes `len` bytes on each side.
    unsafe { bytes::compare(left, right, len) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strlen(text: *const u8) -> usize {
    // SAFETY: the caller passes a C string.
    unsafe { bytes::length(text) }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::intrinsics::abort()
}
