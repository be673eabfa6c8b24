//! `<stdio.h>`.

mod descriptors;
mod files;
mod input;
mod locks;
mod memory;
mod output;
mod printf;
mod scan;
mod write;

use core::ffi::c_int;

pub use self::descriptors::*;
pub use self::files::*;
pub use self::input::*;
pub use self::locks::*;
pub use self::memory::{fmemopen, open_memstream};
pub use self::output::*;
pub use self::printf::*;
pub use self::scan::*;
pub use self::write::*;
use super::host::block;

/// What C's functions return when they fail.
pub const EOF: c_int = -1;
