//! The standard input of a program in any language. What C's `stdin` holds comes first. Beyond that, a
//! file or a pipe keeps every byte that no kernel takes.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::slice;

use super::{DESCRIPTOR, is_regular};
use crate::server::io::source::Source;

/// The start of glibc's `FILE`, which old programs' `getc` macro has made part of its ABI.
#[repr(C)]
struct Buffer {
    flags: i32,
    next: *const u8,
    end: *const u8,
}

/// The flag that says that the two pointers are to what `ungetc` put back, and more may follow.
const IN_BACKUP: i32 = 0x100;

unsafe extern "C" {
    static stdin: *mut libc::FILE;
    fn flockfile(stream: *mut libc::FILE);
    fn funlockfile(stream: *mut libc::FILE);
}

pub(super) struct Stdin;

/// Runs `work` on the bytes that C's `stdin` has at hand. It gets some first if it `must_fill`, or if
/// they may be hidden behind those of `ungetc`.
fn with_buffer<T>(must_fill: bool, work: impl FnOnce(&[u8]) -> T) -> T {
    // SAFETY: C's `stdin` is always there, and while it is locked its pointers bound its bytes.
    unsafe {
        flockfile(stdin);
        let buffer = stdin.cast::<Buffer>();
        if (*buffer).next == (*buffer).end && (must_fill || (*buffer).flags & IN_BACKUP != 0) {
            libc::clearerr(stdin);
            libc::ungetc(libc::fgetc(stdin), stdin);
        }
        let result = work(match (*buffer).end.offset_from_unsigned((*buffer).next) {
            0 => &[],
            len => slice::from_raw_parts((*buffer).next, len),
        });
        funlockfile(stdin);
        result
    }
}

/// Whether the descriptor has bytes, or its end, within this many milliseconds. -1 is no limit.
fn is_readable(patience: i32) -> bool {
    let mut readable = libc::pollfd {
        fd: libc::STDIN_FILENO,
        events: libc::POLLIN,
        revents: 0,
    };
    // SAFETY: the pointer is to one `pollfd`, and the count is one.
    unsafe { libc::poll(&mut readable, 1, patience) > 0 }
}

fn peek_into_pipe(to: &mut [u8]) -> io::Result<usize> {
    let (mut copy, inlet) = io::pipe()?;
    // SAFETY: the call has no pointer.
    let len = unsafe { libc::tee(libc::STDIN_FILENO, inlet.as_raw_fd(), to.len(), 0) };
    let len = usize::try_from(len).map_err(|_| io::Error::last_os_error())?;
    copy.read_exact(&mut to[..len]).map(|()| len)
}

impl Source for Stdin {
    fn peek(&mut self, to: &mut [u8]) -> io::Result<usize> {
        match with_buffer(false, |mut bytes| bytes.read(to))? {
            0 if is_regular() => self.file()?.peek(to),
            0 => match peek_into_pipe(to) {
                Err(error) if error.raw_os_error() == Some(libc::EINVAL) => {
                    // The wait comes before the lock, which `exit` may want.
                    while !is_readable(-1) {}
                    with_buffer(true, |mut bytes| bytes.read(to))
                }
                result => result,
            },
            len => Ok(len),
        }
    }

    fn consume(&mut self, len: usize) {
        let mut bytes = vec![0; len];
        let buffered = with_buffer(false, |at_hand| at_hand.len().min(len));
        // SAFETY: `bytes` has room for them.
        unsafe { libc::fread(bytes.as_mut_ptr().cast(), 1, buffered, stdin) };
        if buffered < len && is_readable(0) {
            // They have just been seen there.
            _ = (&**DESCRIPTOR).read(&mut bytes[buffered..]);
        }
    }

    fn file(&mut self) -> io::Result<&File> {
        if is_regular() {
            // SAFETY: C's `stdin` is always there. This gives back what it has read ahead.
            unsafe { libc::fflush(stdin) };
        }
        Ok(&DESCRIPTOR)
    }
}
