//! Kernels that read.

use core::ffi::c_char;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicPtr, AtomicU32};

use wavelibc::libc::*;
use wavelibc::{printf, println};

use crate::id;

static SHARED: AtomicPtr<FILE> = AtomicPtr::new(stdin());

/// Makes the file `input` the stream of later launches, in place of standard input.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn open_input() {
    // SAFETY: both are C strings.
    SHARED.store(unsafe { fopen(c"input".as_ptr(), c"r".as_ptr()) }, Relaxed);
}

/// Every thread takes lines of two numbers until none is left, each in its own way.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn share_lines() {
    let stream = SHARED.load(Relaxed);
    let (mut line, mut first, mut second) = ([0 as c_char; 16], 0, 0);
    // SAFETY: the formats match their arguments, and a line has 12 bytes.
    unsafe {
        loop {
            let format = c"%d %d%*c".as_ptr();
            let is_read = match id() % 3 {
                0 => fscanf(stream, format, &raw mut first, &raw mut second) == 2,
                way => {
                    let has_line = match way {
                        1 => !fgets(line.as_mut_ptr(), 16, stream).is_null(),
                        _ => fread(line.as_mut_ptr().cast(), 12, 1, stream) == 1,
                    };
                    has_line && sscanf(line.as_ptr(), format, &raw mut first, &raw mut second) == 2
                }
            };
            if !is_read {
                return;
            }
            printf!("%05d %05d\n", first, second);
        }
    }
}

/// Prints one line of standard input in capitals.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn echo_line() {
    while wavelibc::putchar(toupper(getchar())) != b'\n'.into() {}
}

/// Counts each value of byte. Threads take more than one at a time only if `mixes` is set.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn share_bytes(counts: *const [AtomicU32; 256], mixes: u32) {
    let stream = SHARED.load(Relaxed);
    // SAFETY: there are that many counts.
    let count = |byte: u8| _ = unsafe { &*counts }[usize::from(byte)].fetch_add(1, Relaxed);
    let mut turn = id();
    while let Ok(byte) = u8::try_from(getc(stream)) {
        count(byte);
        turn += 1;
        if mixes == 1 && turn.is_multiple_of(37) {
            let mut bytes = [0u8; 5];
            // SAFETY: the buffer has that room.
            let len = unsafe { fread(bytes.as_mut_ptr().cast(), 1, bytes.len(), stream) };
            bytes.into_iter().take(len).for_each(count);
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn read_block(to: *mut u8, len: usize) {
    // SAFETY: the buffer has that room.
    println!("{}", unsafe {
        fread(to.cast(), 1, len, SHARED.load(Relaxed))
    });
}

/// Prints what comes of opening `path` in a mode. The mode `-` removes it, `>NEW` renames it, and
/// `=MODE` opens it to append and then again.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn reach(path: *const c_char, mode: *const c_char) {
    let (mut line, mut room) = (null_mut(), 0);
    // SAFETY: both are C strings, and so is a line.
    unsafe {
        let file = match *mode as u8 {
            b'-' => return println!("{} {}", remove(path), errno()),
            b'>' => return println!("{} {}", rename(path, mode.add(1)), errno()),
            b'=' => freopen(null_mut(), mode.add(1), fopen(path, c"a".as_ptr())),
            _ => fopen(path, mode),
        };
        if file.is_null() {
            return println!("null {}", errno());
        }
        rewind(file);
        match getline(&raw mut line, &raw mut room, file) {
            -1 => println!("nothing"),
            _ => printf!("%s\n", core::ffi::CStr::from_ptr(line)),
        }
    }
}
