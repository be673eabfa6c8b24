//! The back end that runs amdgcn code on the CPU.

mod addresses;
mod allocations;
mod faults;
mod line_tables;
mod metered;
mod source;
mod waves;

use std::alloc::{self, Layout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use wavelibc_emulator as emulator;
use wavelibc_emulator::{FaultKind, MemoryKind};
use wavelibc_wire::target::TargetId;

use self::allocations::Allocations;
use super::{Device, Dispatch, Image, Memory, Run};
use crate::code_object::CodeObject;
use crate::output::Origin;
use crate::{BackendKind, DeviceInfo, EmulatorSettings, EmulatorStats, Error, Failure, Schedule};

const PAGE: usize = 4096;
/// What fresh host memory holds, since a runtime does not promise zeros either.
const GARBAGE: u8 = 0xcd;

#[derive(Clone)]
struct Emulated {
    gpu: emulator::Gpu,
    info: DeviceInfo,
    coherent_memory: bool,
    allocations: Allocations,
}

struct Loaded {
    device: Emulated,
    image: emulator::Image,
    code: CodeObject,
}

pub(crate) fn open(
    target: TargetId,
    settings: &EmulatorSettings,
) -> Result<Arc<dyn Device>, Error> {
    let mut config = emulator::Config::new(&target.processor().to_string());
    config.seed = settings.seed;
    config.schedule = match settings.schedule {
        Schedule::Random => emulator::Schedule::Random,
        Schedule::OldestFirst => emulator::Schedule::OldestFirst,
        Schedule::FreezeAfterAdd => emulator::Schedule::FreezeAfterAdd,
    };
    config.resident_waves = settings.resident_waves as usize;
    config.weak_memory = settings.weak_memory;
    config.pcie_atomics = settings.pcie_atomics;
    Ok(Arc::new(Emulated {
        gpu: emulator::Gpu::new(config).map_err(convert)?,
        info: DeviceInfo {
            backend: BackendKind::Emulator,
            index: 0,
            name: "wavelibc emulator".into(),
            target,
            pcie_atomics: settings.pcie_atomics,
        },
        coherent_memory: settings.coherent_memory,
        allocations: Allocations::default(),
    }))
}

fn convert(error: emulator::Error) -> Error {
    match error {
        emulator::Error::Processor(_) => Error::Invalid(error.to_string()),
        emulator::Error::Llvm(_) => Error::NoRuntime(error.to_string()),
        emulator::Error::CodeObject(_) => Error::CodeObject(error.to_string()),
        _ => Error::Runtime(error.to_string()),
    }
}

impl Emulated {
    /// Notes a new mapping, and returns what removes it.
    fn register(&self, address: u64, len: usize) -> impl FnOnce() + Send + Sync + use<> {
        let (gpu, allocations) = (self.gpu.clone(), self.allocations.clone());
        allocations.add(address, len as u64);
        move || {
            allocations.free(address);
            drop(gpu.unmap(address));
        }
    }
}

impl Device for Emulated {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn allocate(&self, len: usize) -> Result<Memory, Error> {
        let address = self.gpu.allocate(len).map_err(convert)?;
        let free = self.register(address, len);
        Ok(Memory::new(address, ptr::null_mut(), free))
    }

    fn clear(&self, address: u64, len: usize) -> Result<(), Error> {
        self.gpu.clear(address, len).map_err(convert)
    }

    fn allocate_host(&self, len: usize, coherent: bool) -> Result<Option<Memory>, Error> {
        if coherent && !self.coherent_memory {
            return Ok(None);
        }
        let exhausted = || Error::Runtime(format!("cannot allocate {len} bytes of host memory"));
        let layout = Layout::from_size_align(len.max(1), PAGE).map_err(|_| exhausted())?;
        // SAFETY: the layout is not empty.
        let host = ptr::NonNull::new(unsafe { alloc::alloc(layout) })
            .ok_or_else(exhausted)?
            .as_ptr();
        let host_address = host.expose_provenance();
        // SAFETY: the pages were allocated with this layout, and the closure runs once.
        let pages = Memory::new(0, host, move || unsafe {
            alloc::dealloc(ptr::with_exposed_provenance_mut(host_address), layout);
        });
        // SAFETY: the pages have `len` bytes, and are freed only after the `unmap` below.
        let address = unsafe {
            host.write_bytes(GARBAGE, len);
            self.gpu
                .map(None, host, len, MemoryKind::Host)
                .map_err(convert)?
        };
        let unmap = self.register(address, len);
        Ok(Some(Memory::new(address, host, move || {
            unmap();
            drop(pages);
        })))
    }

    fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), Error> {
        self.gpu.read(address, bytes).map_err(convert)
    }

    fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Error> {
        self.gpu.write(address, bytes).map_err(convert)
    }

    fn load(&self, code: &CodeObject) -> Result<Box<dyn Image>, Error> {
        let image = self.gpu.load(code.bytes()).map_err(convert)?;
        Ok(Box::new(Loaded {
            device: self.clone(),
            image,
            code: code.clone(),
        }))
    }
}

impl Image for Loaded {
    fn global(&self, name: &str) -> Result<Option<(u64, usize)>, Error> {
        Ok(self
            .image
            .symbol(name)
            .map(|symbol| (symbol.address, symbol.size as usize)))
    }

    fn run(&self, dispatch: &Dispatch) -> Result<Run, Error> {
        let name = format!("{}.kd", dispatch.kernel.name);
        let descriptor = self.image.symbol(&name);
        let descriptor = descriptor
            .ok_or_else(|| Error::CodeObject(format!("the code object has no symbol {name}")))?;
        let arguments = dispatch.kernarg();
        let gpu = self.device.gpu.clone();
        // Not registered, since no report should take it for one of the user's buffers.
        let address = gpu.allocate(arguments.len()).map_err(convert)?;
        let kernarg = Memory::new(address, ptr::null_mut(), move || drop(gpu.unmap(address)));
        self.device.write(kernarg.address, &arguments)?;

        let block = dispatch.block.map(|size| size as u16);
        let mut packet = emulator::Dispatch::new(
            descriptor.address,
            kernarg.address,
            dispatch.work_items(),
            block,
        );
        packet.private_size = dispatch.stack;
        packet.group_size = dispatch.lds();

        let start = Instant::now();
        let outcome = with_stop_flag(dispatch, |stop| self.device.gpu.run(&packet, stop));
        self.device.gpu.write_back();
        let mut run = Run::ended(start, None);
        run.emulator = Some(EmulatorStats {
            wave_instructions: outcome.statistics.wave_instructions,
            counts: outcome.statistics.fields().collect(),
        });
        let Err(fault) = &outcome.result else {
            return Ok(run);
        };
        let report = || faults::describe(self, dispatch, fault, outcome.stopped.first());
        run.failure = Some(match fault.kind {
            FaultKind::Cancelled => dispatch.interruption(start).unwrap_or(Failure::Cancelled),
            FaultKind::Trap(_) if !faults::is_failed_stack_check(fault) => Failure::Trap(report()),
            _ => Failure::Fault(report()),
        });
        if fault.kind == FaultKind::Cancelled {
            run.waves = waves::describe(self, dispatch, &outcome);
        }
        Ok(run)
    }
}

fn origin(position: &emulator::Position) -> Origin {
    Origin {
        block: position.workgroup,
        thread: position.item,
    }
}

/// As in `1 wave` and `2 waves`.
fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Calls `run` with a flag that is set at the launch's time-out or cancellation.
fn with_stop_flag<T>(dispatch: &Dispatch, run: impl FnOnce(&AtomicBool) -> T) -> T {
    let stop = &AtomicBool::new(false);
    let start = Instant::now();
    stop.store(dispatch.interruption(start).is_some(), Ordering::Relaxed);
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(10))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                stop.fetch_or(dispatch.interruption(start).is_some(), Ordering::Relaxed);
            }
        });
        run(stop)
    })
}

impl Drop for Loaded {
    fn drop(&mut self) {
        drop(self.device.gpu.unmap(self.image.base()));
    }
}
