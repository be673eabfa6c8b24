//! Which types each conversion of `printf!` takes, and the wire types that they become.

use core::ffi::CStr;
use core::ptr::NonNull;

use wavelibc_wire::value::UNICODE_CHAR;

pub use super::fields::{Fields, Text};
use crate::Stream;

/// Declares the function that converts an argument, and the trait of the types that it takes.
macro_rules! conversion {
    (
        $(#[$attribute:meta])*
        fn $function:ident($trait:ident) -> $wire:ty { $($($type:ty),* => |$value:ident| $convert:expr;)* }
    ) => {
        $(#[$attribute])*
        pub trait $trait: Copy {
            /// The value that travels.
            fn convert(self) -> $wire;
        }

        $($(impl $trait for $type {
            #[inline(always)]
            fn convert(self) -> $wire {
                let $value = self;
                $convert
            }
        })*)*

        impl<T: $trait> $trait for &T {
            #[inline(always)]
            fn convert(self) -> $wire {
                (*self).convert()
            }
        }

        /// Checks an argument's type and converts it.
        #[inline(always)]
        pub fn $function(argument: impl $trait) -> $wire {
            argument.convert()
        }
    };
}

conversion! {
    /// What `%d` and its kin take.
    #[diagnostic::on_unimplemented(
        message = "`{Self}` does not fit this conversion, which takes an integer of up to 32 bits",
        label = "not an integer of up to 32 bits",
        note = "64-bit integers need a length, as in `%ld` or `%zu`; floats need `%f`, and strings `%s`"
    )]
    fn int(IntArgument) -> u32 {
        i8, i16, i32, u8, u16, u32 => |value| i64::from(value) as u32;
    }
}

conversion! {
    /// What `%ld` and its kin take.
    #[diagnostic::on_unimplemented(
        message = "`{Self}` does not fit this conversion, which takes an integer of up to 64 bits",
        label = "not an integer of up to 64 bits",
        note = "`println!` prints 128-bit integers"
    )]
    fn long(LongArgument) -> u64 {
        i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => |value| value as i128 as u64;
    }
}

conversion! {
    /// What `%c` takes.
    #[diagnostic::on_unimplemented(
        message = "`{Self}` does not fit `%c`, which takes a `char` or an integer of up to 32 bits",
        label = "not a character"
    )]
    fn character(CharArgument) -> u32 {
        i8, i16, i32, u8, u16, u32 => |value| int(value) & 0xff;
        char => |value| u32::from(value) | UNICODE_CHAR;
    }
}

conversion! {
    /// What `%lc` takes.
    #[diagnostic::on_unimplemented(
        message = "`{Self}` does not fit `%lc`, which takes a `char` or an integer of up to 32 bits",
        label = "not a character"
    )]
    fn wide_character(WideCharArgument) -> u32 {
        i8, i16, i32, u8, u16, u32 => |value| int(value);
        char => |value| value.into();
    }
}

conversion! {
    /// What `*` takes.
    #[diagnostic::on_unimplemented(
        message = "`{Self}` does not fit `*`, which takes an `i32`",
        label = "not an `i32`",
        note = "convert the width or precision with `as i32`"
    )]
    fn star(StarArgument) -> u32 {
        i32 => |value| value as u32;
    }
}

/// What `%f` and its kin take.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit this conversion, which takes an `f32` or an `f64`",
    label = "not a float",
    note = "integers need `%d` or `%ld`"
)]
pub trait FloatArgument<Wire>: Copy {
    /// The value that travels.
    fn convert(self) -> Wire;
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl FloatArgument<$float> for $float {
            #[inline(always)]
            fn convert(self) -> Self {
                self
            }
        }
    )*};
}

floats!(f32, f64);

impl<Wire, T: FloatArgument<Wire>> FloatArgument<Wire> for &T {
    #[inline(always)]
    fn convert(self) -> Wire {
        (*self).convert()
    }
}

/// Checks an argument's type and converts it.
#[inline(always)]
pub fn float<Wire>(argument: impl FloatArgument<Wire>) -> Wire {
    argument.convert()
}

/// What `%p` takes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit `%p`, which takes a raw pointer, a shared reference or a `NonNull`",
    label = "not a pointer",
    note = "an address in an integer needs `%#lx`"
)]
pub trait PointerArgument {
    /// The address.
    fn convert(self) -> u64;
}

macro_rules! pointers {
    ($($pointer:ty => |$value:ident| $raw:expr;)*) => {$(
        impl<T: ?Sized> PointerArgument for $pointer {
            #[inline(always)]
            fn convert(self) -> u64 {
                let $value = self;
                $raw.addr() as u64
            }
        }
    )*};
}

pointers! {
    *const T => |pointer| pointer;
    *mut T => |pointer| pointer;
    NonNull<T> => |pointer| pointer.as_ptr();
    &T => |reference| core::ptr::from_ref(reference);
}

/// Checks an argument's type and converts it.
#[inline(always)]
pub fn pointer(argument: impl PointerArgument) -> u64 {
    argument.convert()
}

/// Declares the function that borrows a string argument, and the trait of the types that it takes.
macro_rules! string_conversion {
    (
        $(#[$attribute:meta])*
        fn $function:ident($trait:ident) -> $unit:ty { $([$($generics:tt)*] $type:ty => |$value:ident| $units:expr;)* }
    ) => {
        $(#[$attribute])*
        pub trait $trait {
            /// The characters, or `None` for a null string.
            fn units(&self) -> Option<&[$unit]>;
        }

        string_conversion!(@impl $trait, $unit,
            $([$($generics)*] $type => |$value| Some($units);)*
            [T: $trait + ?Sized] &T => |text| T::units(text);
            [T: $trait + ?Sized] &mut T => |text| T::units(text);
            [T: $trait] Option<T> => |text| text.as_ref()?.units();
        );

        /// Checks an argument's type and borrows its characters.
        #[inline(always)]
        pub fn $function<T: $trait + ?Sized>(argument: &T) -> Text<'_, $unit> {
            Text(argument.units())
        }
    };
    (@impl $trait:ident, $unit:ty, $([$($generics:tt)*] $type:ty => |$value:ident| $units:expr;)*) => {$(
        impl<$($generics)*> $trait for $type {
            #[inline(always)]
            fn units(&self) -> Option<&[$unit]> {
                let $value = self;
                $units
            }
        }
    )*};
}

string_conversion! {
    /// What `%s` takes.
    #[diagnostic::on_unimplemented(
        message = "`{Self}` does not fit `%s`, which takes a `&str`, a `&CStr` or a `&[u8]`",
        label = "not a string",
        note = "for a raw pointer, use `CStr::from_ptr` or the C function `printf`"
    )]
    fn string(StringArgument) -> u8 {
        [] str => |text| text.as_bytes();
        [] CStr => |text| text.to_bytes();
        [] [u8] => |text| text;
        [const N: usize] [u8; N] => |text| text;
        [const N: usize, L: heapless::LenType] heapless::String<N, L> => |text| text.as_bytes();
        [const N: usize, L: heapless::LenType] heapless::Vec<u8, N, L> => |text| text;
    }
}

string_conversion! {
    /// What `%ls` takes.
    #[diagnostic::on_unimplemented(
        message = "`{Self}` does not fit `%ls`, which takes a slice or array of `char`, `u32` or `i32`",
        label = "not a wide string",
        note = "a `&str` needs `%s`"
    )]
    fn wide_string(WideStringArgument) -> u32 {
        [T: WideUnit] [T] => |text| wide_units(text);
        [T: WideUnit, const N: usize] [T; N] => |text| wide_units(text);
    }
}

/// A character of a wide string.
///
/// # Safety
/// A value is also a valid, aligned `u32`.
#[diagnostic::on_unimplemented(
    message = "`%ls` takes characters of type `char`, `u32` or `i32`, not `{Self}`"
)]
pub unsafe trait WideUnit {}

// SAFETY: a `char` has the size and alignment of a `u32`, and no padding.
unsafe impl WideUnit for char {}
// SAFETY: it is one.
unsafe impl WideUnit for u32 {}
// SAFETY: an `i32` has the size and alignment of a `u32`, and no padding.
unsafe impl WideUnit for i32 {}

#[inline(always)]
fn wide_units<T: WideUnit>(text: &[T]) -> &[u32] {
    // SAFETY: each `WideUnit` is a valid, aligned `u32`.
    unsafe { core::slice::from_raw_parts(text.as_ptr().cast(), text.len()) }
}

/// What a vector conversion of `N` elements takes. `E` is the element's type, unsigned if an integer.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit this vector conversion, which takes `[{E}; {N}]`",
    label = "not an array of that length and element type",
    note = "integer elements may have either sign, and halves are `u16` bit patterns"
)]
pub trait VectorArgument<E, const N: usize>: Copy {
    /// The elements that travel.
    fn convert(self) -> [E; N];
}

macro_rules! vectors {
    ($($wire:ty: $($element:ty),*;)*) => {$($(
        impl<const N: usize> VectorArgument<$wire, N> for [$element; N] {
            #[inline(always)]
            fn convert(self) -> [$wire; N] {
                self.map(|element| element as $wire)
            }
        }
    )*)*};
}

vectors! {
    u8: u8, i8;
    u16: u16, i16;
    u32: u32, i32;
    u64: u64, i64, usize, isize;
    f32: f32;
    f64: f64;
}

impl<E, const N: usize, T: VectorArgument<E, N>> VectorArgument<E, N> for &T {
    #[inline(always)]
    fn convert(self) -> [E; N] {
        (*self).convert()
    }
}

/// Checks an argument's type and converts it.
#[inline(always)]
pub fn vector<E, const N: usize>(argument: impl VectorArgument<E, N>) -> [E; N] {
    argument.convert()
}

/// Checks the type of `fprintf!`'s first argument.
#[inline(always)]
pub fn stream(stream: Stream) -> Stream {
    stream
}
