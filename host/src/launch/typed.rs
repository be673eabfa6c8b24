//! Launches whose arguments the compiler checks.

use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64, AtomicUsize};

use bytemuck::{NoUninit, Pod};
use wavelibc_wire::kernel::Kernel;

use super::{Arg, Launch};
use crate::{Buffer, HostBuffer};

impl<'a> Launch<'a> {
    /// A launch of a `#[wavelibc::kernel]`, with a tuple of its arguments, in one thread.
    pub fn of<P>(kernel: Kernel<P>, arguments: impl Arguments<'a, P>) -> Self {
        arguments.add_to(Self::kernel(kernel.name()))
    }
}

/// What can be passed for a parameter of type `P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed for a kernel's parameter of type `{P}`",
    note = "a pointer or a slice takes a `&Buffer` of its elements, and any other parameter a `Pod` value of its own type"
)]
pub trait Argument<'a, P> {
    #[doc(hidden)]
    fn add_to(self, launch: Launch<'a>) -> Launch<'a>;
}

/// A tuple with an [`Argument`] for each type of the tuple `P`.
#[diagnostic::on_unimplemented(message = "the kernel takes `{P}`, and was given `{Self}`")]
pub trait Arguments<'a, P> {
    #[doc(hidden)]
    fn add_to(self, launch: Launch<'a>) -> Launch<'a>;
}

/// A buffer's element that a kernel may see as a `P`: the same type, or its atomic.
#[diagnostic::on_unimplemented(
    message = "the kernel takes elements of type `{P}`, and the buffer has `{Self}`"
)]
pub trait Element<P> {}

impl<T: Pod> Element<T> for T {}
impl Element<AtomicI32> for i32 {}
impl Element<AtomicI64> for i64 {}
impl Element<AtomicU32> for u32 {}
impl Element<AtomicU64> for u64 {}
impl Element<AtomicUsize> for usize {}

#[diagnostic::do_not_recommend]
impl<'a, T: NoUninit> Argument<'a, T> for T {
    fn add_to(self, launch: Launch<'a>) -> Launch<'a> {
        launch.arg(self)
    }
}

/// A slice is a pointer and a length.
macro_rules! buffers {
    ($($parameter:ty, $is_slice:literal;)*) => {$(
        impl<'a, P, T: Element<P>> Argument<'a, $parameter> for &'a Buffer<T> {
            fn add_to(self, launch: Launch<'a>) -> Launch<'a> {
                $is_slice.then(|| Arg::from(self.len())).into_iter().fold(launch.arg(self), Launch::arg)
            }
        }

        impl<'a, P> Argument<'a, $parameter> for &'a HostBuffer
        where
            u32: Element<P>,
        {
            fn add_to(self, launch: Launch<'a>) -> Launch<'a> {
                $is_slice.then(|| Arg::from(self.len())).into_iter().fold(launch.arg(self), Launch::arg)
            }
        }
    )*};
}

buffers!(*const P, false; *mut P, false; &[P], true; &mut [P], true;);

macro_rules! tuples {
    () => {
        impl<'a> Arguments<'a, ()> for () {
            fn add_to(self, launch: Launch<'a>) -> Launch<'a> {
                launch
            }
        }
    };
    ($first:ident $first_parameter:ident $($given:ident $parameter:ident)*) => {
        #[allow(non_snake_case, reason = "each value has the name of its type")]
        impl<'a, $first_parameter, $first: Argument<'a, $first_parameter>, $($parameter, $given: Argument<'a, $parameter>),*>
            Arguments<'a, ($first_parameter, $($parameter,)*)> for ($first, $($given,)*)
        {
            fn add_to(self, launch: Launch<'a>) -> Launch<'a> {
                let ($first, $($given,)*) = self;
                Arguments::<($($parameter,)*)>::add_to(($($given,)*), $first.add_to(launch))
            }
        }

        tuples!($($given $parameter)*);
    };
}

tuples!(A PA B PB C PC D PD E PE F PF G PG H PH I PI J PJ K PK L PL M PM N PN O PO Q PQ);
