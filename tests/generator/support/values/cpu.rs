//! The CPU's side of expressions and programs.

use std::io::Write;
use std::sync::LazyLock;

use crate::both::{Out, Row};

pub const ON_GPU: bool = false;

macro_rules! kernels {
    ($($name:ident),*) => {};
}

static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| std::fs::read("inputs.bin").unwrap());

/// Writes the slots of each row to standard output.
pub fn run(function: unsafe fn(&Row, &mut Out), rows: usize) {
    let mut output = Vec::new();
    for bytes in TABLE.chunks_exact(size_of::<Row>()).take(rows) {
        // SAFETY: any bytes make a row or its slots, which have no padding, and generated code is defined.
        unsafe {
            let mut out: [Out; 1] = std::mem::zeroed();
            function(&bytes.as_ptr().cast::<Row>().read_unaligned(), &mut out[0]);
            output.extend_from_slice(out.align_to::<u8>().1);
        }
    }
    std::io::stdout().write_all(&output).unwrap();
}
