//! Rust's macros for LLVM's server, where they link `core::fmt`. Each gets a buffer that it ignores.

use core::fmt::from_fn;

use wavelibc::gpu::thread_id;
use wavelibc::{Format, dbg, println};

/// It has no `Debug`.
#[derive(Format)]
struct Row {
    index: u32,
    cells: Option<core::cell::RefCell<u8>>,
}

kernel!(rust_formats(results: *mut i32) {
    let index = thread_id().x;
    let row = Row { index, cells: index.is_multiple_of(2).then(|| 7.into()) };
    println!("{index:>3} 100% {row:02x?} {:.2}", index as f32 / 3.0);
    if index < 2 {
        let lines = from_fn(|f| (0..300).try_for_each(|line| writeln!(f, "{index} line {line}")));
        wavelibc::print!("{lines}");
    }
    if index == 0 {
        dbg!(index + 1);
    }
});

kernel!(rust_assertion(results: *mut i32) {
    wavelibc::assert_eq!(thread_id().x, 5, "in {}", "row");
});
