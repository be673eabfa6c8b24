//! Tests that need more than the CPU's one thread.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use renamed::gpu::{barrier, block_dim, block_id, thread_id};

const WIDTH: usize = 8;
const GRID: [u16; 2] = [2, 3];

static ARRIVED: AtomicU32 = AtomicU32::new(0);

const fn product<const A: u32, const B: u32>() -> u32 {
    A * B
}

fn count_the_threads(expected: u32) {
    ARRIVED.fetch_add(1, Relaxed);
    barrier();
    assert_eq!(ARRIVED.load(Relaxed), expected);
}

#[renamed::test(block = product::<7, 10>(), stack = 1 << 10)]
fn statics_are_fresh() {
    count_the_threads(70);
}

#[renamed::test(block = [WIDTH / 2, 3, 2],)]
fn statics_are_fresh_again() {
    count_the_threads(24);
    assert_eq!((block_dim().x, block_dim().y, block_dim().z), (4, 3, 2));
}

#[renamed::test(grid = GRID, block = WIDTH)]
#[should_panic(expected = "1,2 7")]
fn the_last_thread_runs() {
    let (x, y, thread) = (block_id().x, block_id().y, thread_id().x);
    renamed::assert!(x + y + thread < 10, "{x},{y} {thread}");
}

#[renamed::test(dynamic_lds = 1 << 20)]
fn too_much_shared_memory() {}

#[renamed::test(stack = 1 << 20, block = 2)]
fn too_much_stack() {}
