//! A program that attaches a server of its own comes before the tool, which is another copy of this crate.

use libloading::os::unix::Library;
use wavelibc_wire::client::{Client, SYMBOL};

use super::globals::optional_global;
use crate::Error;
use crate::backend::Image;
use crate::code_object::CodeObject;

/// Has the tool stop serving a code object, if the process runs under `wavelibc exec`.
pub(super) fn take_over(image: &dyn Image, code: &CodeObject) -> Result<(), Error> {
    // SAFETY: nothing is loaded, and the library of that name has this function.
    unsafe {
        if let Some(client) = optional_global::<Client>(image, code, SYMBOL)?
            && let Ok(library) =
                Library::open(Some("libwavelibc.so"), libc::RTLD_NOW | libc::RTLD_NOLOAD)
            && let Ok(leave) = library.get::<extern "C" fn(u64)>(b"__wavelibc_tool_leave")
        {
            leave(client);
        }
    }
    Ok(())
}
