//! The GPU's address space: one sorted table of ranges, each backed by a host pointer.

use std::ops::Range;

use crate::Error;
use crate::pages::Pages;

/// Every byte of memory that nobody has written.
pub(crate) const GARBAGE: u8 = 0xcd;
/// Where LDS and scratch appear among flat addresses. The kernel driver uses the same bases.
pub(crate) const SHARED_APERTURE: u64 = 1 << 48;
pub(crate) const PRIVATE_APERTURE: u64 = 2 << 48;

/// The addresses that the emulator picks lie far below a process's heap and mappings, so a host
/// pointer passed to a kernel by mistake faults. gfx12 code extends the sign of bit 47.
const OWN_ADDRESSES: Range<u64> = 0x1000_0000_0000..0x5000_0000_0000;
/// Unmapped bytes after each allocation, so that an overrun faults.
const GUARD: u64 = 1 << 20;

/// Where mapped memory lives, which decides what a kernel may assume about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MemoryKind {
    /// On the GPU, where every atomic operation works.
    Device,
    /// Across the link: weakly ordered, counted in the statistics, with few or no atomics.
    Host,
}

pub(crate) struct Region {
    pub start: u64,
    pub len: u64,
    pub pointer: *mut u8,
    pub kind: MemoryKind,
    /// Kernels may store only at this offset and above.
    pub writable_from: u64,
    /// The functions of a loaded code object, by offset.
    pub functions: Vec<(Range<u64>, String)>,
    /// Its memory, if that is the emulator's own.
    pub pages: Option<Pages>,
}

// SAFETY: the memory behind `pointer` is either owned, or promised by the caller of `Gpu::map`
// to be usable from any thread.
unsafe impl Send for Region {}
// SAFETY: as for `Send`.
unsafe impl Sync for Region {}

impl Region {
    pub fn borrowed(start: u64, pointer: *mut u8, len: usize, kind: MemoryKind) -> Self {
        Self {
            start,
            len: len as u64,
            pointer,
            kind,
            writable_from: 0,
            functions: Vec::new(),
            pages: None,
        }
    }

    /// The host pointer for an address inside the region.
    #[inline(always)]
    pub fn pointer_to(&self, address: u64) -> *mut u8 {
        self.pointer.wrapping_add((address - self.start) as usize)
    }

    pub fn owned(start: u64, pages: Pages) -> Self {
        let (pointer, len) = (pages.start, pages.len);
        Self {
            pages: Some(pages),
            ..Self::borrowed(start, pointer, len, MemoryKind::Device)
        }
    }
}

pub(crate) struct AddressSpace {
    regions: Vec<Region>,
    next: u64,
}

impl AddressSpace {
    pub fn new() -> Self {
        Self {
            regions: Vec::new(),
            next: OWN_ADDRESSES.start,
        }
    }

    /// Picks an address for `len` bytes. It is not picked again for millions of calls, so a use
    /// after free faults.
    pub fn reserve(&mut self, len: u64) -> u64 {
        let span = len.min(SHARED_APERTURE).next_multiple_of(GUARD) + GUARD;
        let mut start = Some(self.next)
            .filter(|next| OWN_ADDRESSES.contains(next))
            .unwrap_or(OWN_ADDRESSES.start);
        let first = self.regions.partition_point(|r| r.start + r.len <= start);
        for taken in &self.regions[first..] {
            if taken.start >= start + span {
                break;
            }
            start = (taken.start + taken.len).next_multiple_of(GUARD) + GUARD;
        }
        self.next = start + span;
        start
    }

    pub fn insert(&mut self, region: Region) -> Result<u64, Error> {
        let (address, end) = (region.start, region.start.saturating_add(region.len));
        let at = self.regions.partition_point(|r| r.start + r.len <= address);
        let overlaps = self.regions.get(at).is_some_and(|next| next.start < end);
        if overlaps || address == 0 || region.len == 0 || end > SHARED_APERTURE {
            let len = region.len as usize;
            return Err(Error::NotFree { address, len });
        }
        self.regions.insert(at, region);
        Ok(address)
    }

    pub fn remove(&mut self, address: u64) -> Result<Region, Error> {
        match self.regions.binary_search_by_key(&address, |r| r.start) {
            Ok(at) => Ok(self.regions.remove(at)),
            Err(_) => Err(Error::Unmapped { address, len: 1 }),
        }
    }

    pub fn find(&self, address: u64) -> Option<&Region> {
        let at = self.regions.partition_point(|r| r.start + r.len <= address);
        self.regions.get(at).filter(|r| r.start <= address)
    }

    fn pointer(&self, address: u64, len: usize) -> Result<*mut u8, Error> {
        self.find(address)
            .filter(|r| len as u64 <= r.start + r.len - address)
            .map(|r| r.pointer_to(address))
            .ok_or(Error::Unmapped { address, len })
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error> {
        if !bytes.is_empty() {
            let from = self.pointer(address, bytes.len())?;
            // SAFETY: the range lies inside a mapping, which stays while `self` is borrowed.
            unsafe { from.copy_to(bytes.as_mut_ptr(), bytes.len()) };
        }
        Ok(())
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        if !bytes.is_empty() {
            let to = self.pointer(address, bytes.len())?;
            // SAFETY: the range lies inside a mapping, which stays while `self` is borrowed.
            unsafe { to.copy_from(bytes.as_ptr(), bytes.len()) };
        }
        Ok(())
    }

    /// Completes a kernel's store. Bytes that have been unmapped meanwhile are dropped.
    pub fn write_shared(&self, address: u64, bytes: &[u8]) {
        match self.pointer(address, bytes.len()) {
            // SAFETY: the range lies inside a mapping, which stays while `self` is borrowed.
            Ok(to) => unsafe { crate::shared::write(to, bytes) },
            Err(_) if bytes.len() > 1 => (address..)
                .zip(bytes)
                .for_each(|(at, &byte)| self.write_shared(at, &[byte])),
            Err(_) => {}
        }
    }

    /// Reads what [`write_shared`](Self::write_shared) would replace.
    pub fn read_shared(&self, address: u64, bytes: &mut [u8]) {
        match self.pointer(address, bytes.len()) {
            // SAFETY: the range lies inside a mapping, which stays while `self` is borrowed.
            Ok(from) => unsafe { crate::shared::read(from, bytes) },
            Err(_) if bytes.len() > 1 => (address..)
                .zip(bytes.chunks_mut(1))
                .for_each(|(at, byte)| self.read_shared(at, byte)),
            Err(_) => {}
        }
    }

    /// `function+0x1c` for an address in a loaded code object.
    pub fn function_at(&self, address: u64) -> Option<String> {
        let region = self.find(address)?;
        let offset = address - region.start;
        let (range, name) = region.functions.iter().find(|f| f.0.contains(&offset))?;
        let name = rustc_demangle::demangle(name);
        Some(format!("{name:#}+{:#x}", offset - range.start))
    }
}

/// Up to eight bytes as a number.
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |n, &b| n << 8 | u64::from(b))
}
