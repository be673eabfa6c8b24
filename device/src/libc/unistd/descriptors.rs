//! Open files. A descriptor shares its position and its order with the streams.

use core::ffi::{c_int, c_void};

use wavelibc_wire::call::Op;
use wavelibc_wire::call::errno::{EBADF, EINVAL};
use wavelibc_wire::file::change;
use wavelibc_wire::input::MAX_READ;

use crate::errno::fail;
use crate::libc::host::{change_open, stream_of};
use crate::libc::{fclose, fwrite, gid_t, off_t, ssize_t, uid_t};
use crate::read_ahead::send_settled;
use crate::request::{Input, Request};

constants! {
    /// A standard stream's descriptor.
    c_int: STDIN_FILENO = 0, STDOUT_FILENO = 1, STDERR_FILENO = 2;
}

/// Stands for the file's own position.
const HERE: off_t = -1;

/// Moves `len` bytes in parts that one call can carry, until one is short. `step` gets how many are
/// done, and how many to move next.
#[inline(always)]
fn in_steps(len: usize, step: impl Fn(usize, usize) -> i64) -> ssize_t {
    let mut done = 0;
    loop {
        let part = (len - done).min(MAX_READ);
        match step(done, part) {
            ..0 if done == 0 => return -1,
            moved => {
                done += moved.max(0) as usize;
                if moved != part as i64 || done == len {
                    return done as ssize_t;
                }
            }
        }
    }
}

/// Reads up to `room` bytes. Returns how many, which is 0 at the end, or -1.
pub unsafe extern "C" fn read(descriptor: c_int, to: *mut c_void, room: usize) -> ssize_t {
    let request = Request::on(stream_of(descriptor), Op::ReadSome);
    // SAFETY: the caller passes that room.
    in_steps(room, |done, part| unsafe { send_settled(request.output(to.wrapping_byte_add(done), part)) }.value)
}

/// As `read`, at a position of its own.
/// Declared if `POSIX >= 2008 || XOPEN >= 500`.
pub unsafe extern "C" fn pread(
    descriptor: c_int,
    to: *mut c_void,
    room: usize,
    position: off_t,
) -> ssize_t {
    if position < 0 {
        return fail(EINVAL, -1);
    }
    in_steps(room, |done, part| {
        let request = Request::on(stream_of(descriptor), Op::ReadAt)
            .halves(0, (position as u64).wrapping_add(done as u64));
        // SAFETY: the caller passes that room.
        unsafe { request.output(to.wrapping_byte_add(done), part).send() }.value
    })
}

/// # Safety
/// `from` has `len` bytes.
unsafe fn write_at(descriptor: c_int, from: *const c_void, len: usize, position: off_t) -> ssize_t {
    in_steps(len, |done, part| {
        let position = if position == HERE {
            HERE
        } else {
            position.wrapping_add(done as off_t)
        };
        let request = Request::on(stream_of(descriptor), Op::WriteAt).halves(0, position as u64);
        // SAFETY: the caller's promise.
        unsafe {
            request
                .input(0, Input::counted(from.wrapping_byte_add(done), part))
                .send()
        }
        .value
    })
}

/// Writes up to `len` bytes. Returns how many, or -1.
pub unsafe extern "C" fn write(descriptor: c_int, from: *const c_void, len: usize) -> ssize_t {
    // SAFETY: the caller passes `len` bytes, and every transport takes the standard streams.
    unsafe {
        match descriptor {
            STDOUT_FILENO | STDERR_FILENO => match fwrite(from, 1, len, stream_of(descriptor)) {
                0 if len > 0 => -1,
                written => written as ssize_t,
            },
            _ => write_at(descriptor, from, len, HERE),
        }
    }
}

/// As `write`, at a position of its own.
/// Declared if `POSIX >= 2008 || XOPEN >= 500`.
pub unsafe extern "C" fn pwrite(
    descriptor: c_int,
    from: *const c_void,
    len: usize,
    position: off_t,
) -> ssize_t {
    match position {
        ..0 => fail(EINVAL, -1),
        // SAFETY: the caller passes `len` bytes.
        _ => unsafe { write_at(descriptor, from, len, position) },
    }
}

/// Moves in a file. Returns the new position, or -1.
pub extern "C" fn lseek(descriptor: c_int, offset: off_t, whence: c_int) -> off_t {
    let request = Request::on(stream_of(descriptor), Op::Move).number(1, whence as u32);
    // SAFETY: `offset` outlives the call.
    unsafe { send_settled(request.input(0, Input::of(&offset))) }.value
}

/// Closes a file. Returns 0 or -1.
pub extern "C" fn close(descriptor: c_int) -> c_int {
    match descriptor {
        ..0 => fail(EBADF, -1),
        _ => fclose(stream_of(descriptor)),
    }
}

/// Gives a file another size. Returns 0 or -1.
/// Declared if `REALTIME || POSIX >= 2001 || XOPEN >= 420`.
pub extern "C" fn ftruncate(descriptor: c_int, size: off_t) -> c_int {
    match size {
        ..0 => fail(EINVAL, -1),
        _ => change_open(descriptor, change::SIZE, [size, 0, 0, 0]),
    }
}

/// Waits until the disk has a file. Returns 0 or -1.
pub extern "C" fn fsync(descriptor: c_int) -> c_int {
    change_open(descriptor, change::SYNC, [0; 4])
}

/// The same as `fsync`.
/// Declared if `REALTIME || XOPEN >= 500`.
pub extern "C" fn fdatasync(descriptor: c_int) -> c_int {
    fsync(descriptor)
}

/// As `chown`, of an open file.
/// Declared if `POSIX >= 2008 || XOPEN >= 420`.
pub extern "C" fn fchown(descriptor: c_int, user: uid_t, group: gid_t) -> c_int {
    change_open(descriptor, change::OWNER, [user.into(), group.into(), 0, 0])
}

/// 1 for a terminal, and else 0.
pub extern "C" fn isatty(descriptor: c_int) -> c_int {
    // SAFETY: the request has no pointer.
    (unsafe { Request::on(stream_of(descriptor), Op::IsTerminal).send() }.value == 1).into()
}
