//! A `loom` model of the ring that runs the shipped reading and writing ends.
//!
//! Each ordering that the protocol asks for can be weakened on its way to `loom`, and the model
//! must then fail. It does not cover a store that is issued before the branch leading to it, which
//! neither `loom` nor a GPU does.

use std::panic::catch_unwind;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use loom::sync::Arc;
use loom::sync::atomic::{AtomicU64, fence};
use loom::thread;
use wavelibc_wire::ring::reader::{self, Slot};
use wavelibc_wire::ring::writer::{self, DeviceMemory, Lanes};
use wavelibc_wire::ring::{Capacity, HostMemory, Stamp, UNIT, Word};

/// The first record ends at the wrap.
const ORIGIN: u64 = 0u64.wrapping_sub(UNIT as u64);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Weaken {
    Nothing,
    DeviceRelease,
    HostAcquire,
    HostRelease,
    DeviceAcquire,
}

impl Weaken {
    fn apply(self, target: Self, order: Ordering) -> Ordering {
        if self == target { Relaxed } else { order }
    }
}

/// A wave of one lane.
#[derive(Clone, Copy)]
struct Wave(Weaken);

impl Lanes for Wave {
    fn is_leader(self) -> bool {
        true
    }

    fn broadcast(self, value: u64) -> u64 {
        value
    }

    fn converge(self) {}

    fn fence(self, order: Ordering) {
        match (order, self.0) {
            (Release, Weaken::DeviceRelease) | (Acquire, Weaken::DeviceAcquire) => {}
            _ => fence(order),
        }
    }

    fn nap(self) {
        thread::yield_now();
    }
}

/// A ring of one or two units.
struct Ring {
    weaken: Weaken,
    capacity: Capacity,
    head: AtomicU64,
    limit_copy: AtomicU64,
    limit: AtomicU64,
    stamps: [AtomicU64; 2],
    payloads: [AtomicU64; 2],
    answer: AtomicU64,
}

impl Ring {
    fn new(weaken: Weaken, units: u32) -> Arc<Self> {
        let capacity = Capacity(units * UNIT);
        let limit = ORIGIN.wrapping_add(capacity.0.into());
        Arc::new(Self {
            weaken,
            capacity,
            head: AtomicU64::new(ORIGIN),
            limit_copy: AtomicU64::new(limit),
            limit: AtomicU64::new(limit),
            stamps: [reader::blank_stamp(ORIGIN); 2].map(AtomicU64::new),
            payloads: [0; 2].map(AtomicU64::new),
            answer: AtomicU64::new(0),
        })
    }

    fn unit(&self, position: u64) -> usize {
        (self.capacity.wrap(position) / UNIT) as usize
    }

    fn word(&self, word: Word) -> &AtomicU64 {
        match word {
            Word::Limit => &self.limit,
            Word::Stamp(position) => &self.stamps[self.unit(position)],
        }
    }

    /// Publishes `value`, and returns the record's end.
    fn send(&self, value: u64) -> u64 {
        let wave = Wave(self.weaken);
        let start = writer::take_ticket(wave, self, UNIT.into());
        let end = start.wrapping_add(UNIT.into());
        assert!(writer::await_limit(wave, self, end));
        self.payloads[self.unit(start)].store(value, Relaxed);
        writer::publish(wave, self, start, end, Stamp::empty());
        end
    }

    /// Reads the record at `tail`, answers it with its double, and moves on.
    fn receive(&self, tail: &mut u64) -> u64 {
        while reader::inspect(self, ORIGIN, *tail)
            != (Slot::Published {
                len: UNIT,
                continuation: false,
            })
        {
            thread::yield_now();
        }
        let value = self.payloads[self.unit(*tail)].load(Relaxed);
        self.answer.store(2 * value, Relaxed);
        *tail = tail.wrapping_add(UNIT.into());
        reader::set_limit(self, tail.wrapping_add(self.capacity.0.into()));
        value
    }
}

impl HostMemory for Ring {
    fn capacity(&self) -> Capacity {
        self.capacity
    }

    fn load(&self, word: Word, order: Ordering) -> u64 {
        self.word(word)
            .load(self.weaken.apply(Weaken::HostAcquire, order))
    }

    fn store(&self, word: Word, value: u64, order: Ordering) {
        self.word(word)
            .store(value, self.weaken.apply(Weaken::HostRelease, order));
    }
}

impl DeviceMemory for Ring {
    fn advance_head(&self, bytes: u64) -> u64 {
        self.head.fetch_add(bytes, Relaxed)
    }

    fn limit_copy(&self) -> u64 {
        self.limit_copy.load(Relaxed)
    }

    fn set_limit_copy(&self, limit: u64) {
        self.limit_copy.store(limit, Relaxed);
    }
}

/// Two waves race for tickets in a ring with room for both.
fn two_waves_publish(weaken: Weaken) {
    loom::model(move || {
        let ring = Ring::new(weaken, 2);
        for value in [1, 2] {
            let ring = Arc::clone(&ring);
            thread::spawn(move || ring.send(value));
        }
        let mut tail = ORIGIN;
        let values = [ring.receive(&mut tail), ring.receive(&mut tail)];
        assert!(values == [1, 2] || values == [2, 1], "stale data");
    });
}

/// The second record waits for room, and takes the first one's unit and stamp.
fn a_wave_laps_the_ring(weaken: Weaken) {
    loom::model(move || {
        let ring = Ring::new(weaken, 1);
        let wave = Arc::clone(&ring);
        thread::spawn(move || [wave.send(1), wave.send(2)]);
        let mut tail = ORIGIN;
        assert!(
            [ring.receive(&mut tail), ring.receive(&mut tail)] == [1, 2],
            "stale data"
        );
    });
}

fn a_wave_gets_its_answer(weaken: Weaken) {
    loom::model(move || {
        let ring = Ring::new(weaken, 1);
        let host = Arc::clone(&ring);
        thread::spawn(move || host.receive(&mut { ORIGIN }));
        let end = ring.send(21);
        assert!(writer::await_answer(Wave(weaken), &*ring, end));
        assert!(ring.answer.load(Relaxed) == 42, "stale data");
    });
}

#[test]
fn the_protocol_holds() {
    two_waves_publish(Weaken::Nothing);
    a_wave_laps_the_ring(Weaken::Nothing);
    a_wave_gets_its_answer(Weaken::Nothing);
}

#[test]
fn every_release_and_acquire_is_needed() {
    let cases: [(fn(Weaken), _); 6] = [
        (two_waves_publish, Weaken::DeviceRelease),
        (two_waves_publish, Weaken::HostAcquire),
        (a_wave_laps_the_ring, Weaken::DeviceRelease),
        (a_wave_laps_the_ring, Weaken::HostAcquire),
        (a_wave_gets_its_answer, Weaken::HostRelease),
        (a_wave_gets_its_answer, Weaken::DeviceAcquire),
    ];
    for (model, weaken) in cases {
        let failure = catch_unwind(|| model(weaken)).expect_err("the model passed");
        assert_eq!(failure.downcast_ref(), Some(&"stale data"), "{weaken:?}");
    }
}
