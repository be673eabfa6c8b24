//! The requests of `/dev/kfd`. The structures are those of Linux's `kfd_ioctl.h`, cut after the
//! last field that is used here.

use std::ffi::{c_int, c_void};
use std::slice;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::config::{CONFIG, gpu_id, gpu_index};
use crate::events::Waited;
use crate::queue::CreateQueue;
use crate::{DRIVER, give_up, topology};

const GET_VERSION: u8 = 0x01;
const CREATE_QUEUE: u8 = 0x02;
const DESTROY_QUEUE: u8 = 0x03;
const SET_MEMORY_POLICY: u8 = 0x04;
const GET_CLOCK_COUNTERS: u8 = 0x05;
const UPDATE_QUEUE: u8 = 0x07;
const CREATE_EVENT: u8 = 0x08;
const DESTROY_EVENT: u8 = 0x09;
const SET_EVENT: u8 = 0x0a;
const RESET_EVENT: u8 = 0x0b;
const WAIT_EVENTS: u8 = 0x0c;
const SET_SCRATCH_BACKING_VA: u8 = 0x11;
const GET_TILE_CONFIG: u8 = 0x12;
const SET_TRAP_HANDLER: u8 = 0x13;
const GET_PROCESS_APERTURES_NEW: u8 = 0x14;
const ACQUIRE_VM: u8 = 0x15;
const ALLOC_MEMORY_OF_GPU: u8 = 0x16;
const FREE_MEMORY_OF_GPU: u8 = 0x17;
const MAP_MEMORY_TO_GPU: u8 = 0x18;
const UNMAP_MEMORY_FROM_GPU: u8 = 0x19;
const SET_CU_MASK: u8 = 0x1a;
const SHARED_VIRTUAL_MEMORY: u8 = 0x20;
const SET_XNACK_MODE: u8 = 0x21;
const AVAILABLE_MEMORY: u8 = 0x23;
const RUNTIME_ENABLE: u8 = 0x25;
const DEBUG_TRAP: u8 = 0x26;

#[repr(C)]
struct CreateEvent {
    page_offset: u64,
    trigger_data: u32,
    kind: u32,
    auto_reset: u32,
    node: u32,
    id: u32,
    slot: u32,
}

#[repr(C)]
struct WaitEvents {
    events: *mut Waited,
    count: u32,
    all: u32,
    milliseconds: u32,
    timed_out: u32,
}

#[repr(C)]
struct GetApertures {
    /// For each GPU: first and last address of LDS, scratch and memory; then its id.
    entries: *mut [u64; 7],
    count: u32,
}

#[repr(C)]
struct Allocate {
    address: u64,
    size: u64,
    handle: u64,
    /// Out: where to map it from the device file. In, for the user's own pages: their address.
    offset: u64,
    gpu_id: u32,
    flags: u32,
}

#[repr(C)]
struct Map {
    handle: u64,
    gpu_ids: *const u32,
    count: u32,
    done: u32,
}

#[repr(C)]
struct Debug {
    process: u32,
    operation: u32,
    exceptions: u64,
    entries: *mut u8,
    count: u32,
    entry_bytes: u32,
}

static XNACK: LazyLock<AtomicBool> =
    LazyLock::new(|| CONFIG.gpus.iter().any(|gpu| gpu.xnack).into());

/// The GPU's clock, in nanoseconds.
pub fn clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// Answers one request, or fails with an `errno`.
///
/// # Safety
/// `argument` points to the structure that `number` names, and its pointers are valid.
pub unsafe fn answer(number: u8, argument: *mut c_void) -> Result<(), c_int> {
    let (memory, events, queues) = (&DRIVER.memory, &DRIVER.events, &DRIVER.queues);
    // SAFETY: each arm uses `argument` as the structure of its request.
    unsafe {
        match number {
            GET_VERSION => *argument.cast() = [1u32, 14],
            GET_CLOCK_COUNTERS => {
                let now = clock();
                *argument.cast() = [now, now, now, 1_000_000_000];
            }
            GET_PROCESS_APERTURES_NEW => apertures(&mut *argument.cast()),
            AVAILABLE_MEMORY => *argument.cast() = topology::MEMORY_BYTES,
            // Like Linux it claims no capability, so ROCr writes core dumps itself.
            RUNTIME_ENABLE => *argument.cast::<u32>().add(3) = 0,
            DEBUG_TRAP => debug(&mut *argument.cast()),
            SET_XNACK_MODE => match &mut *argument.cast::<i32>() {
                query @ ..0 => *query = XNACK.load(Ordering::Relaxed).into(),
                mode => XNACK.store(*mode != 0, Ordering::Relaxed),
            },
            ACQUIRE_VM
            | GET_TILE_CONFIG
            | SET_CU_MASK
            | SET_MEMORY_POLICY
            | SET_SCRATCH_BACKING_VA
            | SET_TRAP_HANDLER
            | UPDATE_QUEUE => {}

            ALLOC_MEMORY_OF_GPU => {
                let request = &mut *argument.cast::<Allocate>();
                request.offset = memory
                    .allocate(request.address, request.size, request.flags, request.offset)
                    .ok_or(libc::ENOMEM)?;
                request.handle = request.address;
            }
            // The topology does not offer it, but ROCr asks when it looks into a page fault.
            SHARED_VIRTUAL_MEMORY => return Err(libc::EPERM),
            FREE_MEMORY_OF_GPU => memory.free(*argument.cast()).ok_or(libc::EINVAL)?,
            MAP_MEMORY_TO_GPU | UNMAP_MEMORY_FROM_GPU => {
                let request = &mut *argument.cast::<Map>();
                for &id in slice::from_raw_parts(request.gpu_ids, request.count as usize) {
                    gpu_index(id)
                        .and_then(|gpu| {
                            memory.set_mapped(request.handle, gpu, number == MAP_MEMORY_TO_GPU)
                        })
                        .ok_or(libc::EINVAL)?;
                }
                request.done = request.count;
            }

            CREATE_EVENT => {
                let request = &mut *argument.cast::<CreateEvent>();
                let id = events
                    .create(request.kind, request.auto_reset != 0)
                    .ok_or(libc::ENOSPC)?;
                // The runtime brings its own event page, and only checks that this is not zero.
                request.page_offset = 1;
                (request.id, request.slot, request.trigger_data) = (id, id, id);
            }
            DESTROY_EVENT => events.destroy(*argument.cast()),
            SET_EVENT => events.set(*argument.cast()),
            RESET_EVENT => events.reset(*argument.cast()),
            WAIT_EVENTS => {
                let request = &mut *argument.cast::<WaitEvents>();
                let waited = slice::from_raw_parts_mut(request.events, request.count as usize);
                let timeout = Duration::from_millis(request.milliseconds.into());
                let fired = events
                    .wait(waited, request.all != 0, timeout)
                    .ok_or(libc::EINVAL)?;
                request.timed_out = (!fired).into();
            }

            CREATE_QUEUE => queues
                .create(&mut *argument.cast::<CreateQueue>())
                .ok_or(libc::EINVAL)?,
            DESTROY_QUEUE => queues.destroy(*argument.cast()).ok_or(libc::EINVAL)?,
            _ => give_up(format!("ioctl {number:#x} is not implemented")),
        }
    }
    Ok(())
}

/// Just enough for ROCr to write a core dump: it describes one blank queue and no device.
///
/// # Safety
/// For a snapshot, `request.entries` has room for `request.count` entries.
unsafe fn debug(request: &mut Debug) {
    const QUEUE_SNAPSHOT: u32 = 13;
    const DEVICE_SNAPSHOT: u32 = 14;
    match request.operation {
        QUEUE_SNAPSHOT if request.count == 0 => request.count = 1,
        // SAFETY: the count is not 0, so there is room for one entry.
        QUEUE_SNAPSHOT => unsafe { request.entries.write_bytes(0, request.entry_bytes as usize) },
        DEVICE_SNAPSHOT => request.count = 0,
        _ => {}
    }
}

/// # Safety
/// `request.entries` has room for `request.count` entries.
unsafe fn apertures(request: &mut GetApertures) {
    const LDS: u64 = 1 << 48;
    const SCRATCH: u64 = 2 << 48;
    const LAST: u64 = u32::MAX as u64;
    for index in 0..CONFIG.gpus.len().min(request.count as usize) {
        let entry = [
            LDS,
            LDS + LAST,
            SCRATCH,
            SCRATCH + LAST,
            1 << 16,
            (1 << 47) - 1,
            gpu_id(index).into(),
        ];
        // SAFETY: `index` is below `request.count`.
        unsafe { request.entries.add(index).write(entry) };
    }
    request.count = CONFIG.gpus.len() as u32;
}
