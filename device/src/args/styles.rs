//! Which types each style of a placeholder sends as they are, and what becomes of the others.
//!
//! The macros call a method of [`Argument`]. Rust takes the inherent one if the type meets its
//! bound, and else that of [`OnDevice`].

use core::fmt::{self, Debug};
use core::num::{NonZero, Saturating, Wrapping};
use core::ptr::NonNull;

use super::format::Shown;
use super::formatting::{Formatted, Options, Placed};
use super::parts::Borrowed;
use super::types::Pointee;
use super::{Encode, Format};

/// An argument of a placeholder.
pub struct Argument<'a, T: ?Sized>(Borrowed<'a, T>);

/// Borrows an argument.
#[inline(always)]
pub fn argument<T: ?Sized>(value: &T) -> Argument<'_, T> {
    Argument(Borrowed::new(value))
}

/// Checks the type of a width or precision.
#[inline(always)]
pub fn count(argument: &usize) -> usize {
    *argument
}

/// What `{}` sends as it is.
pub trait DisplayArgument {
    /// The value that the host prints as this one.
    fn displayed(&self) -> impl Encode;
}

/// What `{:x}`, `{:X}`, `{:o}` and `{:b}` send as it is.
pub trait RadixArgument: Format {}

/// What `{:e}` and `{:E}` send as it is.
pub trait ExponentArgument: Format {}

/// What `{:p}` sends as it is.
pub trait AddressArgument {
    /// It, as a raw pointer.
    fn raw(&self) -> impl Encode;
}

/// Implements [`DisplayArgument`].
macro_rules! displayed {
    ($([$($generics:tt)*] $type:ty, |$value:ident| $sent:expr;)*) => {$(
        impl<$($generics)*> $crate::args::styles::DisplayArgument for $type {
            #[inline(always)]
            fn displayed(&self) -> impl $crate::args::Encode {
                let $value = self;
                $sent
            }
        }
    )*};
}

#[allow(unused_imports, reason = "only the types behind features need it")]
pub(super) use displayed;

macro_rules! as_they_are {
    ($($type:ty),*) => {
        displayed! { $([] $type, |value| Borrowed::new(value);)* }
    };
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        as_they_are!($integer, NonZero<$integer>, Wrapping<$integer>, Saturating<$integer>);
        impl RadixArgument for $integer {}
        impl RadixArgument for NonZero<$integer> {}
        impl RadixArgument for Wrapping<$integer> {}
        impl RadixArgument for Saturating<$integer> {}
        impl ExponentArgument for $integer {}
        impl ExponentArgument for NonZero<$integer> {}
    )*};
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        as_they_are!($float);
        impl ExponentArgument for $float {}
    )*};
}

integers!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);
floats!(f32, f64);
#[cfg(gpu)]
floats!(f16);
as_they_are!(bool, char, str, crate::HostError);

displayed! {
    [T: DisplayArgument + ?Sized] &T, |value| T::displayed(value);
    [T: DisplayArgument + ?Sized] &mut T, |value| T::displayed(value);
    [const N: usize, L: heapless::LenType] heapless::String<N, L>, |text| Borrowed::new(text.as_str());
}

impl<T: RadixArgument + ?Sized> RadixArgument for &T {}
impl<T: RadixArgument + ?Sized> RadixArgument for &mut T {}
impl<T: ExponentArgument + ?Sized> ExponentArgument for &T {}
impl<T: ExponentArgument + ?Sized> ExponentArgument for &mut T {}

macro_rules! addresses {
    ($($pointer:ty => |$value:ident| $raw:expr;)*) => {$(
        impl<T: Pointee + ?Sized> AddressArgument for $pointer {
            #[inline(always)]
            fn raw(&self) -> impl Encode {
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
    &T => |reference| &raw const **reference;
    &mut T => |reference| &raw const **reference;
}

impl<'a, T: Format + ?Sized> Argument<'a, T> {
    /// The options are for any field that has only `Debug`.
    #[inline(always)]
    pub fn debug<O: Options>(self, options: O) -> Placed<Borrowed<'a, T>, O> {
        Placed(self.0, options)
    }

    /// It, for `core`'s `{:?}`.
    #[inline(always)]
    pub fn shown(self) -> Shown<'a, T> {
        Shown(self.0.get())
    }
}

/// Declares the methods for each style, from `core`'s trait and that of the types sent as they are.
macro_rules! styles {
    ($($method:ident: $formatted:ident $(unless $sent_as_it_is:ident |$value:ident| $sent:expr)?;)*) => {
        $($(impl<T: $sent_as_it_is + ?Sized> Argument<'_, T> {
            /// What to send.
            #[inline(always)]
            pub fn $method(self, _options: impl Options) -> impl Encode {
                let $value = self.0.get();
                $sent
            }
        })?)*

        /// The methods for the types that are formatted on the device.
        pub trait OnDevice<'a, T: ?Sized>: Sized {
            /// The argument.
            fn value(self) -> &'a T;

            $(/// What to send.
            #[inline(always)]
            fn $method<O: Options>(self, options: O) -> Placed<Formatted<'a, T>, O>
            where
                T: fmt::$formatted,
            {
                Placed(Formatted(self.value(), <T as fmt::$formatted>::fmt), options)
            })*

            /// It, for `core`'s `{:?}`.
            #[inline(always)]
            fn shown(self) -> &'a T
            where
                T: Debug,
            {
                self.value()
            }
        }
    };
}

styles! {
    debug: Debug;
    display: Display unless DisplayArgument |value| value.displayed();
    lower_hex: LowerHex unless RadixArgument |value| Borrowed::new(value);
    upper_hex: UpperHex unless RadixArgument |value| Borrowed::new(value);
    octal: Octal unless RadixArgument |value| Borrowed::new(value);
    binary: Binary unless RadixArgument |value| Borrowed::new(value);
    lower_exp: LowerExp unless ExponentArgument |value| Borrowed::new(value);
    upper_exp: UpperExp unless ExponentArgument |value| Borrowed::new(value);
    address: Pointer unless AddressArgument |value| value.raw();
}

impl<'a, T: ?Sized> OnDevice<'a, T> for Argument<'a, T> {
    #[inline(always)]
    fn value(self) -> &'a T {
        self.0.get()
    }
}
