//! The copy engine, for the packets that ROCr builds.

use std::convert::Infallible;
use std::ptr;
use std::sync::atomic::Ordering;

use crate::queue::{Halt, Queue};
use crate::{DRIVER, give_up};

const NOP: u32 = 0;
const COPY_LINEAR: u32 = 1;
const FENCE: u32 = 5;
const TRAP: u32 = 6;
const POLL: u32 = 8;
const ATOMIC_ADD: u32 = 10;
const FILL: u32 = 11;
const GLOBAL_TIMESTAMP: u32 = 13 | 2 << 8;
const CACHE_REQUEST: u32 = 17 | 1 << 8;

/// In a poll's header. Without it the packet flushes the PCIe write path.
const POLLS_MEMORY: u32 = 1 << 31;

pub fn serve(queue: &Queue) -> Result<Infallible, Halt> {
    let mut position = 0;
    loop {
        let end = queue.wait_for_work()?;
        while position < end {
            position += 4 * execute(
                queue,
                queue.layout.ring + position % u64::from(queue.layout.ring_bytes),
            )?;
            queue
                .word(queue.layout.read_index)?
                .store(position, Ordering::Release);
        }
    }
}

/// Executes one packet and returns its length in 32-bit words.
fn execute(queue: &Queue, packet: u64) -> Result<u64, Halt> {
    let field = |index: u64| Ok(queue.half_word(packet + 4 * index)?.load(Ordering::Relaxed));
    let wide = |index: u64| Ok(u64::from(field(index)?) | u64::from(field(index + 1)?) << 32);
    let header = field(0)?;
    Ok(match header & 0xffff {
        NOP => 1,
        COPY_LINEAR => {
            let len = u64::from(field(1)?) + 1;
            let (from, to) = (queue.bytes(wide(3)?, len)?, queue.bytes(wide(5)?, len)?);
            // SAFETY: both ranges are mapped for `len` bytes.
            unsafe { ptr::copy(from, to, len as usize) };
            7
        }
        FILL => {
            let (start, value) = (wide(1)?, field(3)?);
            for offset in (0..=u64::from(field(4)?)).step_by(4) {
                queue
                    .half_word(start + offset)?
                    .store(value, Ordering::Relaxed);
            }
            5
        }
        FENCE => {
            queue
                .half_word(wide(1)?)?
                .store(field(3)?, Ordering::Release);
            4
        }
        TRAP => {
            DRIVER.events.set(field(1)?);
            2
        }
        POLL => {
            if header & POLLS_MEMORY != 0 {
                let (word, value, mask) = (queue.half_word(wide(1)?)?, field(3)?, field(4)?);
                // Acquire: pairs with the release of whoever completes the signal that is polled.
                queue.wait_until(|| Ok(word.load(Ordering::Acquire) & mask == value))?;
            }
            6
        }
        ATOMIC_ADD => {
            queue.word(wide(1)?)?.fetch_add(wide(3)?, Ordering::Release);
            8
        }
        GLOBAL_TIMESTAMP => {
            queue
                .word(wide(1)?)?
                .store(crate::ioctl::clock(), Ordering::Release);
            3
        }
        CACHE_REQUEST => 5,
        _ => give_up(format!("copy engine packet {header:#x} is not implemented")),
    })
}
