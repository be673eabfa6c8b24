//! A kernel `use_NAME` for each function on bytes. A thread replaces its length with the result.

use core::ffi::{c_char, c_void};

use wavelibc::libc::*;

/// The byte that is sought, or that fills a block.
const BYTE: i32 = b'#' as i32;

macro_rules! kernels {
    ($($name:ident: |$first:pat_param, $second:pat_param, $len:pat_param| $result:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "gpu-kernel" fn $name(bytes: *mut c_void, calls: *mut [u32; 3]) {
            // SAFETY: each thread has two offsets and a length, of strings that are its own.
            unsafe {
                let call = &mut *calls.add(wavelibc::gpu::thread_id().x as usize);
                let [$first, $second] = [call[0], call[1]].map(|at| bytes.byte_add(at as usize));
                let $len = call[2] as usize;
                call[2] = $result as u32;
            }
        }
    )*};
}

fn distance<T>(found: *mut T, start: *mut c_void) -> usize {
    if found.is_null() {
        usize::MAX
    } else {
        found.addr() - start.addr()
    }
}

kernels! {
    use_memset: |to, _, len| distance(memset(to, BYTE, len), to);
    use_memcpy: |to, from, len| distance(memcpy(to, from, len), to);
    use_memmove: |to, from, len| distance(memmove(to, from, len), to);
    use_calloc: |_, _, len| calloc(len + 1, 1).cast::<u8>().add(len).read_volatile();
    use_strlen: |text, _, _| strlen(text.cast());
    use_strnlen: |text, _, len| strnlen(text.cast(), len);
    use_strchr: |text, _, _| distance(strchr(text.cast::<c_char>(), BYTE), text);
    use_memchr: |start, _, len| distance(memchr(start, BYTE, len), start);
    use_strcmp: |left, right, _| strcmp(left.cast(), right.cast());
    use_strncmp: |left, right, len| strncmp(left.cast(), right.cast(), len);
    use_memcmp: |left, right, len| memcmp(left, right, len);
}
