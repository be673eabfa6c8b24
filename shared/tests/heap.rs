//! The shipped claiming and freeing of the heap, as a `loom` model.

use std::panic::catch_unwind;
use std::rc::Rc;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use loom::cell::UnsafeCell;

use loom::sync::atomic::{AtomicU64, fence};
use wavelibc_wire::heap::{Alone, Block, COUNTERS, Cell, Memory, PAGE, Shape, claim};

const ARENA: u64 = 7 * PAGE;

/// The least that a block has.
const GRAIN: u64 = 512;

struct Heap {
    words: Vec<AtomicU64>,
    counters: [AtomicU64; COUNTERS],
    /// `loom` fails if two threads write one of these in no order.
    grains: Vec<UnsafeCell<u32>>,
    /// A fence that is left out.
    without: Option<Ordering>,
}

impl Memory for &Heap {
    fn arena(self) -> u64 {
        ARENA
    }

    fn pages(self) -> u32 {
        self.words.len() as u32
    }

    fn load(self, cell: Cell) -> u64 {
        self.atomic(cell).load(Relaxed)
    }

    fn swap(self, cell: Cell, value: u64) -> u64 {
        self.atomic(cell).swap(value, Relaxed)
    }

    fn add(self, cell: Cell, amount: u64) -> u64 {
        self.atomic(cell).fetch_add(amount, Relaxed)
    }

    fn replace(self, cell: Cell, old: u64, new: u64) -> Result<u64, u64> {
        (self.atomic(cell)).compare_exchange(old, new, Relaxed, Relaxed)
    }

    fn fence(self, order: Ordering) {
        if Some(order) != self.without {
            fence(order);
        }
    }
}

impl Heap {
    fn new(pages: u64, without: Option<Ordering>) -> Self {
        Self {
            words: (0..pages).map(|_| AtomicU64::new(0)).collect(),
            counters: std::array::from_fn(|_| AtomicU64::new(0)),
            grains: (0..pages * PAGE / GRAIN)
                .map(|_| UnsafeCell::new(0))
                .collect(),
            without,
        }
    }

    fn atomic(&self, cell: Cell) -> &AtomicU64 {
        match cell {
            Cell::Word(page) => &self.words[page as usize],
            Cell::Counter(index) => &self.counters[index as usize],
        }
    }

    /// Claims a block, and writes all of it.
    fn take(&self, size: u64) -> Option<u64> {
        let shape = Shape::new(size, 16);
        let address = claim(self, Alone, shape, false)?.block(self, 0, shape);
        for grain in
            &self.grains[((address - ARENA) / GRAIN) as usize..][..size.div_ceil(GRAIN) as usize]
        {
            grain.with_mut(drop);
        }
        Some(address)
    }

    fn free(&self, address: u64) -> bool {
        Block::at(self, address).is_some_and(|block| block.free(self))
    }
}

fn explore(run: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    (builder.preemption_bound, builder.max_branches) = (Some(2), 20_000);
    builder.check(run);
}

/// Two threads each take a block and free it. Then the heap must be whole.
fn take_and_free(pages: u64, sizes: [u64; 2], without: Option<Ordering>) {
    explore(move || {
        let heap = Rc::new(Heap::new(pages, without));
        let visit = |heap: &Heap, size| {
            heap.take(size)
                .into_iter()
                .for_each(|block| assert!(heap.free(block)))
        };
        let theirs = Rc::clone(&heap);
        let other = loom::thread::spawn(move || visit(&theirs, sizes[1]));
        visit(&heap, sizes[0]);
        other.join().unwrap();
        assert_eq!(heap.take(pages * PAGE), Some(ARENA));
    });
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn blocks_never_overlap_and_pages_come_back() {
    take_and_free(1, [GRAIN, GRAIN], None);
    take_and_free(1, [GRAIN, PAGE], None);
    take_and_free(2, [GRAIN, 2 * PAGE], None);
    take_and_free(3, [2 * PAGE, 2 * PAGE], None);
}

#[test]
fn each_fence_is_needed() {
    for order in [Acquire, Release] {
        assert!(
            catch_unwind(|| take_and_free(1, [GRAIN, PAGE], Some(order))).is_err(),
            "{order:?}"
        );
    }
}

#[test]
fn of_two_threads_that_free_one_block_just_one_succeeds() {
    for size in [GRAIN, 2 * PAGE] {
        explore(move || {
            let heap = Rc::new(Heap::new(2, None));
            let (block, theirs) = (heap.take(size).unwrap(), Rc::clone(&heap));
            let other = loom::thread::spawn(move || theirs.free(block));
            assert_ne!(heap.free(block), other.join().unwrap());
        });
    }
}
