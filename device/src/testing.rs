//! What `#[wavelibc::test]` expands to.
//!
//! On a GPU a test is a kernel and a description. The description is a call site that is never
//! called, so the command finds it in ELF and in PTX without loading either. Its text is
//! `wavelibc-test`, then ` KEY=VALUE` for each field. Values are in hexadecimal, which keeps the
//! text a valid C format, and numbers in them are little-endian `u32`s.

use core::fmt::Debug;

const HEADING: &str = "wavelibc-test";

type Fields<'a> = &'a [(&'a str, &'a [u8])];

/// A test's kernel and description.
#[cfg(gpu)]
#[doc(hidden)]
#[macro_export]
#[allow_internal_unstable(abi_gpu_kernel)]
macro_rules! __test {
    (
        on_cpu: $on_cpu:tt
        on_gpu: { $function:item }
        kernel: $kernel:literal,
        call: $call:expr,
        fields: [$($field:expr,)*]
    ) => {
        $function

        const _: () = {
            #[unsafe(export_name = $kernel)]
            extern "gpu-kernel" fn __wavelibc_kernel() {
                $call
            }

            use $crate::__private as __wavelibc;
            const __FIELDS: &[(&str, &[u8])] = &[("kernel", $kernel.as_bytes()), $($field),*];
            const __TEXT: [u8; __wavelibc::testing::describe_test(__FIELDS, &mut [])] = {
                let mut text = [0; _];
                __wavelibc::testing::describe_test(__FIELDS, &mut text);
                text
            };
            const __DESCRIPTOR: __wavelibc::Descriptor<'static> = __wavelibc::Descriptor {
                kind: __wavelibc::Kind::C,
                text: &__TEXT,
                file: ::core::file!(),
                line: ::core::line!(),
                column: ::core::column!(),
            };
            // Not `__intern!`, which leaves nothing behind under `no-print`.
            #[unsafe(link_section = ".AMDGPU.comment.wavelibc")]
            #[used]
            static __BYTES: [u8; __DESCRIPTOR.encoded_len()] = __DESCRIPTOR.encode();
        };
    };
}

/// An ordinary test. Its options are checked as on a GPU.
#[cfg(not(gpu))]
#[doc(hidden)]
#[macro_export]
macro_rules! __test {
    (
        on_cpu: { $($function:tt)* }
        on_gpu: $on_gpu:tt
        kernel: $kernel:literal,
        call: $call:expr,
        fields: [$($field:expr,)*]
    ) => {
        #[::core::prelude::v1::test]
        $($function)*

        const _: &[(&str, &[u8])] = &[$($field),*];
    };
}

/// Fails the test if it returned an error. `$result` is a reference, so that a wrong type is blamed
/// on the test.
#[doc(hidden)]
#[macro_export]
macro_rules! __check_test_result {
    ($result:expr) => {
        if let ::core::option::Option::Some(error) =
            $crate::__private::testing::TestResult::error($result)
        {
            $crate::assert!(false, "Error: {:?}", error);
        }
    };
}

/// Writes as much of a test's description as fits, and returns its whole length.
pub const fn describe_test(mut fields: Fields<'_>, text: &mut [u8]) -> usize {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut end = append(text, 0, HEADING.as_bytes());
    while let [(key, value), other_fields @ ..] = fields {
        end = append(text, end, b" ");
        end = append(text, end, key.as_bytes());
        end = append(text, end, b"=");
        let mut value = *value;
        while let [byte, rest @ ..] = value {
            let byte = *byte as usize;
            end = append(text, end, &[DIGITS[byte >> 4], DIGITS[byte & 15]]);
            value = rest;
        }
        fields = other_fields;
    }
    end
}

/// The field for `grid` or `block`.
#[track_caller]
pub const fn test_extent<E: Extent>(extent: E) -> [u8; 12] {
    let mut field = [0; 12];
    let mut axis = 0;
    while axis < 3 {
        let size = match axis < size_of::<E>() / size_of::<E::Axis>() {
            // SAFETY: an `Extent` is an array of its `Axis`, or one alone, and has this axis.
            true => narrow(unsafe { *(&raw const extent).cast::<E::Axis>().add(axis) }),
            false => 1,
        };
        assert!(size > 0, "each dimension of a launch is at least 1");
        append(&mut field, 4 * axis, &size.to_le_bytes());
        axis += 1;
    }
    field
}

/// The field for a number of bytes.
#[track_caller]
pub const fn test_bytes(bytes: impl Integer) -> [u8; 4] {
    narrow(bytes).to_le_bytes()
}

/// Puts `bytes` at `end`, as far as they fit, and returns the new end.
const fn append(text: &mut [u8], mut end: usize, mut bytes: &[u8]) -> usize {
    while let [byte, rest @ ..] = bytes {
        if end < text.len() {
            text[end] = *byte;
        }
        (end, bytes) = (end + 1, rest);
    }
    end
}

/// A constant cannot call a trait's method, so this goes by the type's size.
#[track_caller]
const fn narrow<I: Integer>(number: I) -> u32 {
    let place = &raw const number;
    // SAFETY: `I` is an integer of the size that is read.
    let wide = unsafe {
        match size_of::<I>() {
            1 => *place.cast::<u8>() as u64,
            2 => *place.cast::<u16>() as u64,
            4 => *place.cast::<u32>() as u64,
            _ => *place.cast::<u64>(),
        }
    };
    assert!(
        wide <= I::MAX && wide <= u32::MAX as u64,
        "a launch's size cannot be negative, or 2^32 or more"
    );
    wide as u32
}

/// A primitive integer of up to 64 bits.
#[diagnostic::on_unimplemented(message = "a size must be an integer, not `{Self}`")]
pub trait Integer: Copy {
    /// The type's greatest value.
    const MAX: u64;
}

/// One to three dimensions.
#[diagnostic::on_unimplemented(
    message = "`grid` and `block` take an integer, `[x, y]` or `[x, y, z]`, not `{Self}`"
)]
pub trait Extent: Copy {
    /// The type of each dimension.
    type Axis: Integer;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integer for $type {
            const MAX: u64 = <$type>::MAX as u64;
        }
    )*};
}

macro_rules! extents {
    ($($extent:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<I: Integer> Extent for $extent {
            type Axis = I;
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
extents!(I, [I; 1], [I; 2], [I; 3]);

/// What a test may return.
#[diagnostic::on_unimplemented(
    message = "a test returns `()` or `Result<(), E>` with `E: Debug`, not `{Self}`"
)]
pub trait TestResult {
    /// Why the test has failed, if it has.
    fn error(&self) -> Option<&dyn Debug>;
}

impl TestResult for () {
    fn error(&self) -> Option<&dyn Debug> {
        None
    }
}

impl<T: TestResult, E: Debug> TestResult for Result<T, E> {
    fn error(&self) -> Option<&dyn Debug> {
        match self {
            Ok(inner) => inner.error(),
            Err(error) => Some(error),
        }
    }
}
