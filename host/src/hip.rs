//! Printing for an application that owns its HIP module and launches.

use std::ffi::c_void;

use crate::code_object::CodeObject;
pub use crate::module::Attachment;
use crate::server::Options;
use crate::{Error, backend};

/// Attaches a server to `module`, a `hipModule_t`. From then on its kernels print, on any stream.
///
/// # Safety
///
/// - `module` was loaded from the bytes of `code`, on the calling thread's current device.
/// - It is still loaded whenever [`Attachment::drain`] or [`Attachment::detach`] is called.
/// - None of its kernels runs during this call, and none is launched during those two.
pub unsafe fn attach(
    module: *mut c_void,
    code: &CodeObject,
    options: Options,
) -> Result<Attachment, Error> {
    // SAFETY: the caller's promise.
    unsafe { Attachment::new(backend::hip::current()?, module, code, options) }
}

/// As [`attach`], where there is no module handle: `client` is the address of the code object's
/// variable `__wavelibc_client` on the GPU.
///
/// # Safety
///
/// As for [`attach`], for the module that has this address.
pub unsafe fn attach_at(
    client: u64,
    code: &CodeObject,
    options: Options,
) -> Result<Attachment, Error> {
    // SAFETY: the caller's promise.
    unsafe { Attachment::at(backend::hip::current()?, client, code, options) }
}
