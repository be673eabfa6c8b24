//! Every thread of a launch runs this, with their number as the argument. The last one shows the counts.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, Once, OnceLock, RwLock};

static COUNT: Mutex<usize> = Mutex::new(0);
static SHARDS: [Mutex<usize>; 3] = [const { Mutex::new(0) }; 3];
static NUMBERS: LazyLock<RwLock<BTreeSet<usize>>> = LazyLock::new(RwLock::default);
static FIRST: OnceLock<usize> = OnceLock::new();
static GREETING: Once = Once::new();
static DONE: Mutex<usize> = Mutex::new(0);

#[inline(never)]
fn shard(number: usize) -> MutexGuard<'static, usize> {
    SHARDS[number % 3].lock().unwrap()
}

#[inline(never)]
fn add_and_release(mut guard: MutexGuard<'_, usize>) {
    *guard += 1;
}

fn take_a_number() -> usize {
    let mut count = COUNT.lock().unwrap();
    *count += 1;
    *count
}

fn main() -> io::Result<()> {
    let threads: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    GREETING.call_once(|| println!("once"));
    let number = take_a_number();
    if number <= 200 {
        let first = *FIRST.get_or_init(|| number);
        assert_eq!(FIRST.get(), Some(&first));
        for round in 0..number % 3 {
            add_and_release(shard(number + round));
        }
        NUMBERS.write().unwrap().insert(number);
        assert!(NUMBERS.read().unwrap().contains(&number));
        println!("line {number} {}", "x".repeat(number));
        let mut out = io::stdout().lock();
        write!(out, "pair {number}")?;
        print!(" and");
        writeln!(io::stdout(), " {number}")?;
        drop(out);
    }
    let mut done = DONE.lock().unwrap();
    *done += 1;
    if *done == threads {
        let shards = SHARDS.each_ref().map(|shard| *shard.lock().unwrap());
        println!(
            "{} {} {shards:?}",
            COUNT.lock().unwrap(),
            NUMBERS.read().unwrap().len()
        );
    }
    Ok(())
}
