//! The builder cannot follow a guard through a pointer to a function.

use std::hint::black_box;
use std::sync::{Mutex, MutexGuard};

static COUNT: Mutex<usize> = Mutex::new(0);

fn main() {
    let take: fn() -> MutexGuard<'static, usize> = || COUNT.lock().unwrap();
    *black_box(take)() += 1;
}
