//! The GPUs' page tables.
//!
//! One sparse file stands behind every device file, so the runtime's own `mmap` calls need no help.
//! The runtime maps device memory without access, so the CPU cannot touch it; the mock reaches it
//! through a second mapping of the whole file.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::RwLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{io, mem, ptr};

use wavelibc_emulator::MemoryKind;

use crate::config::CONFIG;
use crate::{dispatch, give_up};

const FILE_BYTES: u64 = 1 << 40;
/// The file starts with the doorbells.
pub const DOORBELL_BYTES: u64 = 1 << 20;

const FLAG_DEVICE: u32 = 1 << 0;
const FLAG_USER_PAGES: u32 = 1 << 2;

pub struct Memory {
    file: c_int,
    base: usize,
    next_offset: AtomicU64,
    allocations: RwLock<BTreeMap<u64, Allocation>>,
}

/// A range of GPU addresses and the bytes behind it.
#[derive(Clone, Copy)]
pub struct Allocation {
    pub address: u64,
    pub size: u64,
    /// Where the mock finds the bytes.
    pub host: usize,
    flags: u32,
    /// One bit for each GPU that may reach it.
    mapped: u32,
}

impl Memory {
    pub fn new() -> Self {
        // SAFETY: creates a file and maps it at an address of the system's choice.
        let (file, base) = unsafe {
            let file = libc::memfd_create(c"mock-gpu-memory".as_ptr(), libc::MFD_CLOEXEC);
            libc::ftruncate(file, FILE_BYTES as i64);
            let access = libc::PROT_READ | libc::PROT_WRITE;
            let flags = libc::MAP_SHARED | libc::MAP_NORESERVE;
            let base = libc::mmap(ptr::null_mut(), FILE_BYTES as usize, access, flags, file, 0);
            libc::madvise(base, FILE_BYTES as usize, libc::MADV_DONTDUMP);
            (file, base)
        };
        if base == libc::MAP_FAILED {
            give_up(format!(
                "cannot map the GPU's memory: {}",
                io::Error::last_os_error()
            ));
        }
        Self {
            file,
            base: base as usize,
            next_offset: DOORBELL_BYTES.into(),
            allocations: RwLock::default(),
        }
    }

    /// A new descriptor for the file.
    pub fn open(&self) -> c_int {
        // SAFETY: `self.file` is never closed.
        unsafe { libc::fcntl(self.file, libc::F_DUPFD_CLOEXEC, 3) }
    }

    /// Whether `descriptor` came from [`Self::open`].
    pub fn is_behind(&self, descriptor: c_int) -> bool {
        let identity = |descriptor| {
            // SAFETY: `stat` is plain data, and `fstat` accepts any number.
            unsafe {
                let mut status: libc::stat = mem::zeroed();
                (libc::fstat(descriptor, &mut status) == 0)
                    .then_some((status.st_dev, status.st_ino))
            }
        };
        identity(descriptor) == identity(self.file)
    }

    /// The doorbell at `offset` in the file.
    pub fn doorbell(&self, offset: u64) -> &AtomicU64 {
        assert!(offset < DOORBELL_BYTES && offset.is_multiple_of(8));
        // SAFETY: the word is aligned and inside a mapping that is never removed.
        unsafe { AtomicU64::from_ptr((self.base + offset as usize) as *mut u64) }
    }

    /// Records an allocation that no GPU can reach yet, and returns its offset in the file.
    pub fn allocate(&self, address: u64, size: u64, flags: u32, user_pages: u64) -> Option<u64> {
        let (offset, host) = if flags & FLAG_USER_PAGES != 0 {
            (user_pages, user_pages as usize)
        } else {
            if size > crate::topology::MEMORY_BYTES {
                return None;
            }
            let offset = self
                .next_offset
                .fetch_add(size.next_multiple_of(1 << 16), Ordering::Relaxed);
            (offset + size <= FILE_BYTES).then_some((offset, self.base + offset as usize))?
        };
        let allocation = Allocation {
            address,
            size,
            host,
            flags,
            mapped: 0,
        };
        self.allocations
            .write()
            .unwrap()
            .insert(address, allocation);
        Some(offset)
    }

    pub fn free(&self, address: u64) -> Option<()> {
        for gpu in 0..CONFIG.gpus.len() {
            self.set_mapped(address, gpu, false)?;
        }
        let allocation = self.allocations.write().unwrap().remove(&address)?;
        if allocation.flags & FLAG_USER_PAGES == 0 {
            let mode = libc::FALLOC_FL_PUNCH_HOLE | libc::FALLOC_FL_KEEP_SIZE;
            let offset = (allocation.host - self.base) as i64;
            // SAFETY: gives back pages of the file; its mappings stay valid and read as zero.
            unsafe { libc::fallocate(self.file, mode, offset, allocation.size as i64) };
        }
        Some(())
    }

    pub fn set_mapped(&self, address: u64, gpu: usize, mapped: bool) -> Option<()> {
        let mut allocations = self.allocations.write().unwrap();
        let allocation = allocations.get_mut(&address)?;
        if (allocation.mapped >> gpu & 1 != 0) == mapped {
            return Some(());
        }
        allocation.mapped ^= 1 << gpu;
        let Ok(emulator) = &dispatch::EMULATORS[gpu] else {
            return Some(());
        };
        if !mapped {
            return emulator.unmap(address).ok();
        }
        let kind = if allocation.flags & FLAG_DEVICE != 0 {
            MemoryKind::Device
        } else {
            MemoryKind::Host
        };
        // SAFETY: the file stays mapped, and the runtime unmaps user pages from the GPU before it frees them.
        unsafe {
            emulator.map(
                Some(address),
                allocation.host as *mut u8,
                allocation.size as usize,
                kind,
            )
        }
        .ok()
        .map(drop)
    }

    /// The allocation around `address`, if it was opened to this GPU.
    pub fn find(&self, gpu: usize, address: u64) -> Option<Allocation> {
        let allocations = self.allocations.read().unwrap();
        let (_, &found) = allocations.range(..=address).next_back()?;
        (address - found.address < found.size && found.mapped >> gpu & 1 != 0).then_some(found)
    }
}
