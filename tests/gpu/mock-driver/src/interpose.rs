//! The functions of libc and libdrm that lead to the driver.
//!
//! `open` and `ioctl` are variadic in C. On Linux for x86-64 and AArch64 a variadic integer or
//! pointer is passed like a named one, so fixed signatures receive them.

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_ulong, c_void};
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::config::{CONFIG, FIRST_RENDER_MINOR};
use crate::{DRIVER, topology};

/// Whether the process has opened `/dev/kfd`.
static OPENED: AtomicBool = AtomicBool::new(false);

fn fail(errno: c_int) -> c_int {
    // SAFETY: libc gives every thread a valid `errno`.
    unsafe { *libc::__errno_location() = errno };
    -1
}

/// Where a path in the driver's part of sysfs really is.
///
/// # Safety
/// `path` is null or a C string.
unsafe fn redirect(path: *const c_char) -> Option<CString> {
    // SAFETY: the caller's promise.
    let path = (!path.is_null()).then(|| unsafe { CStr::from_ptr(path) })?;
    let rest = path.to_bytes().strip_prefix(topology::SYSFS_FOLDER)?;
    CString::new([topology::FOLDER.as_os_str().as_bytes(), rest].concat()).ok()
}

fn open_kfd() -> c_int {
    if CONFIG.gpus.is_empty() {
        return fail(libc::ENOENT);
    }
    if !CONFIG.permitted {
        return fail(libc::EACCES);
    }
    OPENED.store(true, Ordering::Relaxed);
    DRIVER.memory.open()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open(path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
    if !path.is_null() {
        // SAFETY: `open` takes a C string.
        let name = unsafe { CStr::from_ptr(path) }.to_bytes();
        if name == b"/dev/kfd" {
            return open_kfd();
        }
        if name == b"/dev/dxg" && CONFIG.wsl {
            // SAFETY: the path is a C string.
            return unsafe { open(c"/dev/null".as_ptr(), flags, mode) };
        }
        if let Some(minor) = name.strip_prefix(b"/dev/dri/renderD") {
            return drmOpenRender(String::from_utf8_lossy(minor).parse().unwrap_or(0));
        }
    }
    // SAFETY: the arguments are the caller's, with at most the path replaced by one that outlives the call.
    unsafe {
        let moved = redirect(path);
        let path = moved.as_ref().map_or(path, |moved| moved.as_ptr());
        libc::syscall(libc::SYS_openat, libc::AT_FDCWD, path, flags, mode) as c_int
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn open64(path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
    // SAFETY: on a 64-bit system the two are one function.
    unsafe { open(path, flags, mode) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn fopen(path: *const c_char, mode: *const c_char) -> *mut libc::FILE {
    type Fopen = unsafe extern "C" fn(*const c_char, *const c_char) -> *mut libc::FILE;
    // SAFETY: the next `fopen` is libc's, which has this type and these preconditions.
    unsafe {
        let next: Fopen = std::mem::transmute(libc::dlsym(libc::RTLD_NEXT, c"fopen".as_ptr()));
        let moved = redirect(path);
        next(moved.as_ref().map_or(path, |moved| moved.as_ptr()), mode)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn opendir(path: *const c_char) -> *mut libc::DIR {
    type Opendir = unsafe extern "C" fn(*const c_char) -> *mut libc::DIR;
    // SAFETY: the next `opendir` is libc's, which has this type and these preconditions.
    unsafe {
        let next: Opendir = std::mem::transmute(libc::dlsym(libc::RTLD_NEXT, c"opendir".as_ptr()));
        let moved = redirect(path);
        next(moved.as_ref().map_or(path, |moved| moved.as_ptr()))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ioctl(descriptor: c_int, request: c_ulong, argument: *mut c_void) -> c_int {
    let is_kfd_request = (request >> 8) as u8 == b'K' && OPENED.load(Ordering::Relaxed);
    if is_kfd_request && DRIVER.memory.is_behind(descriptor) {
        // Only the number is matched: the structures grow from release to release.
        // SAFETY: the caller passes the structure that the request names.
        return unsafe { crate::ioctl::answer(request as u8, argument) }.map_or_else(fail, |()| 0);
    }
    // SAFETY: the arguments are the caller's.
    unsafe { libc::syscall(libc::SYS_ioctl, descriptor, request, argument) as c_int }
}

#[unsafe(no_mangle)]
extern "C" fn drmOpenRender(minor: c_int) -> c_int {
    match (minor as usize).checked_sub(FIRST_RENDER_MINOR) {
        Some(index) if index < CONFIG.gpus.len() => DRIVER.memory.open(),
        _ => fail(libc::ENOENT),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn drmClose(descriptor: c_int) -> c_int {
    // SAFETY: the caller gives up the descriptor.
    unsafe { libc::close(descriptor) }
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_initialize(
    _: c_int,
    major: &mut u32,
    minor: &mut u32,
    handle: &mut usize,
) -> c_int {
    (*major, *minor, *handle) = (3, 57, 1);
    0
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_deinitialize(_: usize) -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_get_fd(_: usize) -> c_int {
    DRIVER.memory.open()
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_get_marketing_name(_: usize) -> *const c_char {
    c"Emulated GPU behind the mock driver".as_ptr()
}

/// Fills the start of `struct amdgpu_gpu_info`, seen as words.
#[unsafe(no_mangle)]
extern "C" fn amdgpu_query_gpu_info(_: usize, info: &mut [u32; 19]) -> c_int {
    const FAMILY_ID: usize = 3;
    const COUNTER_KILOHERTZ: usize = 18;
    *info = [0; 19];
    // ROCr's image library crashes on a family that it does not know. Which one does not matter.
    info[FAMILY_ID] = 145;
    info[COUNTER_KILOHERTZ] = 100_000;
    0
}
