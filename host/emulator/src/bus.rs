//! What a running wave can reach: mapped memory, its workgroup's LDS, and the link to the host.

use std::ops::Range;
use std::sync::atomic::{Ordering, fence};
use std::time::Instant;

use crate::error::Stop;
use crate::memory::{AddressSpace, GARBAGE, Region};
use crate::weak::{Caches, Path, Route, Weak, Writer};
use crate::{FaultKind, MemoryKind, shared};

/// Something that only the scheduler can do for a wave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Event {
    End,
    /// For this many times 64 cycles.
    Sleep(u8),
    Barrier {
        signal: bool,
        wait: bool,
    },
    WaitForStores,
    Interrupt,
    /// An atomic add has returned a value.
    Added,
}

/// The way to host memory, for one dispatch.
pub(crate) struct Link {
    pub weak: Option<Weak>,
    pub pcie_atomics: bool,
    /// The kernel arguments and the packet. Loads from them are neither counted nor stale.
    pub launch_data: [Range<u64>; 2],
    pub powered_on: Instant,
}

/// Lives for one turn of one wave, during which no mapping changes.
pub(crate) struct Bus<'a> {
    pub space: &'a AddressSpace,
    link: &'a mut Link,
    lds: &'a mut [u8],
    recent: Option<&'a Region>,
    host_bytes: u64,
    /// Why the turn ended early.
    pub event: Option<Event>,
}

#[cold]
fn memory_fault(address: u64, write: bool) -> Stop {
    Box::new(FaultKind::Memory { address, write })
}

impl<'a> Bus<'a> {
    pub fn new(space: &'a AddressSpace, link: &'a mut Link, lds: &'a mut [u8]) -> Self {
        Self {
            space,
            link,
            lds,
            recent: None,
            host_bytes: 0,
            event: None,
        }
    }

    #[inline(always)]
    pub fn lds(&mut self, offset: u32, len: usize) -> Result<&mut [u8], Stop> {
        let size = self.lds.len() as u32;
        let bytes = self.lds.get_mut(offset as usize..offset as usize + len);
        bytes.ok_or_else(|| {
            Box::new(FaultKind::Lds {
                offset: offset.into(),
                size,
            })
        })
    }

    /// The bytes of host memory that were touched since the last call.
    pub fn take_host_bytes(&mut self) -> u64 {
        std::mem::take(&mut self.host_bytes)
    }

    /// The region that holds the whole range, and lets it be written if that is wanted.
    #[inline(always)]
    fn region(&mut self, address: u64, len: usize, write: bool) -> Option<&'a Region> {
        let region = match self.recent {
            Some(recent) if address.wrapping_sub(recent.start) < recent.len => recent,
            _ => *self.recent.insert(self.space.find(address)?),
        };
        let offset = address - region.start;
        (offset + len as u64 <= region.len && (!write || offset >= region.writable_from))
            .then_some(region)
    }

    #[inline(always)]
    pub fn load(&mut self, address: u64, bytes: &mut [u8], path: Path) -> Result<(), Stop> {
        let Some(region) = self.region(address, bytes.len(), false) else {
            return self.load_across_edge(address, bytes, path);
        };
        if region.kind == MemoryKind::Host
            && !self
                .link
                .launch_data
                .iter()
                .any(|data| data.contains(&address))
        {
            self.host_bytes += bytes.len() as u64;
            if let Some(weak) = &mut self.link.weak {
                weak.load(self.space, region, address, bytes, path);
                return Ok(());
            }
        }
        // SAFETY: the region holds the range, and stays mapped while `space` is borrowed.
        unsafe { shared::read(region.pointer_to(address), bytes) };
        Ok(())
    }

    /// Compilers widen loads, so one that starts in a region may run on to the end of its page.
    #[cold]
    #[inline(never)]
    fn load_across_edge(&mut self, start: u64, bytes: &mut [u8], path: Path) -> Result<(), Stop> {
        for (at, byte) in bytes.iter_mut().enumerate() {
            let address = start + at as u64;
            if self.space.find(address).is_some() {
                self.load(address, std::slice::from_mut(byte), path)?;
            } else if at > 0 && address / 4096 == start / 4096 {
                *byte = GARBAGE;
            } else {
                return Err(memory_fault(address, false));
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn store(
        &mut self,
        address: u64,
        bytes: &[u8],
        writer: &Writer,
        route: Route,
    ) -> Result<(), Stop> {
        let Some(region) = self.region(address, bytes.len(), true) else {
            return self.store_across_edge(address, bytes, writer, route);
        };
        if region.kind == MemoryKind::Host {
            self.host_bytes += bytes.len() as u64;
            if let Some(weak) = &mut self.link.weak {
                weak.store(self.space, address, bytes, writer, route);
                return Ok(());
            }
        }
        // SAFETY: the region holds the range, and stays mapped while `space` is borrowed.
        unsafe { shared::write(region.pointer_to(address), bytes) };
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn store_across_edge(
        &mut self,
        start: u64,
        bytes: &[u8],
        writer: &Writer,
        route: Route,
    ) -> Result<(), Stop> {
        for (at, byte) in bytes.chunks(1).enumerate() {
            let address = start + at as u64;
            self.region(address, 1, true)
                .ok_or_else(|| memory_fault(address, true))?;
            self.store(address, byte, writer, route)?;
        }
        Ok(())
    }

    /// A read-modify-write of 4 or 8 bytes. Returns the old value.
    pub fn update(
        &mut self,
        address: u64,
        len: usize,
        crosses_link: bool,
        update: impl Fn(u64) -> u64,
    ) -> Result<u64, Stop> {
        let region = self
            .region(address, len, true)
            .ok_or_else(|| memory_fault(address, true))?;
        let pointer = region.pointer_to(address);
        if !pointer.addr().is_multiple_of(len) {
            return Err(Box::new(FaultKind::MisalignedAtomic(address)));
        }
        if region.kind == MemoryKind::Host {
            if !(self.link.pcie_atomics && crosses_link) {
                return Err(Box::new(FaultKind::HostAtomic(address)));
            }
            self.host_bytes += len as u64;
            if let Some(weak) = &mut self.link.weak {
                weak.before_update(self.space, address);
            }
        }
        // SAFETY: the region holds the range, which is aligned.
        Ok(unsafe { shared::update(pointer, len, update) })
    }

    /// Ends an instruction that changed host memory.
    pub fn end_store(&mut self, writer: &mut Writer, route: Route) {
        match &mut self.link.weak {
            Some(weak) => weak.stores.end_instruction(writer, route),
            None => writer.has_stored = true,
        }
    }

    /// Whether a wait for stores has anything to wait for.
    pub fn must_wait_for_stores(&mut self, writer: &mut Writer) -> bool {
        if self.link.weak.is_none() && std::mem::take(&mut writer.has_stored) {
            // Later loads must not pass those stores on the CPU either.
            fence(Ordering::SeqCst);
        }
        writer.has_stored
    }

    pub fn write_back(&mut self, writer: &mut Writer) {
        if let Some(weak) = &mut self.link.weak {
            weak.stores.start_write_back(writer);
        }
    }

    /// `so_far` collects the levels of a family that invalidates them one by one.
    pub fn invalidate(&mut self, caches: Caches, so_far: &mut Caches) {
        if let Some(weak) = &mut self.link.weak {
            weak.invalidate(caches, so_far);
        }
    }

    /// The constant 100 MHz counter.
    pub fn real_time(&self) -> u64 {
        self.link.powered_on.elapsed().as_nanos() as u64 / 10
    }
}
