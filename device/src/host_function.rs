//! Functions of the host program that a kernel can call.

#[cfg(gpu)]
mod calling;
#[cfg(not(gpu))]
mod serving;

use core::fmt;

/// Declares functions that kernels call and the host program runs. Put the declarations in a
/// `no_std` crate that both depend on.
///
/// ```
/// wavelibc::host_functions! {
///     /// The price of an item, if it is listed.
///     pub fn price(item: &str, count: u32) -> Option<f32>;
///     /// The bytes of a page.
///     pub fn page(number: u32) -> &[u8];
/// }
///
/// // In a kernel:
/// # fn kernel() -> Result<(), wavelibc::HostError> {
/// let total = price("tea", 3)?;
/// price::post("tea", 3)?;
/// let mut buffer = [0; 4096 + 5];
/// let bytes = page(&mut buffer, 7)?;
/// # Ok(()) }
///
/// // In the host program, for `Options::function`:
/// let function = price::serve(|item, count| (item == "tea").then_some(2.5 * count as f32));
/// ```
///
/// Each declaration gives:
///
/// - `name(arguments)`, which waits for the result;
/// - `name::post(arguments)`, which does not wait, and so hears of no failure on the host;
/// - on the CPU, `name::serve(closure)`.
///
/// Arguments and results are any types that serde can serialize and deserialize. A reference
/// arrives as a reference to the host's copy. A result that is declared as `&[u8]` or `&str` can
/// have any length: the call then takes a buffer first, which needs 5 bytes more than the result.
#[macro_export]
macro_rules! host_functions {
    () => {};
    (
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) -> &$result:ty;
        $($more:tt)*
    ) => {
        $(#[$attribute])*
        $visibility fn $name<'buffer>(
            buffer: &'buffer mut [u8],
            $($argument: $type),*
        ) -> ::core::result::Result<&'buffer $result, $crate::HostError> {
            $crate::__private::function::call_into($name::SIGNATURE, &($($argument,)*), buffer)
        }
        $crate::__host_function_items! {
            $visibility $name($($argument: $type),*) -> &$result,
            [Reply: ::core::borrow::Borrow<$result>] Reply => $result
        }
        $crate::host_functions! { $($more)* }
    };
    (
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) -> $result:ty;
        $($more:tt)*
    ) => {
        $(#[$attribute])*
        $visibility fn $name($($argument: $type),*) -> ::core::result::Result<$result, $crate::HostError> {
            const ROOM: usize = $crate::__private::function::room_for::<$result>();
            $crate::__private::function::call::<$result, ROOM>($name::SIGNATURE, &($($argument,)*))
        }
        $crate::__host_function_items! {
            $visibility $name($($argument: $type),*) -> $result, [] $result => $result
        }
        $crate::host_functions! { $($more)* }
    };
    ($(#[$attribute:meta])* $visibility:vis fn $name:ident $parameters:tt; $($more:tt)*) => {
        $crate::host_functions! { $(#[$attribute])* $visibility fn $name $parameters -> (); $($more)* }
    };
}

/// The items under a host function's name. The host's closure returns `$returned`, which is
/// encoded as `$encoded`.
#[doc(hidden)]
#[macro_export]
macro_rules! __host_function_items {
    (
        $visibility:vis $name:ident($($argument:ident: $type:ty),*) -> $result:ty,
        [$($generics:tt)*] $returned:ty => $encoded:ty
    ) => {
        #[doc = concat!("The other uses of [`", stringify!($name), "()`].")]
        #[allow(non_camel_case_types)]
        $visibility enum $name {}

        #[allow(dead_code)]
        impl $name {
            const SIGNATURE: &'static str =
                concat!(stringify!($name), "(", stringify!($($type),*), ") -> ", stringify!($result));

            /// Has the host run the function, and does not wait for that.
            pub fn post($($argument: $type),*) -> ::core::result::Result<(), $crate::HostError> {
                $crate::__private::function::post(Self::SIGNATURE, &($($argument,)*))
            }

            /// The host's side. `function` runs on worker threads, several at a time.
            #[cfg(not(any(target_arch = "amdgpu", target_arch = "nvptx64")))]
            pub fn serve<$($generics)*>(
                function: impl Fn($($type),*) -> $returned + Send + Sync + 'static,
            ) -> impl $crate::HostFunction {
                #[allow(unused_imports)]
                use $crate::__private::function::{ByValue as _, Parameter, encode, finish, served};
                served(Self::SIGNATURE, move |_bytes| {
                    $(let mut $argument = Parameter::<$type>::decode(_bytes)?;)*
                    finish(_bytes)?;
                    let result = function($(Parameter::<$type>::pass(&mut $argument)),*);
                    encode::<$encoded>(::core::borrow::Borrow::borrow(&result))
                })
            }
        }
    };
}

/// Why a host function's call failed. The host says more in a message of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostError {
    /// The host program has registered no function of this name.
    Unknown,
    /// The two sides were built from different declarations, or a value could not be encoded.
    Mismatch,
    /// The function panicked.
    Panicked,
    /// The arguments or the result are too large.
    TooLarge,
    /// No server took the call, or this kind of server cannot answer.
    Unserved,
}

impl HostError {
    pub(crate) const fn message(self) -> &'static str {
        match self {
            Self::Unknown => "the host has no such function",
            Self::Mismatch => "the host declares the function differently",
            Self::Panicked => "the host's function panicked",
            Self::TooLarge => "the arguments or the result are too large",
            Self::Unserved => "no host has served the call",
        }
    }
}

impl fmt::Display for HostError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.message())
    }
}

/// As a string. Derived, it would leave descriptors in every code object.
impl fmt::Debug for HostError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.message(), f)
    }
}

impl core::error::Error for HostError {}

/// What the macro expands to.
pub mod exports {
    use core::mem::{MaybeUninit, needs_drop};

    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Serialize};

    use super::HostError;
    #[cfg(gpu)]
    use super::calling::send;
    #[cfg(not(gpu))]
    pub use super::serving::*;

    /// Enough for any result that lies wholly within its type, and 4 KiB for one that may not.
    pub const fn room_for<T>() -> usize {
        2 * size_of::<T>() + if needs_drop::<T>() { 4096 } else { 32 }
    }

    /// Calls a function with a result of its own.
    #[inline(always)]
    pub fn call<T: DeserializeOwned, const ROOM: usize>(
        signature: &str,
        arguments: &impl Serialize,
    ) -> Result<T, HostError> {
        let mut room = [MaybeUninit::uninit(); ROOM];
        decode(send(signature, arguments, Some(&mut room))?)
    }

    /// Calls a function whose result lies in `buffer`.
    #[inline(always)]
    pub fn call_into<'buffer, T: Deserialize<'buffer>>(
        signature: &str,
        arguments: &impl Serialize,
        buffer: &'buffer mut [u8],
    ) -> Result<T, HostError> {
        // SAFETY: the layouts are the same, and `send` writes only initialised bytes.
        let room = unsafe { &mut *(&raw mut *buffer as *mut [MaybeUninit<u8>]) };
        decode(send(signature, arguments, Some(room))?)
    }

    /// Calls a function without waiting.
    #[inline(always)]
    pub fn post(signature: &str, arguments: &impl Serialize) -> Result<(), HostError> {
        send(signature, arguments, None).map(drop)
    }

    #[inline(always)]
    fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, HostError> {
        match postcard::take_from_bytes(bytes) {
            Ok((result, [])) => Ok(result),
            _ => Err(HostError::Mismatch),
        }
    }

    /// Code that runs on the CPU has no host.
    #[cfg(not(gpu))]
    fn send<'a>(
        _: &str,
        _: &impl Serialize,
        _: Option<&'a mut [MaybeUninit<u8>]>,
    ) -> Result<&'a [u8], HostError> {
        Err(HostError::Unserved)
    }
}
