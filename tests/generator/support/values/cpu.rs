//! The CPU's side of expressions and programs.

use std::io::Write;
use std::sync::LazyLock;

use crate::both::{Out, Row, Slot};

pub const ON_GPU: bool = false;

macro_rules! kernels {
    ($($name:ident),*) => {};
}

static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| std::fs::read("inputs.bin").unwrap());

/// Writes the slots of each row to standard output.
pub fn run(function: unsafe fn(&Row, &mut Out), rows: usize) {
    let mut output = Vec::new();
    for bytes in TABLE.chunks_exact(size_of::<Row>()).take(rows) {
        let mut out = [Slot { u128: 0 }; crate::SLOTS];
        // SAFETY: any bytes make a row, every byte of `out` is set, and generated code is defined.
        unsafe {
            function(&bytes.as_ptr().cast::<Row>().read_unaligned(), &mut out);
            output.extend_from_slice(out.align_to::<u8>().1);
        }
    }
    std::io::stdout().write_all(&output).unwrap();
}
