//! What a host knows of a kernel at compile time.

use core::marker::PhantomData;

/// A kernel whose parameters have the types of the tuple `P`. On the CPU, `#[wavelibc::kernel]` makes
/// the function's name a constant of this type.
pub struct Kernel<P> {
    name: &'static str,
    parameters: PhantomData<fn(P)>,
}

impl<P> Kernel<P> {
    #[doc(hidden)]
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            parameters: PhantomData,
        }
    }

    /// Its name in a code object.
    pub const fn name(&self) -> &'static str {
        self.name
    }
}
