//! Runs a dispatch packet on the emulator, and turns its faults into the driver's.

use std::fs::File;
use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use wavelibc_emulator::{Config, Dispatch, Error, FaultKind, Gpu, Statistics};

use crate::aql::Packet;
use crate::config::CONFIG;
use crate::queue::{Exception, Halt, Queue};
use crate::{DRIVER, give_up};

/// One for each GPU. A processor that the emulator lacks can be listed, but runs nothing.
pub static EMULATORS: LazyLock<Vec<Result<Gpu, Error>>> = LazyLock::new(|| {
    let emulator = |processor| {
        let mut config = Config::new(processor);
        config.seed = CONFIG.seed;
        config.weak_memory = true;
        config.pcie_atomics = CONFIG.pcie_atomics;
        // `s_sendmsg` carries the event to set: HIP's printf wakes its listener that way.
        Gpu::new(config).inspect(|gpu| {
            gpu.on_interrupt(|event| {
                INTERRUPTS.fetch_add(1, Relaxed);
                DRIVER.events.set(event);
            })
        })
    };
    CONFIG
        .gpus
        .iter()
        .map(|gpu| emulator(&gpu.processor))
        .collect()
});

/// Since the last dispatch ended.
static INTERRUPTS: AtomicU64 = AtomicU64::new(0);

/// Appends a dispatch's counts, as one line of `name=count`, to the file that the benchmark names.
fn record(statistics: &Statistics) {
    let Some(path) = &CONFIG.statistics else {
        return;
    };
    let counts = statistics
        .fields()
        .chain([("interrupts", INTERRUPTS.swap(0, Relaxed))]);
    let line: String = counts
        .map(|(name, count)| format!("{name}={count} "))
        .collect();
    let file = File::options().create(true).append(true).open(path);
    if let Err(error) = file.and_then(|mut file| file.write_all((line + "\n").as_bytes())) {
        give_up(format!("cannot write {}: {error}", path.display()));
    }
}

pub fn is_wave32(queue: &Queue, packet: &Packet) -> Result<bool, Halt> {
    const DESCRIPTOR_PROPERTIES: u64 = 56;
    const WAVE32: u64 = 1 << 10;
    Ok(queue.load(packet[4] + DESCRIPTOR_PROPERTIES)? & WAVE32 != 0)
}

/// A packet's release also covers what a killed dispatch has left in the caches.
pub fn write_back(queue: &Queue) {
    EMULATORS[queue.gpu].iter().for_each(Gpu::write_back);
}

pub fn run(queue: &Queue, header: u64, address: u64, packet: &Packet) -> Result<(), Halt> {
    let emulator = EMULATORS[queue.gpu]
        .as_ref()
        .unwrap_or_else(|error| give_up(error));
    let mut dispatch = Dispatch::from_packet(&std::array::from_fn(|at| {
        packet[at / 8].to_le_bytes()[at % 8]
    }));
    dispatch.packet = Some(address);
    dispatch.queue = Some(header);
    dispatch.id = queue.load(queue.layout.read_index)?;
    let outcome = emulator.run(&dispatch, &queue.stop);
    record(&outcome.statistics);
    let Err(fault) = outcome.result else {
        return Ok(());
    };
    Err(match fault.kind {
        FaultKind::Cancelled => Halt::Stopped,
        FaultKind::Trap(_) => Halt::Exception(Exception::Trap),
        FaultKind::Memory { address, .. } => Halt::PageFault(address),
        ref other => {
            // The driver's error codes cannot carry the emulator's explanation.
            eprintln!("mock driver: {fault}");
            Halt::Exception(match other {
                FaultKind::UnknownInstruction(_) => Exception::IllegalInstruction,
                FaultKind::BadDispatch(_) => Exception::BadPacket,
                _ => Exception::ApertureViolation,
            })
        }
    })
}
