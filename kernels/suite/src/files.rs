//! Kernels that write files.

use core::ffi::c_char;
use core::ptr::without_provenance_mut;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::Relaxed;

use wavelibc::{FILE, clearerr, fclose, ferror, fflush, fopen, fprintf, fputs, printf};

static TABLE: AtomicPtr<FILE> = AtomicPtr::new(core::ptr::null_mut());

/// One workgroup writes a table: odd rows with the macro, even ones with C's `fprintf`.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn csv() {
    let id = crate::id();
    // SAFETY: the strings are C strings, and the arguments match the format.
    unsafe {
        if id == 0 {
            TABLE.store(fopen(c"table.csv".as_ptr(), c"w".as_ptr()), Relaxed);
            fputs(c"id,half,name\n".as_ptr(), TABLE.load(Relaxed));
        }
        wavelibc::gpu::barrier();
        let file = TABLE.load(Relaxed);
        if id.is_multiple_of(2) {
            wavelibc::fprintf(
                file,
                c"%u,%.1f,%s\n".as_ptr(),
                id,
                f64::from(id) / 2.0,
                c"row".as_ptr(),
            );
        } else {
            fprintf!(file, "%u,%.1f,%s\n", id, id as f32 / 2.0, "row");
        }
        wavelibc::gpu::barrier();
        if id == 0 {
            printf!("%d\n", fclose(file));
        }
    }
}

/// Writes a line to `path`, and leaves the file open.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn open_and_write(path: *const c_char, mode: *const c_char) {
    // SAFETY: both are C strings.
    let file = unsafe { fopen(path, mode) };
    if file.is_null() {
        printf!("null\n");
    } else {
        fprintf!(file, "line\n");
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn bad_streams() {
    // SAFETY: the strings are C strings; a stream is never dereferenced.
    unsafe {
        let closed = fopen(c"closed".as_ptr(), c"w".as_ptr());
        fclose(closed);
        fopen(c"next".as_ptr(), c"w".as_ptr());
        let like_stdout = wavelibc::stdout().addr() | 1 << 32;
        for stream in [
            closed,
            without_provenance_mut(0xdead_beef),
            without_provenance_mut(3),
            without_provenance_mut(like_stdout),
        ] {
            fprintf!(stream, "lost\n");
            clearerr(stream);
            let (printed, put) = (
                wavelibc::fprintf(stream, c"lost\n".as_ptr()),
                fputs(c"lost".as_ptr(), stream),
            );
            printf!(
                "%d %d %d %d %d\n",
                printed,
                put,
                fflush(stream),
                fclose(stream),
                ferror(stream)
            );
        }
    }
}

/// For a sink that fails once.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn error_indicator() {
    let stream = wavelibc::stdout();
    // SAFETY: the string is a C string.
    let put = unsafe { fputs(c"lost\n".as_ptr(), stream) };
    let before = ferror(stream);
    clearerr(stream);
    printf!("%d %d %d\n", put, before, ferror(stream));
}
