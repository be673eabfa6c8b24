//! Kernels for LLVM's server. Each gets a zeroed buffer for results.

use core::ffi::{VaList, c_char};
use core::mem::transmute;
use core::ptr::{null, null_mut};
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc::gpu::{block_dim, block_id, thread_id};
use wavelibc::{
    clearerr, fclose, ferror, fflush, fopen, fprintf, fputc, fputs, fwrite, printf, putchar, puts,
    snprintf, stderr, stdout, vprintf,
};

fn id() -> u32 {
    block_id().x * block_dim().x + thread_id().x
}

/// 299 letters and a NUL.
static LETTERS: [u8; 300] = {
    let mut letters = [0; 300];
    let mut i = 0;
    while i < 299 {
        letters[i] = b'a' + (i % 26) as u8;
        i += 1;
    }
    letters
};

// One call site whose format, number of strings, length and stream all differ by lane.
kernel!(divergent(results: *mut i32) {
    let id = id();
    let tail = &LETTERS[id as usize % 300..];
    let formats = [c"%u none\n", c"%u one %s\n", c"%u two %.5s %s\n"];
    let stream = if id.is_multiple_of(5) { stderr() } else { stdout() };
    if id % 4 == 3 {
        printf!("%u macro %.*s\n", id, tail.len() as i32 - 1, tail);
    } else {
        *results.add(id as usize) = fprintf(stream, formats[id as usize % 3].as_ptr(), id, tail.as_ptr(), c"end".as_ptr());
    }
});

kernel!(one_line_per_wave(results: *mut i32) {
    if thread_id().x == 0 {
        *results.add(block_id().x as usize) = printf(c"wave %u\n".as_ptr(), block_id().x);
    }
});

/// A call that the host has laid out in the buffer.
#[repr(C)]
struct Scripted {
    result: i32,
    /// Where the block has a string's offset in place of its address; 0 ends the list.
    strings: [u16; 14],
    format: [c_char; 480],
    /// The block, from its second word, and then the strings.
    data: [u8; 1536],
}

kernel!(scripted(calls: *mut Scripted) {
    let call = calls.add(id() as usize);
    let data = (&raw mut (*call).data).cast::<u8>();
    for &offset in (*call).strings.iter().take_while(|&&offset| offset != 0) {
        let pointer = data.add(offset.into()).cast::<*mut u8>();
        pointer.write_unaligned(data.add(pointer.read_unaligned().addr()));
    }
    let arguments = transmute::<*mut u8, VaList>(data.add(4));
    (*call).result = vprintf((&raw const (*call).format).cast(), arguments);
});

kernel!(translated(results: *mut i32) {
    printf!("%2$s|%1$-6s|%3$3c|%4$c|%4$d|%5$.3ls|\0%%\n", "a\0%d", None::<&str>, 'é', -0x9f, ['é', 'é']);
    let unterminated = *b"abc";
    *results = printf(c"%.3s\n".as_ptr(), unterminated.as_ptr());
    *results.add(1) = printf(c"%2$d\n".as_ptr(), 1, 2);
    *results.add(2) = printf(c"%2000000000d\n".as_ptr(), 1);
    *results.add(3) = printf(null());
    let mut buffer: [c_char; 8] = [0; 8];
    *results.add(4) = snprintf(buffer.as_mut_ptr(), 8, c"%d".as_ptr(), 1);
});

kernel!(stdio(results: *mut [i32; 16]) {
    let file = fopen(c"out.txt".as_ptr(), c"w".as_ptr());
    fprintf!(file, "%s,", "macro");
    let unwritable = fopen(c"out.txt".as_ptr(), c"r".as_ptr());
    *results = [
        puts(c"puts".as_ptr()),
        putchar(0x141),
        fputs(c"to stderr\n".as_ptr(), stderr()),
        fprintf(file, c"%d,".as_ptr(), 42),
        fwrite(LETTERS.as_ptr().cast(), 13, 23, file) as i32,
        fflush(file),
        ferror(file),
        fclose(file),
        fputc(0x41, unwritable),
        ferror(unwritable),
        {
            clearerr(unwritable);
            ferror(unwritable)
        },
        fopen(c"missing/out.txt".as_ptr(), c"w".as_ptr()).is_null().into(),
        fputs(c"lost".as_ptr(), null_mut()),
        fflush(null_mut()),
        fclose(stdout()),
        ferror(stderr()),
    ];
});

// Safe functions only, on streams that would crash the host's libc.
kernel!(bad_streams(results: *mut [i32; 8]) {
    let made_up = core::ptr::without_provenance_mut(0x1000_0000);
    let closed = fopen(c"closed.txt".as_ptr(), c"w".as_ptr());
    let first_close = fclose(closed);
    fprintf!(made_up, "lost");
    clearerr(made_up);
    *results = [
        first_close,
        fputc(0x41, made_up),
        fflush(made_up),
        ferror(made_up),
        fclose(made_up),
        fputc(0x41, closed),
        fflush(closed),
        fclose(closed),
    ];
});

// Every thread writes to one file and closes it, so some close it while others write.
kernel!(racing_closes(results: *mut [i32; 2]) {
    static FILE: AtomicPtr<wavelibc::FILE> = AtomicPtr::new(null_mut());
    if thread_id().x == 0 {
        FILE.store(fopen(c"race.txt".as_ptr(), c"w".as_ptr()), Relaxed);
    }
    wavelibc::gpu::barrier();
    let file = FILE.load(Relaxed);
    let written = (0..=id() / 64).filter(|_| fputc(0x41, file) > 0).count();
    *results.add(id() as usize) = [written as i32, fclose(file)];
});

kernel!(exits(results: *mut i32) {
    printf!("before\n");
    wavelibc::exit(7);
});

kernel!(panics(results: *mut i32) {
    printf!("before\n");
    *results = LETTERS[300 * thread_id().x as usize].into();
});
