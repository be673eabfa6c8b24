//! The command processor: HSA's packets, one after the other.

use std::convert::Infallible;
use std::sync::atomic::Ordering;

use crate::queue::{Exception, Halt, Queue};
use crate::{DRIVER, dispatch, ioctl};

const VENDOR: u8 = 0;
const INVALID: u8 = 1;
const DISPATCH: u8 = 2;
const BARRIER_AND: u8 = 3;
const BARRIER_OR: u8 = 5;

const RELEASE_SCOPE: u64 = 3 << 11;

/// Carries a cache flush, which the emulator does not need between dispatches.
const VENDOR_PM4: u8 = 1;
const VENDOR_BARRIER_VALUE: u8 = 2;

/// Offsets in `amd_signal_t`.
const SIGNAL_VALUE: u64 = 8;
const SIGNAL_MAILBOX: u64 = 16;
const SIGNAL_EVENT: u64 = 24;
const SIGNAL_START_TIME: u64 = 32;
const SIGNAL_END_TIME: u64 = 40;

/// Offsets in `amd_queue_t`.
const QUEUE_READ_INDEX: u64 = 128;
const QUEUE_SCRATCH_PER_WAVE64_LANE: u64 = 176;
const QUEUE_PROPERTIES: u64 = 180;
const QUEUE_INACTIVE_SIGNAL: u64 = 192;

const PROPERTY_USE_SCRATCH_ONCE: u32 = 1 << 4;
const NEED_SCRATCH_WAVE64: u64 = 0x1;
const NEED_SCRATCH_WAVE32: u64 = 0x401;
const DONE_WITH_SCRATCH: u64 = 0x200;

pub type Packet = [u64; 8];

pub fn serve(queue: &Queue) -> Result<Infallible, Halt> {
    let mut index = 0;
    loop {
        let end = queue.wait_for_work()?;
        while index < end {
            let address = queue.layout.ring + index * 64 % u64::from(queue.layout.ring_bytes);
            queue.wait_until(|| Ok(queue.load(address)? as u8 != INVALID))?;
            let mut packet = Packet::default();
            for (word, offset) in packet.iter_mut().zip((0..).step_by(8)) {
                *word = queue.load(address + offset)?;
            }
            let start = ioctl::clock();
            execute(queue, address, &packet)?;
            if packet[0] & RELEASE_SCOPE != 0 {
                dispatch::write_back(queue);
            }
            queue
                .half_word(address)?
                .store(INVALID.into(), Ordering::Relaxed);
            index += 1;
            queue
                .word(queue.layout.read_index)?
                .store(index, Ordering::Release);
            complete(queue, packet[7], start)?;
        }
    }
}

fn execute(queue: &Queue, address: u64, packet: &Packet) -> Result<(), Halt> {
    let value = |signal: u64| Ok(queue.load(signal + SIGNAL_VALUE)? as i64);
    let mut dependencies = packet[1..6].iter().copied().filter(|&signal| signal != 0);
    match (packet[0] as u8, (packet[0] >> 16) as u8) {
        (DISPATCH, _) => run_with_scratch(queue, address, packet),
        (BARRIER_AND, _) => {
            dependencies.try_for_each(|signal| queue.wait_until(|| Ok(value(signal)? == 0)))
        }
        (BARRIER_OR, _) => queue.wait_until(|| {
            dependencies
                .clone()
                .try_fold(false, |any, signal| Ok(any || value(signal)? == 0))
        }),
        (VENDOR, VENDOR_PM4) => Ok(()),
        (VENDOR, VENDOR_BARRIER_VALUE) if packet[1] == 0 => Ok(()),
        (VENDOR, VENDOR_BARRIER_VALUE) => queue.wait_until(|| {
            let (found, wanted) = (value(packet[1])? & packet[3] as i64, packet[2] as i64);
            Ok(match packet[4] as u32 {
                0 => found == wanted,
                1 => found != wanted,
                2 => found < wanted,
                _ => found >= wanted,
            })
        }),
        _ => Err(Halt::Exception(Exception::BadPacket)),
    }
}

/// The emulator brings its own scratch. The runtime is asked for some all the same, so that it
/// refuses the sizes that it would refuse on a GPU.
fn run_with_scratch(queue: &Queue, address: u64, packet: &Packet) -> Result<(), Halt> {
    let header = queue.layout.read_index - QUEUE_READ_INDEX;
    let field = |offset| Ok(queue.half_word(header + offset)?.load(Ordering::Relaxed));
    let ask_runtime = |request| {
        let signal = queue.load(header + QUEUE_INACTIVE_SIGNAL)?;
        queue
            .word(signal + SIGNAL_VALUE)?
            .store(request, Ordering::Release);
        interrupt(queue, signal)?;
        queue.wait_until(|| Ok(queue.load(signal + SIGNAL_VALUE)? == 0))
    };
    let per_lane = packet[3] as u32;
    let (needed, request) = match dispatch::is_wave32(queue, packet)? {
        true => (per_lane.div_ceil(2), NEED_SCRATCH_WAVE32),
        false => (per_lane, NEED_SCRATCH_WAVE64),
    };
    if needed > field(QUEUE_SCRATCH_PER_WAVE64_LANE)? {
        ask_runtime(request)?;
    }
    dispatch::run(queue, header, address, packet)?;
    let is_lent = || Ok(field(QUEUE_PROPERTIES)? & PROPERTY_USE_SCRATCH_ONCE != 0);
    if is_lent()? {
        ask_runtime(DONE_WITH_SCRATCH)?;
        // ROCr clears the property after the signal. A dispatch in between would return the scratch twice.
        queue.wait_until(|| Ok(!is_lent()?))?;
    }
    Ok(())
}

fn complete(queue: &Queue, signal: u64, start: u64) -> Result<(), Halt> {
    if signal == 0 {
        return Ok(());
    }
    // Read first: the signal may be destroyed as soon as its value changes.
    let event = event_of(queue, signal)?;
    queue
        .word(signal + SIGNAL_START_TIME)?
        .store(start, Ordering::Relaxed);
    queue
        .word(signal + SIGNAL_END_TIME)?
        .store(ioctl::clock(), Ordering::Relaxed);
    queue
        .word(signal + SIGNAL_VALUE)?
        .fetch_sub(1, Ordering::Release);
    event.inspect(|&event| DRIVER.events.set(event));
    Ok(())
}

fn interrupt(queue: &Queue, signal: u64) -> Result<(), Halt> {
    event_of(queue, signal)?.inspect(|&event| DRIVER.events.set(event));
    Ok(())
}

fn event_of(queue: &Queue, signal: u64) -> Result<Option<u32>, Halt> {
    let event = queue.load(signal + SIGNAL_EVENT)? as u32;
    Ok((queue.load(signal + SIGNAL_MAILBOX)? != 0).then_some(event))
}
