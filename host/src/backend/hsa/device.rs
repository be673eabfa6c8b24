//! A GPU under ROCr, as the rest of the crate sees it.

use super::agent::Agent;
use super::call;
use super::image::Executable;
use crate::backend::{Device, Image, Memory};
use crate::code_object::CodeObject;
use crate::{DeviceInfo, Error};

impl Device for &'static Agent {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn allocate(&self, len: usize) -> Result<Memory, Error> {
        self.allocate_in(self.device_pool, len)
    }

    fn allocate_host(&self, len: usize, coherent: bool) -> Result<Option<Memory>, Error> {
        // Coherent memory is best for the buffered kind too: a killed kernel's caches are never flushed.
        let pool = self
            .coherent_pool
            .or((!coherent).then_some(self.kernarg_pool));
        pool.map(|pool| self.allocate_in(pool, len)).transpose()
    }

    fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error> {
        // SAFETY: the piece fits the staging buffer and `bytes`; callers pass a range that they own.
        self.staged(bytes.len(), |staging, offset, len| unsafe {
            call!(
                self.runtime,
                hsa_memory_copy(staging.address, address + offset as u64, len)
            )?;
            staging.host.copy_to(bytes[offset..].as_mut_ptr(), len);
            Ok(())
        })
    }

    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        // SAFETY: as in `read`.
        self.staged(bytes.len(), |staging, offset, len| unsafe {
            staging.host.copy_from(bytes[offset..].as_ptr(), len);
            call!(
                self.runtime,
                hsa_memory_copy(address + offset as u64, staging.address, len)
            )
        })
    }

    fn load(&self, code: &CodeObject) -> Result<Box<dyn Image>, Error> {
        Ok(Box::new(Executable::load(self, code)?))
    }
}
