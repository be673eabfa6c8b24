//! Streams in memory. The host keeps each as a temporary file, so that every function works on it. What
//! was written is copied into the program's memory where glibc would flush: at `fflush`, `fseek` and `fclose`.

use core::ffi::{c_char, c_int, c_void};
use core::ptr::{null, null_mut, without_provenance_mut};
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc_wire::call::Op;
use wavelibc_wire::input::{WINDOWS, window_of};

use super::descriptors::flags_of;
use super::{EOF, ftell};
use crate::Stream;
use crate::libc::host::descriptor_of;
use crate::libc::{
    O_ACCMODE, O_APPEND, O_RDONLY, O_WRONLY, calloc, free, malloc, pread, realloc, strnlen,
};
use crate::parts::{is_used, uses};
use crate::request::{Input, Request};

struct Memory {
    stream: Stream,
    /// Null if the program cannot see the bytes, or the stream cannot change them.
    bytes: *mut u8,
    room: usize,
    /// The bytes of the contents.
    len: usize,
    /// Where the writes since the last copy have started.
    start: usize,
    appends: bool,
    /// Where `open_memstream` tells the program of its block and its length.
    told: Option<(*mut *mut c_char, *mut usize)>,
}

/// No two open streams have the same window. The program orders the opening of one before its use.
static ALL: [AtomicPtr<Memory>; WINDOWS as usize] = [const { AtomicPtr::new(null_mut()) }; _];

fn slot(stream: Stream) -> &'static AtomicPtr<Memory> {
    &ALL[window_of(stream.addr() as u32)]
}

/// Other threads may write to the stream meanwhile, but only one may flush it, move in it or close it.
#[inline(always)]
fn find(stream: Stream) -> Option<&'static mut Memory> {
    // SAFETY: a slot holds null or an open stream's record.
    is_used!(memory_streams)
        .then(|| unsafe { slot(stream).load(Relaxed).as_mut() })?
        .filter(|memory| memory.stream == stream)
}

#[inline(always)]
pub(super) fn has(stream: Stream) -> bool {
    find(stream).is_some()
}

/// Brings the program's memory up to date: that of all streams, if this is null. Returns 0 or `EOF`.
#[inline(always)]
pub(super) fn copy_back(stream: Stream) -> c_int {
    if !is_used!(memory_streams) {
        return 0;
    }
    let slots = if stream.is_null() {
        &ALL[..]
    } else {
        core::slice::from_ref(slot(stream))
    };
    // SAFETY: a slot holds null or an open stream's record.
    let open = slots
        .iter()
        .filter_map(|slot| unsafe { slot.load(Relaxed).as_mut() });
    let chosen = open.filter(|memory| stream.is_null() || memory.stream == stream);
    chosen.fold(0, |status, memory| {
        memory.copy_back().map_or(EOF, |()| status)
    })
}

/// The stream has been moved, after [`copy_back`].
#[inline(always)]
pub(super) fn note_move(stream: Stream) {
    if let Some(memory) = find(stream).filter(|memory| !memory.appends) {
        memory.start = ftell(stream).max(0) as usize;
    }
}

/// The stream is about to be closed. Returns 0 or `EOF`.
#[inline(always)]
pub(super) fn forget(stream: Stream) -> c_int {
    find(stream).map_or(0, |memory| {
        let status = memory.copy_back().map_or(EOF, |()| 0);
        // SAFETY: the record is the heap's, and no slot has it any more.
        unsafe {
            memory
                .told
                .inspect(|(_, len)| memory.bytes.add(**len).write(0));
            free(slot(stream).swap(null_mut(), Relaxed).cast());
        }
        status
    })
}

impl Memory {
    /// Writes go forward, so all that has changed lies between the last place and this one.
    #[cold]
    #[optimize(size)]
    fn copy_back(&mut self) -> Option<()> {
        if self.bytes.is_null() {
            return Some(());
        }
        let end = usize::try_from(ftell(self.stream)).ok()?;
        // SAFETY: the host keeps the position within the room of `fmemopen`, and the block of
        // `open_memstream` is the heap's and grows first. The program has given both places.
        unsafe {
            if let Some((bytes, len)) = self.told {
                if end >= self.room {
                    let room = (end + 1).max(2 * self.room);
                    self.bytes = Some(realloc(self.bytes.cast(), room).cast::<u8>())
                        .filter(|block| !block.is_null())?;
                    self.bytes.add(self.room).write_bytes(0, room - self.room);
                    self.room = room;
                }
                (*bytes, *len) = (self.bytes.cast(), end);
            }
            let (start, descriptor) = (
                self.start.min(end),
                descriptor_of(self.stream.addr() as i64),
            );
            let copied = usize::try_from(pread(
                descriptor,
                self.bytes.add(start).cast(),
                end - start,
                start as i64,
            ))
            .ok()?;
            if copied > 0 && end > self.len {
                self.len = end;
                // As in glibc, a text that fills the buffer loses its last byte to the NUL, unless it is appended.
                if *self.bytes.add(end - 1) != 0 && (end < self.room || !self.appends) {
                    self.bytes.add(end.min(self.room - 1)).write(0);
                }
            }
        }
        self.start = if self.appends { self.len } else { end };
        Some(())
    }

    /// # Safety
    /// `contents` has `self.len` bytes.
    unsafe fn open(self, flags: c_int, limit: usize, contents: *const u8) -> Stream {
        uses!(memory_streams);
        let record = malloc(size_of::<Memory>()).cast::<Memory>();
        if record.is_null() {
            return null_mut();
        }
        let request = Request::new(Op::OpenMemory)
            .number(0, flags as u32)
            .halves(1, limit as u64);
        // SAFETY: the caller's promise, and the record has that size.
        unsafe {
            let handle @ 0.. = request
                .input(0, Input::counted(contents, self.len))
                .send()
                .value
            else {
                free(record.cast());
                return null_mut();
            };
            let stream = without_provenance_mut(handle as usize);
            record.write(Memory { stream, ..self });
            slot(stream).store(record, Relaxed);
            stream
        }
    }
}

/// A stream on `room` bytes, which are the program's unless it gives null. Null if that fails.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn fmemopen(bytes: *mut c_void, room: usize, mode: *const c_char) -> Stream {
    // SAFETY: the caller passes a C string, and null or that room.
    unsafe {
        let Some(flags) = flags_of(mode) else {
            return null_mut();
        };
        let len = match *mode as u8 {
            b'r' => room,
            b'a' if !bytes.is_null() => strnlen(bytes.cast(), room),
            _ => 0,
        };
        if *mode as u8 == b'w' && flags != O_WRONLY && room > 0 && !bytes.is_null() {
            bytes.cast::<u8>().write(0);
        }
        let appends = flags & O_APPEND != 0;
        let memory = Memory {
            stream: null_mut(),
            bytes: if flags & O_ACCMODE == O_RDONLY {
                null_mut()
            } else {
                bytes.cast()
            },
            room,
            len,
            start: if appends { len } else { 0 },
            appends,
            told: None,
        };
        memory.open(flags, room, bytes.cast())
    }
}

/// A stream that writes into a block of the heap, which grows. Null if that fails.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn open_memstream(bytes: *mut *mut c_char, len: *mut usize) -> Stream {
    let memory = Memory {
        stream: null_mut(),
        bytes: calloc(1, 1).cast(),
        room: 1,
        len: 0,
        start: 0,
        appends: false,
        told: Some((bytes, len)),
    };
    let block = memory.bytes;
    // SAFETY: there are no contents, and the block is null or the heap's.
    unsafe {
        let stream = if block.is_null() {
            null_mut()
        } else {
            memory.open(O_WRONLY, usize::MAX, null())
        };
        if stream.is_null() {
            free(block.cast());
        }
        stream
    }
}
