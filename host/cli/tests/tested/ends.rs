//! Tests that end in ways that only a GPU has. None is a panic, so all but the last fail.

use core::hint::black_box;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use renamed::println;

#[renamed::test]
#[should_panic]
fn aborts() {
    renamed::abort();
}

#[renamed::test]
fn exits_with_0() {
    renamed::exit(0);
}

#[renamed::test]
#[should_panic]
fn exits_with_3() {
    renamed::exit(3);
}

#[renamed::test]
#[should_panic]
fn faults() {
    println!("before the fault");
    // SAFETY: none; the store is meant to fault.
    unsafe { (0x7000_0000 as *mut u32).write_volatile(1) };
}

#[renamed::test]
#[should_panic]
#[ignore = "it never ends"]
fn hangs() {
    static NEVER: AtomicBool = AtomicBool::new(false);
    println!("before the hang");
    while !black_box(&NEVER).load(Relaxed) {}
}

#[renamed::test]
fn is_refused() {
    println!("{:1$}", 0, black_box(70_000));
}

#[renamed::test]
#[should_panic]
fn traps() {
    println!("before the trap");
    core::intrinsics::abort();
}

#[renamed::test]
fn works_after_all_that() {
    println!("still here");
}
