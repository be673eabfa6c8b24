//! A matrix product, a tile at a time through shared memory.
//!
//! For 50 by 70 `f32`s in `a.bin` and 70 by 40 in `b.bin`, row after row:
//!
//! ```text
//! wavelibc run examples/matmul --grid 3x4 --block 16x16 \
//!     --arg in:a.bin --arg in:b.bin --arg out:8000:c.bin --arg u32:50 --arg u32:70 --arg u32:40
//! ```

#![no_std]
#![feature(abi_gpu_kernel)]

use wavelibc::gpu::{Dim3, barrier, block_dim, block_id, thread_id};
use wavelibc::math::Float;
use wavelibc::shared;

const TILE: usize = 16;

type Tile = [[f32; TILE]; TILE];

/// Computes `c = a * b`. Each workgroup has 16 by 16 threads, and makes one tile of `c`.
///
/// # Safety
/// `a` has `rows * inner` elements, `b` has `inner * columns`, and `c` has `rows * columns`.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn matmul(
    a: *const f32,
    b: *const f32,
    c: *mut f32,
    rows: u32,
    inner: u32,
    columns: u32,
) {
    let side = TILE as u32;
    assert!(
        block_dim()
            == Dim3 {
                x: side,
                y: side,
                z: 1
            },
        "the block must be 16x16"
    );
    let (rows, inner, columns) = (rows as usize, inner as usize, columns as usize);
    let (x, y) = (thread_id().x as usize, thread_id().y as usize);
    let row = block_id().y as usize * TILE + y;
    let column = block_id().x as usize * TILE + x;
    // Beyond a matrix's edge there are zeros.
    let element = |matrix: *const f32, row, height, column, width: usize| {
        // SAFETY: the caller gave the matrix's size.
        if row < height && column < width {
            unsafe { *matrix.add(row * width + column) }
        } else {
            0.0
        }
    };

    let (tile_a, tile_b) = (shared!(Tile), shared!(Tile));
    let mut sum = 0.0f32;
    for tile in 0..inner.div_ceil(TILE) {
        // SAFETY: each thread writes only its own elements, and no thread reads before the barrier.
        unsafe {
            (*tile_a)[y][x] = element(a, row, rows, tile * TILE + x, inner);
            (*tile_b)[y][x] = element(b, tile * TILE + y, inner, column, columns);
        }
        barrier();
        for k in 0..TILE {
            // SAFETY: all elements were written, and none is written again before the next barrier.
            sum = unsafe { (*tile_a)[y][k].mul_add((*tile_b)[k][x], sum) };
        }
        barrier();
    }
    if row < rows && column < columns {
        // SAFETY: the element is in `c`, and no other thread has this row and column.
        unsafe { *c.add(row * columns + column) = sum };
    }
}
