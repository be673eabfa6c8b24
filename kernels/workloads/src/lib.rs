//! The kernels whose cost is measured. Each adds 1 to its thread's element, and prints before that.

#![no_std]
#![feature(abi_gpu_kernel)]

use core::ffi::CStr;

use wavelibc::printf;

const REFERENCE: &CStr = c"i=%d x=%f\n";

macro_rules! workloads {
    ($($(#[$condition:meta])* $name:ident: |$i:pat_param, $x:pat_param| $body:expr;)*) => {$(
        $(#[$condition])*
        #[unsafe(no_mangle)]
        unsafe extern "gpu-kernel" fn $name(values: *mut f32) {
            let i = wavelibc::gpu::thread_id().x as i32;
            // SAFETY: `values` has an element for each thread of a workgroup.
            let value = unsafe { &mut *values.add(i as usize) };
            let x = *value;
            let ($i, $x) = (i, x);
            $body;
            *value = x + 1.0;
        }
    )*};
}

/// Each format differs, so that the compiler has no calls to merge.
macro_rules! sites {
    ($i:ident, $x:ident, $($format:literal)*) => {{ $(printf!($format, $i, $x);)* }};
}

/// 1 for every value that is passed, but the compiler must be ready for any number in each lane.
fn trips(x: f32) -> i32 {
    1 + x.to_bits().saturating_sub(1 << 31) as i32
}

workloads! {
    no_print: |_, _| {};
    reference: |i, x| printf!("i=%d x=%f\n", i, x);
    literal: |_, _| printf!("hello from the kernel\n");
    two_strings: |_, _| printf!("%s and %s\n", "first", "the second string");
    sixteen_arguments: |i, x| printf!(
        "%d %f %d %f %d %f %d %f %d %f %d %f %d %f %d %f\n",
        i, x, i + 1, x + 1.0, i + 2, x + 2.0, i + 3, x + 3.0,
        i + 4, x + 4.0, i + 5, x + 5.0, i + 6, x + 6.0, i + 7, x + 7.0
    );
    one_lane: |i, x| if i == 0 { printf!("i=%d x=%f\n", i, x) };
    never_taken: |i, x| if x < 0.0 { printf!("i=%d x=%f\n", i, x) };
    twenty_sites: |i, x| sites!(
        i, x,
        "a i=%d x=%f\n" "b i=%d x=%f\n" "c i=%d x=%f\n" "d i=%d x=%f\n" "e i=%d x=%f\n"
        "f i=%d x=%f\n" "g i=%d x=%f\n" "h i=%d x=%f\n" "i i=%d x=%f\n" "j i=%d x=%f\n"
        "k i=%d x=%f\n" "l i=%d x=%f\n" "m i=%d x=%f\n" "n i=%d x=%f\n" "o i=%d x=%f\n"
        "p i=%d x=%f\n" "q i=%d x=%f\n" "r i=%d x=%f\n" "s i=%d x=%f\n" "t i=%d x=%f\n"
    );
    in_a_loop: |i, x| for step in 0..trips(x) { printf!("i=%d x=%f\n", i + step, x) };
    #[cfg(not(feature = "llvm-rpc"))]
    rust_reference: |i, x| wavelibc::println!("i={i} x={x:.6}");
    #[cfg(feature = "format-integer")]
    format_integer: |i, x| wavelibc::println!("{} x={x:.6}", format_args!("i={i}"));
    #[cfg(feature = "format-all")]
    format_all: |i, x| wavelibc::println!("{}", format_args!("i={i} x={x:.6}"));
    // SAFETY: the arguments match the format.
    c_reference: |i, x| unsafe { wavelibc::printf(REFERENCE.as_ptr(), i, f64::from(x)) };
    // SAFETY: as above.
    c_two_strings: |_, _| unsafe { wavelibc::printf(c"%s and %s\n".as_ptr(), c"first".as_ptr(), c"the second string".as_ptr()) };
    // SAFETY: as above, and the offset is 0.
    c_run_time_strings: |_, x| unsafe {
        let [first, second] = [c"first", c"the second string"].map(|text| text.as_ptr().add((x < 0.0).into()));
        wavelibc::printf(c"%s and %s\n".as_ptr(), first, second)
    };
    // SAFETY: the text is a C string.
    c_puts: |_, _| unsafe { wavelibc::puts(c"hello from the kernel".as_ptr()) };
    // SAFETY: the arguments match the format.
    c_result_used: |i, x| if unsafe { wavelibc::printf(REFERENCE.as_ptr(), i, f64::from(x)) } < 0 { return };
    c_result_used_in_a_loop: |i, x| for step in 0..trips(x) {
        // SAFETY: the arguments match the format.
        if unsafe { wavelibc::printf(REFERENCE.as_ptr(), i + step, f64::from(x)) } < 0 { return }
    };
    // SAFETY: the arguments match both formats.
    c_run_time_format: |i, x| unsafe { wavelibc::printf(if x < 0.0 { c"%d %f\n" } else { REFERENCE }.as_ptr(), i, f64::from(x)) };
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn bounds_check(values: *mut f32, len: usize) {
    // SAFETY: `values` has `len` elements.
    let values = unsafe { core::slice::from_raw_parts_mut(values, len) };
    values[wavelibc::gpu::thread_id().x as usize] += 1.0;
}
