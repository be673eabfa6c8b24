//! The emulated GPU: its memory and its dispatches.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::family::Family;
use crate::image::{self, Elf};
use crate::launch::Launch;
use crate::llvm::Disassembler;
use crate::memory::{AddressSpace, Region};
use crate::pages::Pages;
use crate::processor::{self, Processor};
use crate::program::Program;
use crate::scheduler::Scheduler;
use crate::weak::Unwritten;
use crate::{Config, Dispatch, Error, FaultKind, Image, MemoryKind, Outcome, Statistics};

type InterruptHandler = Arc<dyn Fn(u32) + Send + Sync>;

/// One emulated GPU. Clones share its memory, and every method may be called from any thread
/// while kernels run.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) config: Config,
    pub(crate) processor: &'static Processor,
    pub(crate) family: &'static Family,
    pub(crate) powered_on: Instant,
    space: Arc<RwLock<AddressSpace>>,
    unwritten: Arc<Mutex<Unwritten>>,
    /// For wave32 and wave64. Making one takes longer than a small dispatch.
    idle_disassemblers: Arc<[Mutex<Vec<Disassembler>>; 2]>,
    interrupt_handler: Arc<Mutex<Option<InterruptHandler>>>,
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(&self.config).finish()
    }
}

impl Gpu {
    /// Makes a GPU with empty memory. Fails if the processor is not emulated, or LLVM is missing.
    pub fn new(config: Config) -> Result<Self, Error> {
        let unknown = || Error::Processor(config.processor.clone());
        let processor = processor::named(&config.processor).ok_or_else(unknown)?;
        let family = processor.family.ok_or_else(unknown)?;
        let gpu = Self {
            config,
            processor,
            family,
            powered_on: Instant::now(),
            unwritten: Arc::default(),
            idle_disassemblers: Arc::default(),
            interrupt_handler: Arc::default(),
            space: Arc::new(RwLock::new(AddressSpace::new())),
        };
        let lanes = if family.has_wave32 { 32 } else { 64 };
        let disassembler = Disassembler::new(processor, lanes)?;
        lock(&gpu.idle_disassemblers[usize::from(lanes == 64)]).push(disassembler);
        Ok(gpu)
    }

    /// The settings that it was made with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Allocates page-aligned device memory, which is not zeroed. [`unmap`](Self::unmap) frees it.
    pub fn allocate(&self, len: usize) -> Result<u64, Error> {
        let pages = Pages::of_garbage(len as u64)?;
        let mut space = self.space_mut();
        let start = space.reserve(len as u64);
        space.insert(Region::owned(start, pages))
    }

    /// Zeroes the first bytes of an allocation. Like its others, they take no memory until they are written.
    pub fn clear(&self, address: u64, len: usize) -> Result<(), Error> {
        let space = self.space();
        let region = space.find(address).filter(|region| region.start == address);
        let pages = region.and_then(|region| region.pages.as_ref());
        pages.ok_or(Error::Unmapped { address, len })?.clear(len)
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
        let region = self.space_mut().remove(address)?;
        self.unwritten().forget(address..address + region.len);
        Ok(())
    }

    /// Writes every L2 back to memory, as the release fence of a packet does. A dispatch that ends
    /// does so itself. One that faults or is cancelled does not, which shows under weak memory.
    pub fn write_back(&self) {
        let space = self.space();
        self.unwritten().write_back(&space);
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
        if elf.processor.family != Some(self.family) {
            let (theirs, ours) = (elf.processor.name, self.processor.name);
            return Err(image::bad(format!(
                "it is for {theirs}, and the GPU is a {ours}"
            )));
        }
        let base = self.space_mut().reserve(elf.size()?);
        let (image, region) = elf.load(base)?;
        self.space_mut().insert(region)?;
        Ok(image)
    }

    /// Names an address in a function that [`load`](Self::load) loaded, as in `fill+0x1c`.
    pub fn function_at(&self, address: u64) -> Option<String> {
        self.space().function_at(address)
    }

    /// Runs a kernel on the calling thread until it ends, faults or `cancel` is set.
    pub fn run(&self, dispatch: &Dispatch, cancel: &AtomicBool) -> Outcome {
        self.try_run(dispatch, cancel)
            .unwrap_or_else(|kind| Outcome {
                result: Err(kind.into()),
                statistics: Statistics::default(),
                stopped: Vec::new(),
            })
    }

    fn try_run(&self, dispatch: &Dispatch, cancel: &AtomicBool) -> Result<Outcome, FaultKind> {
        let launch = Launch::new(self, dispatch)?;
        let lanes = launch.dialect.lanes;
        let idle = &self.idle_disassemblers[usize::from(lanes == 64)];
        let reused = lock(idle).pop();
        let mut disassembler = reused
            .map_or_else(|| Disassembler::new(self.processor, lanes), Ok)
            .map_err(|error| FaultKind::BadDispatch(error.to_string()))?;
        let program = Program::new(&mut disassembler, launch.dialect);
        let outcome = Scheduler::new(self, &launch, program).run(cancel);
        if !disassembler.is_full() {
            lock(idle).push(disassembler);
        }
        Ok(outcome)
    }

    /// Sets what `s_sendmsg MSG_INTERRUPT` does. `handler` gets the wave's M0, on the thread of
    /// the dispatch. Without a handler the message is dropped.
    pub fn on_interrupt(&self, handler: impl Fn(u32) + Send + Sync + 'static) {
        *lock(&self.interrupt_handler) = Some(Arc::new(handler));
    }

    pub(crate) fn interrupt(&self, data: u32) {
        let handler = lock(&self.interrupt_handler).clone();
        if let Some(handler) = handler {
            handler(data);
        }
    }

    pub(crate) fn unwritten(&self) -> MutexGuard<'_, Unwritten> {
        lock(&self.unwritten)
    }

    pub(crate) fn space(&self) -> RwLockReadGuard<'_, AddressSpace> {
        self.space.read()
    }

    fn space_mut(&self) -> RwLockWriteGuard<'_, AddressSpace> {
        self.space.write()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock()
}
