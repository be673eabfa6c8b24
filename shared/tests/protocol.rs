//! A `loom` model of the ring and the mailboxes, which runs the shipped reading and writing ends.
//!
//! Each ordering that the protocol asks for can be weakened on its way to `loom`, and the model
//! must then fail. It does not cover a store that is issued before the branch leading to it, which
//! neither `loom` nor a GPU does.

use std::cell::Cell;
use std::panic::catch_unwind;
use std::rc::Rc;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use loom::cell::UnsafeCell;
use loom::sync::atomic::{AtomicU64, fence};
use loom::thread;
use wavelibc_wire::mailbox::{self, Claims, Marks};
use wavelibc_wire::ring::reader::{self, Found};
use wavelibc_wire::ring::writer::{self, DeviceMemory, Lanes};
use wavelibc_wire::ring::{CLOSED, Capacity, HostMemory, Stamp, UNIT, Word};

/// The first record ends at the wrap.
const ORIGIN: u64 = 0u64.wrapping_sub(UNIT as u64);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Weaken {
    Nothing,
    DeviceRelease,
    HostAcquire,
    HostRelease,
    DeviceAcquire,
    ClaimAcquire,
    ClaimRelease,
}

impl Weaken {
    fn apply(self, target: Self, order: Ordering) -> Ordering {
        if self == target { Relaxed } else { order }
    }
}

thread_local! {
    /// How many more waits of this run may lead to other schedules. All of a model's threads see it.
    static WAITS_LEFT: Cell<u32> = const { Cell::new(u32::MAX) };
}

/// Two threads that wait for a third could take turns for ever.
fn wait() {
    match WAITS_LEFT.get() {
        0 => loom::skip_branch(),
        left => WAITS_LEFT.set(left - 1),
    }
    thread::yield_now();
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
        wait();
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
}

impl Ring {
    fn new(weaken: Weaken, units: u32) -> Rc<Self> {
        let capacity = Capacity(units * UNIT);
        let limit = ORIGIN.wrapping_add(capacity.0.into());
        Rc::new(Self {
            weaken,
            capacity,
            head: AtomicU64::new(ORIGIN),
            limit_copy: AtomicU64::new(limit),
            limit: AtomicU64::new(limit),
            stamps: [reader::blank_stamp(ORIGIN); 2].map(AtomicU64::new),
            payloads: [0; 2].map(AtomicU64::new),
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

    /// Reads the record at `tail`, and moves on.
    fn receive(&self, tail: &mut u64) -> u64 {
        while reader::inspect(self, ORIGIN, *tail)
            != (Found::Published {
                len: UNIT,
                continuation: false,
            })
        {
            wait();
        }
        let value = self.payloads[self.unit(*tail)].load(Relaxed);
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
            let ring = Rc::clone(&ring);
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
        let wave = Rc::clone(&ring);
        thread::spawn(move || [wave.send(1), wave.send(2)]);
        let mut tail = ORIGIN;
        assert!(
            [ring.receive(&mut tail), ring.receive(&mut tail)] == [1, 2],
            "stale data"
        );
    });
}

/// Two mailboxes beside a ring of two units. A request is its mailbox's number and a value.
struct Office {
    ring: Rc<Ring>,
    claims: [AtomicU64; 2],
    marks: [AtomicU64; 2],
    /// `loom` fails on any access to one of these that is not ordered with the others.
    slots: [UnsafeCell<u64>; 2],
}

/// A request that the host has read: its mailbox, its value and its record's end.
type Received = (u32, u64, u64);

impl Office {
    fn new(weaken: Weaken) -> Rc<Self> {
        Rc::new(Self {
            ring: Ring::new(weaken, 2),
            claims: [0; 2].map(AtomicU64::new),
            marks: [ORIGIN; 2].map(AtomicU64::new),
            slots: [0; 2].map(UnsafeCell::new),
        })
    }

    /// A whole call, through one of the first `mailboxes`.
    fn call(&self, value: u64, start: u32, mailboxes: u32) -> Option<u64> {
        let weaken = self.ring.weaken;
        let claiming = Wave(match weaken {
            Weaken::ClaimAcquire => Weaken::DeviceAcquire,
            Weaken::ClaimRelease => Weaken::DeviceRelease,
            _ => Weaken::Nothing,
        });
        let mailbox = mailbox::claim(claiming, self, start, mailboxes);
        let end = self.ring.send(value << 1 | u64::from(mailbox));
        let answered = mailbox::await_answer(Wave(weaken), self, mailbox, end);
        // SAFETY: `loom` checks the access.
        let answer = answered.then(|| self.slots[mailbox as usize].with(|slot| unsafe { *slot }));
        mailbox::release(claiming, self, mailbox);
        answer
    }

    fn receive(&self, tail: &mut u64) -> Received {
        let request = self.ring.receive(tail);
        (request as u32 & 1, request >> 1, *tail)
    }

    /// The answer is the value's double.
    fn answer(&self, (mailbox, value, end): Received) {
        // SAFETY: `loom` checks the access.
        self.slots[mailbox as usize].with_mut(|slot| unsafe { *slot = 2 * value });
        mailbox::set_mark(self, mailbox, end);
    }
}

impl Claims for Office {
    fn take(&self, mailbox: u32) -> bool {
        // A swap that finds it taken changes nothing, but `loom` would let a waiter read its own
        // swap for ever.
        let claim = &self.claims[mailbox as usize];
        claim.compare_exchange(0, 1, Relaxed, Relaxed).is_err()
    }

    fn free(&self, mailbox: u32) {
        self.claims[mailbox as usize].store(0, Relaxed);
    }
}

impl Marks for Office {
    fn load(&self, mailbox: u32, order: Ordering) -> u64 {
        self.marks[mailbox as usize].load(order)
    }

    fn store(&self, mailbox: u32, mark: u64, order: Ordering) {
        let order = self.ring.weaken.apply(Weaken::HostRelease, order);
        self.marks[mailbox as usize].store(mark, order);
    }
}

/// Three threads that spin have too many schedules to try them all.
fn model_with_few_preemptions(model: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(2);
    builder.check(move || {
        WAITS_LEFT.set(8);
        model();
    });
    WAITS_LEFT.set(u32::MAX);
}

fn spawn_call(office: &Rc<Office>, value: u64, start: u32, mailboxes: u32) {
    let office = Rc::clone(office);
    thread::spawn(move || {
        let answer = office.call(value, start, mailboxes);
        assert!(answer == Some(2 * value), "stale data");
    });
}

/// The host writes the second answer only when the first wave has finished with the slot.
fn two_waves_share_a_mailbox(weaken: Weaken) {
    model_with_few_preemptions(move || {
        let office = Office::new(weaken);
        [1, 2]
            .into_iter()
            .for_each(|value| spawn_call(&office, value, 0, 1));
        let mut tail = ORIGIN;
        (0..2).for_each(|_| office.answer(office.receive(&mut tail)));
    });
}

/// The limit has passed both records before either is answered, and the later one comes first.
fn answers_come_out_of_order(weaken: Weaken) {
    model_with_few_preemptions(move || {
        let office = Office::new(weaken);
        [1, 2]
            .into_iter()
            .for_each(|value| spawn_call(&office, value, 0, 2));
        let mut tail = ORIGIN;
        let requests = [office.receive(&mut tail), office.receive(&mut tail)];
        requests
            .into_iter()
            .rev()
            .for_each(|request| office.answer(request));
    });
}

/// A wave that has been answered gets its answer, however soon the host closes. The next gives up.
fn the_host_closes(weaken: Weaken) {
    loom::model(move || {
        let office = Office::new(weaken);
        let wave = Rc::clone(&office);
        thread::spawn(move || {
            let answers = [wave.call(21, 0, 1), wave.call(22, 0, 1)];
            assert!(answers == [Some(42), None], "stale data");
        });
        let request @ (mailbox, _, end) = office.receive(&mut { ORIGIN });
        office.answer(request);
        mailbox::set_mark(&*office, mailbox, end | CLOSED);
    });
}

#[test]
fn the_protocol_holds() {
    two_waves_publish(Weaken::Nothing);
    a_wave_laps_the_ring(Weaken::Nothing);
    two_waves_share_a_mailbox(Weaken::Nothing);
    answers_come_out_of_order(Weaken::Nothing);
    the_host_closes(Weaken::Nothing);
}

#[test]
fn every_release_and_acquire_is_needed() {
    let cases: [(fn(Weaken), _); 10] = [
        (two_waves_publish, Weaken::DeviceRelease),
        (two_waves_publish, Weaken::HostAcquire),
        (a_wave_laps_the_ring, Weaken::DeviceRelease),
        (a_wave_laps_the_ring, Weaken::HostAcquire),
        (two_waves_share_a_mailbox, Weaken::ClaimAcquire),
        (two_waves_share_a_mailbox, Weaken::ClaimRelease),
        (answers_come_out_of_order, Weaken::HostRelease),
        (answers_come_out_of_order, Weaken::DeviceAcquire),
        (the_host_closes, Weaken::HostRelease),
        (the_host_closes, Weaken::DeviceAcquire),
    ];
    for (model, weaken) in cases {
        let failure = catch_unwind(|| model(weaken)).expect_err("the model passed");
        let text = failure.downcast_ref::<String>().map(String::as_str);
        let text = text.or(failure.downcast_ref().copied()).unwrap();
        assert!(
            text == "stale data" || text.starts_with("Causality violation"),
            "{weaken:?}: {text}"
        );
    }
}
