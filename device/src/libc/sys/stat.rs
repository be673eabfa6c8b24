//! `<sys/stat.h>`.

use core::ffi::{c_char, c_int, c_long};
use core::ptr::null;

use wavelibc_wire::call::Op;
use wavelibc_wire::call::errno::{EBADF, EINVAL};
use wavelibc_wire::file::Status;
use wavelibc_wire::file::change::{LINK_TIMES, MODE, TIMES};

use crate::errno::fail;
use crate::libc::host::{change, change_open, on_path, stream_of};
use crate::libc::types::*;
use crate::libc::{AT_FDCWD, AT_SYMLINK_NOFOLLOW};
use crate::request::{Input, Request};

constants! {
    /// A kind of file, or the mask for those.
    mode_t: S_IFMT = 0o170000, S_IFIFO = 0o10000, S_IFCHR = 0o20000, S_IFDIR = 0o40000, S_IFBLK = 0o60000,
        S_IFREG = 0o100000, S_IFLNK = 0o120000, S_IFSOCK = 0o140000;
    /// Permissions.
    mode_t: S_ISUID = 0o4000, S_ISGID = 0o2000, S_ISVTX = 0o1000, S_IRWXU = 0o700, S_IRUSR = 0o400, S_IWUSR = 0o200,
        S_IXUSR = 0o100, S_IRWXG = 0o70, S_IRGRP = 0o40, S_IWGRP = 0o20, S_IXGRP = 0o10, S_IRWXO = 7, S_IROTH = 4,
        S_IWOTH = 2, S_IXOTH = 1;
    /// Stands for the nanoseconds of a time in `utimensat`.
    /// Declared if `POSIX >= 2008`.
    c_long: UTIME_NOW = 0x3fff_ffff, UTIME_OMIT = 0x3fff_fffe;
}

/// What the system knows about a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are C's")]
pub struct stat {
    pub st_dev: dev_t,
    pub st_ino: ino_t,
    pub st_nlink: nlink_t,
    pub st_mode: mode_t,
    pub st_uid: uid_t,
    pub st_gid: gid_t,
    pub st_rdev: dev_t,
    pub st_size: off_t,
    pub st_blksize: blksize_t,
    pub st_blocks: blkcnt_t,
    pub st_atim: timespec,
    pub st_mtim: timespec,
    pub st_ctim: timespec,
    reserved: [c_long; 3],
}

const _: () = assert!(core::mem::offset_of!(stat, reserved) == size_of::<Status>());

/// # Safety
/// `path` is null or a C string, and `to` can be written.
unsafe fn status(descriptor: c_int, path: *const c_char, follows: bool, to: *mut stat) -> c_int {
    let request = Request::on(stream_of(descriptor), Op::Status).number(0, follows.into());
    // SAFETY: the caller's promise.
    unsafe {
        request
            .input(0, Input::c(path))
            .output(to, size_of::<Status>())
            .send()
    }
    .value
    .min(0) as c_int
}

/// Stores what is known about a file. Returns 0 or -1.
pub unsafe extern "C" fn stat(path: *const c_char, to: *mut stat) -> c_int {
    // SAFETY: the caller passes a C string, and a place for the result.
    unsafe { status(AT_FDCWD, path, true, to) }
}

/// As `stat`, but of a link itself.
/// Declared if `POSIX >= 2001 || XOPEN >= 420`.
pub unsafe extern "C" fn lstat(path: *const c_char, to: *mut stat) -> c_int {
    // SAFETY: the caller passes a C string, and a place for the result.
    unsafe { status(AT_FDCWD, path, false, to) }
}

/// As `stat`, of an open file.
pub unsafe extern "C" fn fstat(descriptor: c_int, to: *mut stat) -> c_int {
    // SAFETY: the caller passes a place for the result.
    unsafe { status(descriptor, null(), true, to) }
}

/// Makes a folder. Returns 0 or -1.
pub unsafe extern "C" fn mkdir(path: *const c_char, permissions: mode_t) -> c_int {
    // SAFETY: the caller passes a C string.
    unsafe { on_path(Op::MakeFolder, permissions, path) }
}

/// Sets a file's permissions. Returns 0 or -1.
pub unsafe extern "C" fn chmod(path: *const c_char, permissions: mode_t) -> c_int {
    // SAFETY: the caller passes a C string.
    unsafe { change(AT_FDCWD, path, MODE, [permissions.into(), 0, 0, 0]) }
}

/// As `chmod`, of an open file.
/// Declared if `REALTIME || XOPEN >= 420`.
pub extern "C" fn fchmod(descriptor: c_int, permissions: mode_t) -> c_int {
    change_open(descriptor, MODE, [permissions.into(), 0, 0, 0])
}

/// # Safety
/// `times` is null, which stands for now, or has two times.
unsafe fn values(times: *const timespec) -> [i64; 4] {
    // SAFETY: the caller's promise, and a `timespec` is two `i64`.
    *unsafe { times.cast::<[i64; 4]>().as_ref() }.unwrap_or(&[0, UTIME_NOW, 0, UTIME_NOW])
}

/// Sets the times of a file's last access and modification. A relative path starts in `folder`. Returns 0 or -1.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn utimensat(
    folder: c_int,
    path: *const c_char,
    times: *const timespec,
    flags: c_int,
) -> c_int {
    let kind = match flags {
        0 => TIMES,
        AT_SYMLINK_NOFOLLOW => LINK_TIMES,
        _ => return fail(EINVAL, -1),
    };
    // SAFETY: the caller passes a C string, and null or two times.
    unsafe {
        if folder < 0 && folder != AT_FDCWD && *path != b'/' as c_char {
            return fail(EBADF, -1);
        }
        change(folder, path, kind, values(times))
    }
}

/// As `utimensat`, of an open file.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn futimens(descriptor: c_int, times: *const timespec) -> c_int {
    // SAFETY: the caller passes null or two times.
    change_open(descriptor, TIMES, unsafe { values(times) })
}
