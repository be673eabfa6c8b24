//! The host program's side of a host function.

use core::borrow::Borrow;
use core::marker::PhantomData;
use std::borrow::ToOwned;
use std::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wavelibc_wire::call::errno::EPROTO;
use wavelibc_wire::function::HostFunction;

struct Served<F>(&'static str, F);

/// `run` decodes the arguments, and returns the encoded result.
pub fn served(
    signature: &'static str,
    run: impl Fn(&mut &[u8]) -> Result<Vec<u8>, u32> + Send + Sync + 'static,
) -> impl HostFunction {
    Served(signature, run)
}

impl<F> HostFunction for Served<F>
where
    F: Fn(&mut &[u8]) -> Result<Vec<u8>, u32> + Send + Sync + 'static,
{
    fn signature(&self) -> &'static str {
        self.0
    }

    fn run(&self, mut arguments: &[u8], reply: &mut dyn FnMut(&[u8])) -> Result<(), u32> {
        (self.1)(&mut arguments).map(|result| reply(&result))
    }
}

/// Decodes a parameter of type `T`. For a reference the inherent functions apply, which outrank
/// those of [`ByValue`].
pub struct Parameter<T>(PhantomData<T>);

impl<T: ToOwned<Owned: DeserializeOwned> + ?Sized> Parameter<&T> {
    /// Takes the next argument from `bytes`.
    pub fn decode(bytes: &mut &[u8]) -> Result<T::Owned, u32> {
        take(bytes)
    }

    /// The argument, as the function takes it.
    pub fn pass(owned: &mut T::Owned) -> &T {
        (*owned).borrow()
    }
}

/// A parameter that is no reference.
pub trait ByValue<T: DeserializeOwned> {
    /// Takes the next argument from `bytes`.
    fn decode(bytes: &mut &[u8]) -> Result<Option<T>, u32> {
        take(bytes).map(Some)
    }

    /// The argument, as the function takes it.
    fn pass(decoded: &mut Option<T>) -> T {
        decoded.take().expect("an argument is passed once")
    }
}

impl<T: DeserializeOwned> ByValue<T> for Parameter<T> {}

fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, u32> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(|_| EPROTO)?;
    *bytes = rest;
    Ok(value)
}

/// Bytes that are left over show that the kernel has other types in mind.
pub fn finish(bytes: &[u8]) -> Result<(), u32> {
    bytes.is_empty().then_some(()).ok_or(EPROTO)
}

/// A function's result, as it travels.
pub fn encode<T: Serialize + ?Sized>(result: &T) -> Result<Vec<u8>, u32> {
    postcard::to_extend(result, Vec::new()).map_err(|_| EPROTO)
}
