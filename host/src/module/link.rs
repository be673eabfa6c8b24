//! Gives a server what it needs of a back end.

use std::sync::Arc;

use wavelibc_wire::client::{Client, SYMBOL};
use wavelibc_wire::log::LEVEL_SYMBOL;
use wavelibc_wire::target::Vendor;
use wavelibc_wire::varargs::{Layout, SLOTS_SYMBOL};

use crate::backend::{Device, Image, Memory};
use crate::code_object::CodeObject;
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
            _ if optional_global::<u8>(&**image, code, SLOTS_SYMBOL)?.is_some() => Layout::Slots,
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

/// Takes a code object over from the tool, if the process runs under `wavelibc exec`.
pub(super) fn take_over(image: &dyn Image, code: &CodeObject) -> Result<(), Error> {
    let client = optional_global::<Client>(image, code, SYMBOL)?;
    client.into_iter().for_each(crate::tool::ask_to_leave);
    Ok(())
}

/// The address of a variable of wavelibc's that only some code objects have.
pub(super) fn optional_global<T>(
    image: &dyn Image,
    code: &CodeObject,
    name: &str,
) -> Result<Option<u64>, Error> {
    let found = exported(image, code, name)?.filter(|&(_, size)| size == size_of::<T>());
    Ok(found.map(|(address, _)| address))
}

/// The address and size of a variable, if the code object has it.
pub(super) fn exported(
    image: &dyn Image,
    code: &CodeObject,
    name: &str,
) -> Result<Option<(u64, usize)>, Error> {
    // HIP would keep a failed search as the user's last error, so the file is asked first.
    match code.exports(name) {
        true => image.global(name),
        false => Ok(None),
    }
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
