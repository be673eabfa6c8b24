//! Which types each style of a Rust placeholder takes.

use core::ptr::NonNull;

use super::Format;
use super::format::Borrowed;

/// The size of the tag and id that start a struct or variant.
pub const SHAPE_SIZE: Option<u32> = Some(6);

/// Declares the function that checks an argument, and the trait of the types that it takes.
macro_rules! style {
    ($(#[$attribute:meta])* fn $function:ident($trait:ident) { $($type:ty),* }) => {
        $(#[$attribute])*
        pub trait $trait: Format {}

        style!(@impl $trait, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize $(, $type)*);
        impl<T: $trait + ?Sized> $trait for &T {}
        impl<T: $trait + ?Sized> $trait for &mut T {}

        /// Checks an argument's type.
        #[inline(always)]
        pub fn $function<T: $trait + ?Sized>(argument: &T) -> Borrowed<'_, T> {
            Borrowed::new(argument)
        }
    };
    (@impl $trait:ident, $($type:ty),*) => {
        $(impl $trait for $type {})*
    };
}

style! {
    /// What `{}` takes.
    #[diagnostic::on_unimplemented(
        message = "wavelibc cannot print `{Self}` with `{{}}`",
        label = "not a number, `bool`, `char` or string",
        note = "use `{{:?}}`, and add `#[derive(wavelibc::Format)]` to a type of your own; \
                `Display` implementations do not run on the GPU"
    )]
    fn display(DisplayArgument) { f32, f64, bool, char, str }
}

impl<const N: usize, L: heapless::LenType> DisplayArgument for heapless::String<N, L> {}

style! {
    /// What `{:x}`, `{:X}`, `{:o}` and `{:b}` take.
    #[diagnostic::on_unimplemented(
        message = "wavelibc cannot print `{Self}` with `x`, `X`, `o` or `b`",
        label = "not an integer",
        note = "`{{:x?}}` prints the integers inside a value in hexadecimal, and `.to_bits()` gives those of a float"
    )]
    fn radix(RadixArgument) {}
}

style! {
    /// What `{:e}` and `{:E}` take.
    #[diagnostic::on_unimplemented(message = "wavelibc cannot print `{Self}` with `e` or `E`", label = "not a number")]
    fn exponent(ExponentArgument) { f32, f64 }
}

/// Borrows a `{:?}` argument. Sending it checks its type; a bound here would repeat the error.
#[inline(always)]
pub fn debug<T: ?Sized>(argument: &T) -> Borrowed<'_, T> {
    Borrowed::new(argument)
}

/// Checks the type of a width or precision.
#[inline(always)]
pub fn count(argument: &usize) -> usize {
    *argument
}

/// What `{:p}` takes.
#[diagnostic::on_unimplemented(
    message = "wavelibc cannot print `{Self}` with `{{:p}}`",
    label = "not a raw pointer, a reference or a `NonNull`"
)]
pub trait AddressArgument<T: ?Sized> {
    /// It, as a raw pointer.
    fn raw(&self) -> *const T;
}

macro_rules! addresses {
    ($($pointer:ty => |$value:ident| $raw:expr;)*) => {$(
        impl<T: ?Sized> AddressArgument<T> for $pointer {
            #[inline(always)]
            fn raw(&self) -> *const T {
                let $value = self;
                $raw
            }
        }
    )*};
}

addresses! {
    *const T => |pointer| *pointer;
    *mut T => |pointer| *pointer;
    NonNull<T> => |pointer| pointer.as_ptr();
    &T => |reference| *reference;
    &mut T => |reference| &raw const **reference;
}

/// Checks an argument's type and takes its address.
#[inline(always)]
pub fn address<T: ?Sized>(argument: &impl AddressArgument<T>) -> *const T {
    argument.raw()
}
