//! Every thread counts under other people's locks. The argument is their number, or `lost`.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use spin::mutex::{SpinMutex, TicketMutex};

static PLAIN: SpinMutex<usize> = SpinMutex::new(0);
static TICKET: TicketMutex<usize> = TicketMutex::new(0);
static SHARED: spin::RwLock<Vec<usize>> = spin::RwLock::new(Vec::new());
static LAZY: spin::Lazy<SpinMutex<usize>> = spin::Lazy::new(|| SpinMutex::new(100));
static CELL: once_cell::race::OnceBox<usize> = once_cell::race::OnceBox::new();
static DONE: AtomicUsize = AtomicUsize::new(0);

fn main() {
    let Ok(threads) = std::env::args().nth(1).unwrap().parse::<usize>() else {
        let take: fn() -> _ = || PLAIN.lock();
        *black_box(take)() += 1;
        return;
    };
    let mut map = hashbrown::HashMap::new();
    map.insert(1, *CELL.get_or_init(|| Box::new(1)));
    *PLAIN.lock() += map[&1];
    for _ in 0..black_box(2) {
        let mut both = (TICKET.lock(), LAZY.lock());
        *both.0 += 1;
        *both.1 += 1;
    }
    let len = SHARED.read().len();
    SHARED.write().push(len);
    if DONE.fetch_add(1, Ordering::AcqRel) + 1 == threads {
        println!(
            "{:?}",
            [
                *PLAIN.lock(),
                *TICKET.lock(),
                *LAZY.lock(),
                SHARED.read().len()
            ]
        );
    }
}
