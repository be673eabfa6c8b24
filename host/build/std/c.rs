//! wavelibc by its C names. `std` cannot depend on the crate, of which each project has its own copy.

use crate::ffi::{CStr, OsStr, OsString, c_char, c_int, c_long, c_void};
use crate::io;
use crate::panic::Location;
use crate::path::Path;

pub type Text = *const c_char;
pub type Stream = *mut c_void;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Timespec {
    pub seconds: i64,
    pub nanoseconds: i64,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Stat {
    identity: [u64; 3],
    pub mode: u32,
    owner: [u32; 2],
    device: u64,
    pub size: u64,
    blocks: [i64; 2],
    pub accessed: Timespec,
    pub modified: Timespec,
    rest: [i64; 5],
}

#[repr(C)]
pub struct Dirent {
    place: [u64; 2],
    len: u16,
    pub kind: u8,
    pub name: [c_char; 256],
}

// SAFETY: these are the signatures of `host/build/c`. The safe ones take no pointer that could be wrong.
unsafe extern "C" {
    pub static mut environ: *const Text;
    pub safe static stdout: Stream;
    pub safe static stderr: Stream;

    pub safe fn __errno_location() -> *mut c_int;
    pub safe fn abort() -> !;
    pub safe fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
    pub safe fn clock_gettime(clock: c_int, time: &mut Timespec) -> c_int;
    pub safe fn close(file: c_int) -> c_int;
    pub safe fn exit(status: c_int) -> !;
    pub safe fn fchmod(file: c_int, mode: u32) -> c_int;
    pub safe fn fdatasync(file: c_int) -> c_int;
    pub safe fn fstat(file: c_int, status: &mut Stat) -> c_int;
    pub safe fn fsync(file: c_int) -> c_int;
    pub safe fn ftruncate(file: c_int, size: i64) -> c_int;
    pub safe fn futimens(file: c_int, times: &[Timespec; 2]) -> c_int;
    pub safe fn getpid() -> c_int;
    pub safe fn isatty(file: c_int) -> c_int;
    pub safe fn lseek(file: c_int, offset: i64, whence: c_int) -> i64;
    pub safe fn nanosleep(time: &Timespec, left: Option<&mut Timespec>) -> c_int;
    pub safe fn pthread_self() -> u64;
    pub safe fn sched_yield() -> c_int;
    pub safe fn strerror(error: c_int) -> Text;

    pub fn chmod(path: Text, mode: u32) -> c_int;
    pub fn closedir(folder: *mut c_void) -> c_int;
    pub fn fflush(stream: Stream) -> c_int;
    pub fn free(block: *mut u8);
    pub fn fwrite(items: *const u8, size: usize, count: usize, stream: Stream) -> usize;
    pub fn getentropy(to: *mut u8, len: usize) -> c_int;
    pub fn getenv(name: Text) -> Text;
    pub fn lstat(path: Text, status: &mut Stat) -> c_int;
    pub fn mkdir(path: Text, mode: u32) -> c_int;
    pub fn open(path: Text, flags: c_int, ...) -> c_int;
    pub fn opendir(path: Text) -> *mut c_void;
    pub fn read(file: c_int, to: *mut u8, len: usize) -> c_long;
    pub fn readdir(folder: *mut c_void) -> *const Dirent;
    pub fn readlink(path: Text, to: *mut u8, len: usize) -> c_long;
    pub fn realloc(block: *mut u8, size: usize) -> *mut u8;
    pub fn realpath(path: Text, to: *mut c_char) -> *mut c_char;
    pub fn rename(old: Text, new: Text) -> c_int;
    pub fn rmdir(path: Text) -> c_int;
    pub fn setenv(name: Text, value: Text, replaces: c_int) -> c_int;
    pub fn stat(path: Text, status: &mut Stat) -> c_int;
    pub fn unlink(path: Text) -> c_int;
    pub fn unsetenv(name: Text) -> c_int;
    pub fn utimensat(folder: c_int, path: Text, times: &[Timespec; 2], flags: c_int) -> c_int;
    pub fn write(file: c_int, from: *const u8, len: usize) -> c_long;

    /// Waits a moment for the thread that holds a lock. Gives false if that one cannot run meanwhile.
    pub safe fn __wavelibc_wait_for(holder: u64) -> bool;

    // The builder's pass `parts` answers these.
    pub safe fn __wavelibc_uses_std();
    pub safe fn __wavelibc_uses_panic_hook();
    pub safe fn __wavelibc_is_used_panic_hook() -> bool;
    pub safe fn __wavelibc_uses_thread_destructors();
    pub safe fn __wavelibc_is_used_thread_destructors() -> bool;
    pub safe fn __wavelibc_uses_console_lock();
    pub safe fn __wavelibc_is_used_console_lock() -> bool;
}

// SAFETY: the device library defines it so.
unsafe extern "Rust" {
    /// Reports a panic with this message, and ends the kernel.
    #[link_name = "__wavelibc_option_failed"]
    pub safe fn report_panic(message: &str, place: Option<&Location<'_>>) -> !;
}

/// A result that is not negative, or else `errno`.
pub fn checked(result: impl Into<i64>) -> io::Result<usize> {
    usize::try_from(result.into()).map_err(|_| io::Error::last_os_error())
}

/// A pointer that is not null, or else `errno`.
pub fn present<T>(pointer: *mut T) -> io::Result<*mut T> {
    match pointer.is_null() {
        true => Err(io::Error::last_os_error()),
        false => Ok(pointer),
    }
}

/// Gives `call` a C string that lasts until it returns.
pub fn with_text<T>(text: impl AsRef<Path>, call: impl Fn(Text) -> io::Result<T>) -> io::Result<T> {
    crate::sys::helpers::run_path_with_cstr(text.as_ref(), &|text| call(text.as_ptr()))
}

pub fn owned(bytes: &[u8]) -> OsString {
    // SAFETY: here any bytes are an `OsStr`.
    unsafe { OsStr::from_encoded_bytes_unchecked(bytes) }.to_owned()
}

/// # Safety
/// `text` is a C string.
pub unsafe fn copied(text: Text) -> OsString {
    // SAFETY: the caller's promise.
    owned(unsafe { CStr::from_ptr(text) }.to_bytes())
}
