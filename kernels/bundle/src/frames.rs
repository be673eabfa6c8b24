//! Large frames, before and after a call whose depth is not known.

use core::hint::black_box;

#[inline(never)]
fn large(depth: u32) -> u32 {
    let words = black_box([depth; 900]);
    if depth == 0 {
        0
    } else {
        large(depth - 1) + words[depth as usize % 900]
    }
}

#[inline(never)]
fn leaf(at: u32) -> u32 {
    black_box([at; 800])[at as usize % 800]
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn by_pointer(at: u32) {
    let words = black_box([at; 600]);
    black_box(black_box(leaf as fn(u32) -> u32)(at) + words[at as usize % 600]);
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn by_recursion(depth: u32) {
    black_box(large(depth));
}
