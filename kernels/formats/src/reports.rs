//! Calls that other GPU printfs got wrong.

use core::ffi::CStr;
use core::ptr::{null, without_provenance};

use wavelibc::printf;

/// Makes each call through the macro and through the function. An argument that C passes in
/// another form is followed by `=>` and the function that converts it.
macro_rules! both_kinds {
    ($(($format:literal $(, $argument:expr $(=> $promote:path)?)*);)*) => {
        kernel!(reports_macro() {
            $(printf!($format $(, $argument)*);)*
        });

        kernel!(reports_function(counts: *mut [i32; 16]) {
            *counts = [$(printf($format.as_ptr() $(, $($promote)?($argument))*)),*];
        });
    };
}

fn pointer(text: impl Into<Option<&'static CStr>>) -> *const u8 {
    text.into().map_or(null(), |text| text.as_ptr().cast())
}

const NULL: Option<&CStr> = None;

both_kinds! {
    (c"[%12s|%d|%-3s|%d]\n", c"ab" => pointer, 7, c"abcdefghijk" => pointer, 8);
    (c"[%.2s|%d]\n", c"abcdefghijklmnopq" => pointer, 9);
    (c"50%% of %d%%s\n", 8);
    (c"%F %A %F %.1a\n", 1.5, 0.75, f64::INFINITY, 2.0);
    (c"");
    (c"<%s>%d\n", c"" => pointer, 3);
    (c"<%s|%.3s|%8s>\n", NULL => pointer, NULL => pointer, NULL => pointer);
    (c"%zu %td %jd %d\n", 5_000_000_000usize, -2isize, -3i64, 4);
    (c"%hhd %hhu %hd %hhx\n", 200, 300, 70000, -1);
    (
        c"%d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d \
          %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d\n",
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
        21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40
    );
    (c"%f %f %d\n", 2.5f32 => f64::from, 0.1f32 => f64::from, 6);
    // The half nearest to 0.1, and the largest half.
    (c"%f %g\n", 1638.0f32 / 16384.0 => f64::from, 65504.0f32 => f64::from);
    (c"%d %u %lld %d\n", -7, 4_294_967_289u32, i64::MIN, i32::from(true));
    (c"%d %lld %d %f %c %p %p\n", 1, 0x2_0000_0003i64, 4, 5.5, 122, without_provenance::<u8>(0x7f00_1234_5678), null::<u8>());
    (c"failed: %s\n", c"i % n == 0 && j %s" => pointer);
    (c"%5d|%s\n", 42, c"xyz" => pointer);
}

kernel!(halves() {
    printf!("%v2hf %v2hg\n", [0x2e66u16, 0x7bff], [0x2e66u16, 0x7bff]);
});

kernel!(refused(counts: *mut [i32; 16]) {
    let mut written = 77;
    (*counts)[0] = printf(c"load %d %".as_ptr(), 5);
    (*counts)[1] = printf(c"ab%n".as_ptr(), &raw mut written);
    (*counts)[2] = printf(c"%2147483647d\n".as_ptr(), 1);
    printf!("%2147483647d\n", 1);
    (*counts)[3] = printf(c"a=%d\n".as_ptr(), 1, 2, 3.0);
    (*counts)[4] = written;
});
