//! Queues: one thread each, which waits for the doorbell and reports errors as the driver does.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::config::gpu_index;
use crate::{DRIVER, aql, sdma};

const KIND_AQL: u32 = 2;
const DOORBELL_PAGE_BYTES: u64 = 8192;
const DOORBELL_IDLE: u64 = u64::MAX;

/// Offsets in `HsaUserContextSaveAreaHeader`.
const SAVE_AREA_ERROR_WORD: u64 = 24;
const SAVE_AREA_ERROR_EVENT: u64 = 32;

/// `struct kfd_ioctl_create_queue_args`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CreateQueue {
    pub ring: u64,
    pub write_index: u64,
    pub read_index: u64,
    doorbell_offset: u64,
    pub ring_bytes: u32,
    gpu_id: u32,
    kind: u32,
    percentage: u32,
    priority: u32,
    id: u32,
    end_of_pipe_buffer: [u64; 2],
    save_area: u64,
}

/// Why a queue's thread ends.
pub enum Halt {
    /// The queue was destroyed or evicted.
    Stopped,
    PageFault(u64),
    Exception(Exception),
}

/// The driver's exception codes.
#[derive(Clone, Copy)]
pub enum Exception {
    Trap = 2,
    IllegalInstruction = 4,
    ApertureViolation = 6,
    BadPacket = 20,
}

pub struct Queue {
    pub gpu: usize,
    pub layout: CreateQueue,
    pub stop: AtomicBool,
}

type Served = (Arc<Queue>, JoinHandle<()>);

#[derive(Default)]
pub struct Queues {
    running: Mutex<HashMap<u32, Served>>,
    /// One bit for each GPU on which the process has faulted.
    evicted: AtomicU32,
}

impl Queues {
    pub fn create(&self, request: &mut CreateQueue) -> Option<()> {
        let gpu = gpu_index(request.gpu_id)?;
        let mut running = self.running.lock().unwrap();
        request.id = (0..DOORBELL_PAGE_BYTES as u32 / 8).find(|id| !running.contains_key(id))?;
        request.doorbell_offset = gpu as u64 * DOORBELL_PAGE_BYTES + u64::from(request.id) * 8;
        DRIVER
            .memory
            .doorbell(request.doorbell_offset)
            .store(DOORBELL_IDLE, Ordering::Relaxed);
        let evicted = self.evicted.load(Ordering::Relaxed) >> gpu & 1 != 0;
        let queue = Arc::new(Queue {
            gpu,
            layout: *request,
            stop: evicted.into(),
        });
        let served = Arc::clone(&queue);
        let thread = thread::Builder::new()
            .name("mock queue".into())
            .spawn(move || served.serve());
        running.insert(request.id, (queue, thread.ok()?));
        Some(())
    }

    /// Ends the queue's waves too.
    pub fn destroy(&self, id: u32) -> Option<()> {
        let (queue, thread) = self.running.lock().unwrap().remove(&id)?;
        queue.stop.store(true, Ordering::Relaxed);
        thread.join().ok()
    }

    /// After a page fault the driver never again runs a queue of the process on that GPU.
    fn evict(&self, gpu: usize) {
        let running = self.running.lock().unwrap();
        self.evicted.fetch_or(1 << gpu, Ordering::Relaxed);
        for (queue, _) in running.values().filter(|(queue, _)| queue.gpu == gpu) {
            queue.stop.store(true, Ordering::Relaxed);
        }
    }
}

impl Queue {
    fn serve(&self) {
        let Err(mut halt) = if self.layout.kind == KIND_AQL {
            aql::serve(self)
        } else {
            sdma::serve(self)
        };
        if let Halt::Exception(exception) = halt {
            halt = self.raise(exception).err().unwrap_or(Halt::Stopped);
        }
        if let Halt::PageFault(address) = halt {
            DRIVER.queues.evict(self.gpu);
            DRIVER.events.page_fault(self.gpu, address);
        }
    }

    fn raise(&self, exception: Exception) -> Result<(), Halt> {
        let word = self.load(self.layout.save_area + SAVE_AREA_ERROR_WORD)?;
        self.word(word)?
            .fetch_or(1 << (exception as u32 - 1), Ordering::Release);
        DRIVER
            .events
            .set(self.load(self.layout.save_area + SAVE_AREA_ERROR_EVENT)? as u32);
        Ok(())
    }

    /// Waits for the doorbell, and returns the write index that it announced.
    pub fn wait_for_work(&self) -> Result<u64, Halt> {
        let doorbell = DRIVER.memory.doorbell(self.layout.doorbell_offset);
        // Acquire: pairs with the runtime's release store to the doorbell.
        self.wait_until(|| Ok(doorbell.swap(DOORBELL_IDLE, Ordering::Acquire) != DOORBELL_IDLE))?;
        self.load(self.layout.write_index)
    }

    pub fn wait_until(&self, mut ready: impl FnMut() -> Result<bool, Halt>) -> Result<(), Halt> {
        let mut pause = Duration::from_micros(10);
        loop {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Halt::Stopped);
            }
            if ready()? {
                return Ok(());
            }
            thread::sleep(pause);
            pause = (pause + pause / 8).min(Duration::from_millis(2));
        }
    }

    /// Where the mock finds `len` bytes at a GPU address.
    pub fn bytes(&self, address: u64, len: u64) -> Result<*mut u8, Halt> {
        match DRIVER.memory.find(self.gpu, address) {
            Some(found) if address - found.address + len <= found.size => {
                Ok((found.host + (address - found.address) as usize) as *mut u8)
            }
            found => Err(Halt::PageFault(
                found.map_or(address, |found| found.address + found.size),
            )),
        }
    }

    pub fn word(&self, address: u64) -> Result<&AtomicU64, Halt> {
        // SAFETY: the word is aligned and mapped; the runtime keeps what a packet names until it is done.
        Ok(unsafe { AtomicU64::from_ptr(self.bytes(address & !7, 8)?.cast()) })
    }

    pub fn half_word(&self, address: u64) -> Result<&AtomicU32, Halt> {
        // SAFETY: as in `word`.
        Ok(unsafe { AtomicU32::from_ptr(self.bytes(address & !3, 4)?.cast()) })
    }

    pub fn load(&self, address: u64) -> Result<u64, Halt> {
        // Acquire: pairs with the runtime's release stores to indices, headers and signals.
        Ok(self.word(address)?.load(Ordering::Acquire))
    }
}
