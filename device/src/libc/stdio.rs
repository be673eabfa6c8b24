//! `<stdio.h>`.

mod files;
mod input;
mod output;
mod printf;
mod scan;
mod write;

use core::ffi::{VaList, c_int};
use core::mem::transmute;

pub use self::files::*;
pub use self::input::*;
pub use self::output::*;
pub use self::printf::*;
pub use self::scan::*;
pub use self::write::*;

/// What C's functions return when they fail.
pub const EOF: c_int = -1;

/// On both GPU targets a `va_list` is a pointer to the arguments. `VaList::arg` would crash rustc
/// on nvptx64, and the device has no need to know the types.
#[inline(always)]
fn block(arguments: VaList) -> *const u8 {
    // SAFETY: `VaList` is a transparent wrapper of that pointer, and `va_end` does nothing.
    unsafe { transmute(arguments) }
}
