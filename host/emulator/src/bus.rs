//! What a running wave can reach: mapped memory, its workgroup's LDS, and the link to the host.

use std::ops::Range;
use std::sync::atomic::{Ordering, fence};
use std::time::Instant;

use crate::error::Stop;
use crate::memory::{AddressSpace, GARBAGE, Region};
use crate::weak::{Caches, LdsStores, Path, Route, Scope, Unit, Weak, Writer};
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
    /// An atomic operation has gone ahead of stores, which the other waves should get to see.
    Overtook,
}

/// Where a store may linger.
#[derive(Clone, Copy)]
pub(crate) struct StorePolicy {
    pub to_host: Route,
    /// Whether, in device memory, other workgroups need a write-back to see it.
    pub stays_in_l2: bool,
}

/// The way to memory, for one dispatch.
pub(crate) struct Link {
    pub weak: Option<Weak>,
    pub pcie_atomics: bool,
    /// The kernel arguments and the packet. Loads from them are neither counted nor stale.
    pub launch_data: [Range<u64>; 2],
    pub powered_on: Instant,
    /// Counts what could end a wait: changes of shared or global memory, and reads of the host's.
    pub changes: u64,
}

/// Lives for one turn of one wave, during which no mapping changes.
pub(crate) struct Bus<'a> {
    pub space: &'a AddressSpace,
    link: &'a mut Link,
    lds: &'a mut [u8],
    unit: Unit<'a>,
    touched_lds: bool,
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
    pub fn new(
        space: &'a AddressSpace,
        link: &'a mut Link,
        lds: &'a mut [u8],
        unit: Unit<'a>,
    ) -> Self {
        Self {
            space,
            link,
            lds,
            unit,
            touched_lds: false,
            recent: None,
            host_bytes: 0,
            event: None,
        }
    }

    /// Bytes of LDS, after the wave's own stores have arrived.
    #[inline(always)]
    pub fn lds(&mut self, own: &mut LdsStores, offset: u32, len: usize) -> Result<&mut [u8], Stop> {
        self.deliver_to_lds(own);
        self.lds_range(offset, len)
    }

    /// A load that starts in LDS may run on to the end of an aligned 16 bytes, as a search for a NUL does.
    #[inline(always)]
    pub fn load_from_lds(
        &mut self,
        own: &mut LdsStores,
        offset: u32,
        bytes: &mut [u8],
    ) -> Result<(), Stop> {
        let (start, size) = (offset as usize, self.lds.len());
        let len = match start < size && start + bytes.len() <= size.next_multiple_of(16) {
            true => bytes.len().min(size - start),
            false => bytes.len(),
        };
        let (inside, beyond) = bytes.split_at_mut(len);
        inside.copy_from_slice(self.lds(own, offset, len)?);
        beyond.fill(GARBAGE);
        Ok(())
    }

    #[inline(always)]
    pub fn store_to_lds(
        &mut self,
        own: &mut LdsStores,
        offset: u32,
        bytes: &[u8],
    ) -> Result<(), Stop> {
        let is_weak = self.link.weak.is_some();
        self.note_change();
        match self.lds_range(offset, bytes.len())? {
            _ if is_weak => own.add(offset, bytes),
            place => place.copy_from_slice(bytes),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn deliver_to_lds(&mut self, own: &mut LdsStores) {
        own.deliver(self.lds);
    }

    #[inline(always)]
    pub fn note_change(&mut self) {
        self.link.changes += 1;
    }

    /// Whether LDS was accessed since the last call.
    pub fn take_touched_lds(&mut self) -> bool {
        std::mem::take(&mut self.touched_lds)
    }

    #[inline(always)]
    fn lds_range(&mut self, offset: u32, len: usize) -> Result<&mut [u8], Stop> {
        self.touched_lds = true;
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
            self.note_change();
            if let Some(weak) = &mut self.link.weak {
                weak.host.load(self.space, region, address, bytes, path);
                return Ok(());
            }
        }
        // SAFETY: the region holds the range, and stays mapped while `space` is borrowed.
        unsafe { shared::read(region.pointer_to(address), bytes) };
        if let Some(weak) = &self.link.weak {
            weak.device.load(&self.unit, address, bytes, path);
        }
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
        policy: StorePolicy,
    ) -> Result<(), Stop> {
        let Some(region) = self.region(address, bytes.len(), true) else {
            return self.store_across_edge(address, bytes, writer, policy);
        };
        if region.kind == MemoryKind::Host {
            self.host_bytes += bytes.len() as u64;
        }
        let space = self.space;
        self.note_change();
        match (&mut self.link.weak, region.kind) {
            // SAFETY: the region holds the range, and stays mapped while `space` is borrowed.
            (None, _) => unsafe { shared::write(region.pointer_to(address), bytes) },
            (Some(weak), MemoryKind::Host) => {
                weak.host
                    .store(space, address, bytes, writer, policy.to_host)
            }
            (Some(weak), MemoryKind::Device) => {
                (weak.device).store(space, &mut self.unit, address, bytes, policy.stays_in_l2)
            }
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn store_across_edge(
        &mut self,
        start: u64,
        bytes: &[u8],
        writer: &Writer,
        policy: StorePolicy,
    ) -> Result<(), Stop> {
        for (at, byte) in bytes.chunks(1).enumerate() {
            let address = start + at as u64;
            self.region(address, 1, true)
                .ok_or_else(|| memory_fault(address, true))?;
            self.store(address, byte, writer, policy)?;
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
            self.note_change();
        }
        // SAFETY: the region holds the range, which is aligned.
        let operation = || unsafe { shared::update(pointer, len, update) };
        Ok(match (&mut self.link.weak, region.kind) {
            (None, _) => operation(),
            (Some(weak), MemoryKind::Host) => {
                weak.host.before_update(self.space, address);
                operation()
            }
            (Some(weak), MemoryKind::Device) => {
                (weak.device).update(self.space, &self.unit, (address, len), operation)
            }
        })
    }

    /// Under weak memory, whether stores to device memory may still be on their way.
    pub fn has_unwaited_stores(&self) -> bool {
        self.unit.has_unwaited()
    }

    /// Ends an instruction that changed host memory.
    pub fn end_store(&mut self, writer: &mut Writer, route: Route) {
        match &mut self.link.weak {
            Some(weak) => weak.host.stores.end_instruction(writer, route),
            None => writer.has_stored = true,
        }
    }

    /// Completes the stores to device memory, and says whether any to the host are left to wait for.
    pub fn must_wait_for_stores(&mut self, writer: &mut Writer) -> bool {
        if let Some(weak) = &mut self.link.weak {
            weak.device.wait(self.space, &mut self.unit);
        } else if std::mem::take(&mut writer.has_stored) {
            // Later loads must not pass those stores on the CPU either.
            fence(Ordering::SeqCst);
        }
        writer.has_stored
    }

    pub fn write_back(&mut self, writer: &mut Writer, scope: Scope) {
        let Some(weak) = &mut self.link.weak else {
            return;
        };
        if scope >= Scope::Device {
            weak.device.start_write_back(&mut self.unit);
        }
        if scope == Scope::System {
            weak.host.stores.start_write_back(writer);
        }
    }

    /// `so_far` collects the levels of a family that invalidates them one by one.
    pub fn invalidate(&mut self, caches: Caches, so_far: &mut Caches) {
        if let Some(weak) = &mut self.link.weak {
            weak.host.invalidate(caches, so_far);
            weak.device.invalidate(&mut self.unit, caches);
        }
    }

    /// The constant 100 MHz counter.
    pub fn real_time(&self) -> u64 {
        self.link.powered_on.elapsed().as_nanos() as u64 / 10
    }
}
