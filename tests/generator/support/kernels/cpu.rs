//! The CPU's side of a generated kernel: threads for lanes, and `std` and the C library for text.

use std::cell::{Cell, RefCell};
use std::ffi::{c_char, c_int};
use std::sync::Barrier;

use crate::{BLOCKS, THREADS, both::Shared};

static BARRIER: Barrier = Barrier::new(THREADS as usize);

thread_local! {
    static BLOCK: Cell<u32> = Cell::new(0);
    static THREAD: Cell<u32> = Cell::new(0);
    static TEXT: RefCell<String> = RefCell::default();
}

unsafe extern "C" {
    pub fn snprintf(text: *mut u8, size: usize, format: *const c_char, ...) -> c_int;
}

macro_rules! kernel {
    (fn $name:ident $parameters:tt $body:block) => {
        pub fn $name $parameters $body
    };
}

macro_rules! println {
    ($($call:tt)*) => { crate::side::record(&(format!($($call)*) + "\n")) };
}

macro_rules! printf {
    ($($call:tt)*) => {{ variadic_printf!($($call)*); }};
}

macro_rules! variadic_printf {
    ($format:literal $(, $argument:expr)*) => {{
        let mut text = [0; 256];
        let format = concat!($format, "\0").as_ptr().cast();
        // SAFETY: the format ends with a zero, and the generator gives it matching arguments.
        let len = unsafe { crate::side::snprintf(text.as_mut_ptr(), 256, format $(, $argument)*) };
        crate::side::record(str::from_utf8(&text[..len as usize]).unwrap());
        len
    }};
}

// SAFETY: `load` and `store` leave it to their callers to rule out races.
unsafe impl Sync for Shared {}

pub fn record(text: &str) {
    TEXT.with_borrow_mut(|all| all.push_str(text));
}

pub fn thread() -> u32 {
    THREAD.get()
}

pub fn block() -> u32 {
    BLOCK.get()
}

pub fn barrier() {
    BARRIER.wait();
}

/// Runs the workgroups in turn, and prints each thread's text with a zero byte after it.
pub fn launch(kernel: fn(Shared)) {
    let mut words = [0; (BLOCKS * THREADS) as usize];
    let shared = &Shared(words.as_mut_ptr());
    for block in 0..BLOCKS {
        std::thread::scope(|scope| {
            let start = |thread| {
                scope.spawn(move || {
                    BLOCK.set(block);
                    THREAD.set(thread);
                    kernel(*shared);
                    TEXT.take()
                })
            };
            for thread in (0..THREADS).map(start).collect::<Vec<_>>() {
                print!("{}\0", thread.join().unwrap());
            }
        });
    }
}
