//! Gives a server what it needs of a back end.

use std::sync::Arc;

use wavelibc_wire::client::{Client, SYMBOL};
use wavelibc_wire::log::LEVEL_SYMBOL;
use wavelibc_wire::target::Vendor;
use wavelibc_wire::varargs::Layout;

use super::globals::optional_global;
use crate::backend::{Device, Image, Memory};
use crate::code_object::{CodeObject, OLD_HIP_MARK};
use crate::server::{Link, Loaded, Options, Owner, SharedMemory};
use crate::{BackendKind, Error};

struct DeviceLink {
    device: Arc<dyn Device>,
    /// Keeps the client loaded.
    _image: Arc<dyn Image>,
}

pub(crate) fn attach(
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
    code.wire_version().ok_or_else(unlinked)?;
    if code.exports(OLD_HIP_MARK) {
        return Err(Error::CodeObject(
            "an earlier `wavelibc flags --hip` built this program: rebuild it".into(),
        ));
    }
    let (address, size) = image.global(SYMBOL)?.ok_or_else(unlinked)?;
    if size < Client::SIZE {
        let wanted = Client::SIZE;
        return Err(Error::CodeObject(format!(
            "{SYMBOL} has {size} bytes, not {wanted}"
        )));
    }
    let loaded = Loaded {
        link: Box::new(DeviceLink {
            device: Arc::clone(device),
            _image: Arc::clone(image),
        }),
        client_address: address,
        sites: Arc::clone(code.sites()),
        may_abort: device.info().backend != BackendKind::Emulator,
        layout: match code.target().vendor() {
            Vendor::Nvidia => Layout::Natural,
            _ => Layout::Packed,
        },
    };
    let level = options.log_level as u32;
    let owner = Owner::attach(loaded, options, previous)?;
    if let Some(address) = optional_global::<u32>(&**image, code, LEVEL_SYMBOL)? {
        device.write(address, &level.to_le_bytes())?;
    }
    Ok(owner)
}

impl Link for DeviceLink {
    fn allocate(&self, len: usize, coherent: bool) -> Result<Option<Box<dyn SharedMemory>>, Error> {
        Ok(self
            .device
            .allocate_host(len, coherent)?
            .map(|memory| Box::new(memory) as _))
    }

    fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error> {
        self.device.read(address, bytes)
    }

    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        self.device.write(address, bytes)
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
