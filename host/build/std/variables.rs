//! The variables that the host has granted.

mod common;

pub use common::Env;

use crate::ffi::{CStr, OsStr, OsString};
use crate::io;
use crate::sys::c::{self, checked, with_text};

pub fn env() -> Env {
    // SAFETY: the list holds C strings up to a null, or is null. `set_var` promises to be alone.
    let entries = (0..).map_while(|at| unsafe {
        let entry = c::environ
            .as_ref()
            .and_then(|_| (*c::environ.add(at)).as_ref())?;
        Some(CStr::from_ptr(entry).to_bytes())
    });
    let pairs = entries.filter_map(|entry| {
        let sign = 1 + entry.iter().skip(1).position(|&byte| byte == b'=')?;
        Some((c::owned(&entry[..sign]), c::owned(&entry[sign + 1..])))
    });
    Env::new(pairs.collect())
}

pub fn getenv(name: &OsStr) -> Option<OsString> {
    // SAFETY: it takes a C string, and gives one or null.
    let find = |name| unsafe { Ok(c::getenv(name).as_ref().map(|value| c::copied(value))) };
    with_text(name, find).ok().flatten()
}

pub unsafe fn setenv(name: &OsStr, value: &OsStr) -> io::Result<()> {
    // SAFETY: both are C strings, and the caller promises that no other thread uses the variables.
    let set = |name, value| checked(unsafe { c::setenv(name, value, 1) }).map(drop);
    with_text(name, |name| with_text(value, |value| set(name, value)))
}

pub unsafe fn unsetenv(name: &OsStr) -> io::Result<()> {
    // SAFETY: as in `setenv`.
    with_text(name, |name| checked(unsafe { c::unsetenv(name) }).map(drop))
}
