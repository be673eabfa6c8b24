//! The shipped heap on the CPU, beside a best-fit allocator that gets the same calls.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{AtomicU64, fence};
use std::thread;

use fastrand::Rng;
use wavelibc_wire::heap::{Alone, Block, COUNTERS, Cell, Memory, PAGE, Shape, claim};

const ARENA: u64 = 7 * PAGE;
const BYTES: u64 = 8 << 20;

struct Heap {
    words: Vec<AtomicU64>,
    counters: Vec<AtomicU64>,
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
        fence(order);
    }
}

impl Heap {
    fn atomic(&self, cell: Cell) -> &AtomicU64 {
        match cell {
            Cell::Word(page) => &self.words[page as usize],
            Cell::Counter(index) => &self.counters[index as usize],
        }
    }

    fn take(&self, size: u64) -> Option<u64> {
        let shape = Shape::new(size, 16);
        Some(claim(self, Alone, shape, false)?.block(self, 0, shape))
    }

    fn block(&self, address: u64) -> Block {
        Block::at(self, address).unwrap()
    }

    /// Looks without taking it, which would start the sweeps again.
    fn has_a_quarter(&self) -> bool {
        let mut gaps = self.words.split(|word| word.load(Relaxed) != 0);
        gaps.any(|gap| gap.len() as u64 * PAGE >= BYTES / 4)
    }
}

/// It has no headers, rounds to 16 bytes, and joins gaps at once.
#[derive(Default)]
struct BestFit {
    by_start: BTreeMap<u64, u64>,
    by_size: BTreeSet<(u64, u64)>,
    in_use: u64,
}

impl BestFit {
    fn remove_gap(&mut self, start: u64) -> Option<u64> {
        let size = self.by_start.remove(&start)?;
        self.by_size.remove(&(size, start));
        Some(size)
    }

    fn add_gap(&mut self, mut start: u64, mut size: u64) {
        size += self.remove_gap(start + size).unwrap_or(0);
        if let Some((&before, &len)) = self.by_start.range(..start).next_back()
            && before + len == start
        {
            (start, size) = (before, size + self.remove_gap(before).unwrap());
        }
        self.by_start.insert(start, size);
        self.by_size.insert((size, start));
    }

    fn take(&mut self, size: u64) -> Option<u64> {
        let &(len, start) = self.by_size.range((size, 0)..).next()?;
        self.remove_gap(start);
        self.add_gap(start + size, len - size);
        self.in_use += size;
        Some(start)
    }

    fn free(&mut self, start: u64, size: u64) {
        self.add_gap(start, size);
        self.in_use -= size;
    }

    fn has_a_quarter(&self) -> bool {
        self.by_size.last().is_some_and(|gap| gap.0 >= BYTES / 4)
    }
}

/// One block's size, and its address in each.
#[derive(Clone, Copy)]
struct Pair(u64, u64, u64);

struct Both {
    heap: Heap,
    best: Mutex<BestFit>,
}

impl Both {
    fn new() -> Self {
        let zeros = |len: usize| (0..len).map(|_| AtomicU64::new(0)).collect();
        let (words, counters) = (zeros((BYTES / PAGE) as usize), zeros(COUNTERS));
        let mut best = BestFit::default();
        best.add_gap(0, BYTES);
        let (heap, best) = (Heap { words, counters }, Mutex::new(best));
        Self { heap, best }
    }

    /// `None` if that would bring the bytes in use to a half, or if either has no room for a table.
    fn take(&self, size: u64) -> Option<Pair> {
        let size = size.next_multiple_of(16);
        let mut best = self.best.lock().unwrap();
        let theirs = (best.in_use + size < BYTES / 2).then(|| best.take(size))??;
        drop(best);
        let Some(ours) = self.heap.take(size) else {
            assert!(size > BYTES / 32, "no room for {size} bytes");
            self.best.lock().unwrap().free(theirs, size);
            return None;
        };
        Some(Pair(size, ours, theirs))
    }

    fn free(&self, Pair(size, ours, theirs): Pair) {
        assert!(self.heap.block(ours).free(&self.heap));
        self.best.lock().unwrap().free(theirs, size);
    }
}

/// One thread's blocks.
struct Owner {
    random: Rng,
    blocks: Vec<Pair>,
}

impl Owner {
    /// Each power of two in the range is as likely.
    fn size(&mut self, powers: std::ops::Range<u32>) -> u64 {
        let least = 1 << self.random.u32(powers);
        self.random.u64(least..2 * least)
    }

    fn drop_one(&mut self, both: &Both, among_latest: usize) {
        if let len @ 1.. = self.blocks.len() {
            let index = self.random.usize(len.saturating_sub(among_latest)..len);
            both.free(self.blocks.swap_remove(index));
        }
    }

    fn play(&mut self, both: &Both, steps: u32) {
        let sizes = [4..8, 4..12, 8..14, 4..16, 11..17][self.random.usize(..5)].clone();
        let (pattern, survivors) = (self.random.u32(..5), self.random.u32(2..200));
        for _ in 0..steps {
            let size = self.size(sizes.clone());
            match pattern {
                // Scratch blocks, of which a few stay.
                0 => match both.take(size) {
                    Some(block) if self.random.u32(..survivors) > 0 => both.free(block),
                    block => self.blocks.extend(block),
                },
                // Growth.
                1 => self.blocks.extend(both.take(size)),
                // Blocks that replace others of any age, or recent ones.
                2 | 3 => {
                    self.drop_one(both, if pattern == 2 { usize::MAX } else { 20 });
                    self.blocks.extend(both.take(size));
                }
                _ => self.drop_one(both, usize::MAX),
            }
        }
        // A table comes or goes.
        let size = self.size(16..21);
        match self.blocks.iter().position(|block| block.0 > BYTES / 32) {
            Some(index) => both.free(self.blocks.swap_remove(index)),
            None => self.blocks.extend(both.take(size)),
        }
    }
}

/// After each round, in which under half was in use: whether ours and the best fit have a quarter.
fn replay(threads: u64, seed: u64) -> Vec<(bool, bool)> {
    let both = Both::new();
    let mut owners = Vec::from_iter((0..threads).map(|thread| Owner {
        random: Rng::with_seed(100 * seed + thread),
        blocks: Vec::new(),
    }));
    let rounds = Vec::from_iter((0..30).map(|_| {
        thread::scope(|scope| {
            for owner in &mut owners {
                scope.spawn(|| owner.play(&both, 2000 / threads as u32));
            }
        });
        (
            both.heap.has_a_quarter(),
            both.best.lock().unwrap().has_a_quarter(),
        )
    }));
    (owners.into_iter().flat_map(|owner| owner.blocks)).for_each(|block| both.free(block));
    assert_eq!(both.heap.take(BYTES), Some(ARENA));
    rounds
}

/// The rounds, and those after which only ours, only the best fit and both lacked a quarter.
fn count(threads: u64) -> [usize; 4] {
    let seeds = std::env::var("WAVELIBC_TEST_RUNS").map_or(10, |count| count.parse().unwrap());
    let rounds = Vec::from_iter((0..seeds).flat_map(|seed| replay(threads, seed)));
    let [ours, best, both] = [(false, true), (true, false), (false, false)]
        .map(|outcome| rounds.iter().filter(|&&round| round == outcome).count());
    let rounds = rounds.len();
    println!(
        "{threads} threads, {rounds} rounds: lacking in ours {ours}, best fit {best}, both {both}"
    );
    [rounds, ours, best, both]
}

#[test]
fn one_thread_finds_a_quarter_nearly_as_often_as_a_best_fit() {
    // A first fit and a best fit give a table different gaps, so each is the luckier now and then.
    let [rounds, only_ours, ..] = count(1);
    assert!(only_ours <= rounds / 200);
}

/// Each thread has tables of its own, which often split the arena for both. The order is the system's.
#[test]
fn many_threads_find_a_quarter_as_often_as_a_best_fit() {
    let [rounds, only_ours, only_best, _] = count(8);
    assert!(only_ours <= only_best + rounds / 10);
}

#[test]
fn blocks_that_change_their_size_never_overlap() {
    let (heap, mut random) = (Both::new().heap, Rng::with_seed(1));
    let (mut blocks, mut in_place) = (BTreeMap::<u64, u64>::new(), [0; 2]);
    for _ in 0..20_000 {
        let size = random.u64(1..100) << random.u32(..10);
        let old = random.choice(&blocks).map(|(&start, &size)| (start, size));
        let start = match old.filter(|_| blocks.len() > 30) {
            Some((start, before)) if heap.block(start).resize(&heap, size) => {
                in_place[usize::from(size > before)] += 1;
                start
            }
            Some((start, before)) => {
                assert!(size > before && heap.block(start).free(&heap));
                blocks.remove(&start);
                continue;
            }
            None => heap.take(size).unwrap(),
        };
        let has = heap.block(start).size();
        assert!(
            (size..size + size / 32 + 32).contains(&has),
            "{has} for {size}"
        );
        blocks.insert(start, has);
        let mut pairs = blocks.iter().zip(blocks.keys().skip(1));
        assert!(pairs.all(|((start, size), next)| start + size <= *next));
    }
    assert!(in_place.iter().all(|&count| count > 500), "{in_place:?}");
    blocks
        .keys()
        .for_each(|&start| assert!(heap.block(start).free(&heap)));
    assert_eq!(heap.take(BYTES), Some(ARENA));
}

#[test]
fn blocks_of_any_one_size_fill_the_heap() {
    for size in [48, 520, 1040, 5000] {
        let heap = Both::new().heap;
        let count = std::iter::from_fn(|| heap.take(size)).count() as u64;
        assert_eq!(count, BYTES / size.next_multiple_of(32));
    }
}
