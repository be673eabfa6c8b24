//! The emulated GPU: its memory and its dispatches.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::image::{self, Elf};
use crate::memory::{AddressSpace, Block, GARBAGE, Region};
use crate::processor::{self, Family};
use crate::{Config, Dispatch, Error, Image, MemoryKind, Outcome};

/// One emulated GPU. Clones share its memory, and every method may be called from any thread
/// while kernels run.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) config: Config,
    pub(crate) family: Family,
    space: Arc<RwLock<AddressSpace>>,
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(&self.config).finish()
    }
}

impl Gpu {
    /// Makes a GPU with empty memory. Fails if the processor is not emulated, or LLVM is missing.
    pub fn new(config: Config) -> Result<Self, Error> {
        let family = processor::family(&config.processor)
            .ok_or_else(|| Error::Processor(config.processor.clone()))?;
        Ok(Self {
            config,
            family,
            space: Arc::new(RwLock::new(AddressSpace::new())),
        })
    }

    /// The settings that it was made with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Allocates page-aligned device memory, which is not zeroed. [`unmap`](Self::unmap) frees it.
    pub fn allocate(&self, len: usize) -> Result<u64, Error> {
        let block = Block::new(len as u64, GARBAGE)?;
        let mut space = self.space_mut();
        let start = space.reserve(len as u64);
        space.insert(Region::owned(start, block))
    }

    /// Maps the caller's memory and returns its GPU address: `address`, or with `None` a fresh one
    /// at the same offset in its page as `pointer`.
    ///
    /// # Safety
    ///
    /// The `len` bytes at `pointer` must stay readable and writable, from any thread, until
    /// [`unmap`](Self::unmap) returns or every clone of the GPU is dropped. Kernels change them
    /// at any time, so no Rust reference other than to atomics may point into them meanwhile.
    pub unsafe fn map(
        &self,
        address: Option<u64>,
        pointer: *mut u8,
        len: usize,
        kind: MemoryKind,
    ) -> Result<u64, Error> {
        let mut space = self.space_mut();
        let start = address.unwrap_or_else(|| space.reserve(len as u64) + pointer as u64 % 4096);
        space.insert(Region::borrowed(start, pointer, len, kind))
    }

    /// Removes the mapping, allocation or image that starts at `address`. Once this returns no
    /// kernel touches its memory: one that tries faults.
    pub fn unmap(&self, address: u64) -> Result<(), Error> {
        self.space_mut().remove(address).map(drop)
    }

    /// Copies from GPU memory. The range must lie in one mapping.
    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error> {
        self.space().read(address, bytes)
    }

    /// Copies to GPU memory. The range must lie in one mapping.
    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        self.space().write(address, bytes)
    }

    /// Loads and relocates a code object for this GPU's family of processors.
    pub fn load(&self, code_object: &[u8]) -> Result<Image, Error> {
        let elf = Elf::parse(code_object)?;
        if processor::family(elf.processor) != Some(self.family) {
            let (theirs, ours) = (elf.processor, &self.config.processor);
            return Err(image::bad(format!(
                "it is for {theirs}, and the GPU is a {ours}"
            )));
        }
        let base = self.space_mut().reserve(elf.size()?);
        let (image, region) = elf.load(base)?;
        self.space_mut().insert(region)?;
        Ok(image)
    }

    /// Runs a kernel on the calling thread until it ends, faults or `cancel` is set.
    pub fn run(&self, dispatch: &Dispatch, cancel: &AtomicBool) -> Outcome {
        let _ = (dispatch, cancel);
        Outcome {
            result: Err(
                crate::FaultKind::BadDispatch("the interpreter is not there yet".into()).into(),
            ),
            statistics: Default::default(),
        }
    }

    pub(crate) fn space(&self) -> RwLockReadGuard<'_, AddressSpace> {
        self.space.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn space_mut(&self) -> RwLockWriteGuard<'_, AddressSpace> {
        self.space.write().unwrap_or_else(PoisonError::into_inner)
    }
}
