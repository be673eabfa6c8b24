//! Gives a server what it needs of a back end.

use std::sync::Arc;

use wavelibc_wire::client::SYMBOL;

use crate::Error;
use crate::backend::{Device, Image, Memory};
use crate::code_object::CodeObject;
use crate::server::{Link, Options, Owner, SharedMemory};

struct ClientLink {
    device: Arc<dyn Device>,
    /// Keeps the client loaded.
    _image: Arc<dyn Image>,
    address: u64,
    size: usize,
}

pub(super) fn attach(
    device: &Arc<dyn Device>,
    image: &Arc<dyn Image>,
    code: &CodeObject,
    options: Options,
    previous: &mut Option<Owner>,
) -> Result<Owner, Error> {
    let unlinked = || {
        Error::Invalid(
            "the module is not linked with wavelibc, so there is nothing to serve".into(),
        )
    };
    let (address, size) = image.global(SYMBOL)?.ok_or_else(unlinked)?;
    let link = ClientLink {
        device: Arc::clone(device),
        _image: Arc::clone(image),
        address,
        size,
    };
    Owner::attach(code, Box::new(link), options, previous)
}

/// The address of a global that has at least `len` bytes.
pub(super) fn global(image: &dyn Image, name: &str, len: usize) -> Result<u64, Error> {
    match image.global(name)? {
        None => Err(Error::Invalid(format!(
            "the code object has no global named {name:?}"
        ))),
        Some((_, size)) if size < len => Err(Error::Invalid(format!(
            "the global {name:?} has {size} bytes, not {len}"
        ))),
        Some((address, _)) => Ok(address),
    }
}

impl ClientLink {
    fn address_for(&self, len: usize) -> Result<u64, Error> {
        let too_small =
            || Error::CodeObject(format!("{SYMBOL} has {} bytes, not {len}", self.size));
        (len <= self.size)
            .then_some(self.address)
            .ok_or_else(too_small)
    }
}

impl Link for ClientLink {
    fn allocate(&self, len: usize, coherent: bool) -> Result<Option<Box<dyn SharedMemory>>, Error> {
        Ok(self
            .device
            .allocate_host(len, coherent)?
            .map(|memory| Box::new(memory) as _))
    }

    fn read_client(&self, bytes: &mut [u8]) -> Result<(), Error> {
        self.device.read(self.address_for(bytes.len())?, bytes)
    }

    fn write_client(&self, bytes: &[u8]) -> Result<(), Error> {
        self.device.write(self.address_for(bytes.len())?, bytes)
    }
}

impl SharedMemory for Memory {
    fn host(&self) -> *mut u8 {
        self.host
    }

    fn device(&self) -> u64 {
        self.address
    }
}
