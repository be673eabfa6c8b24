//! Narrow values, and a trap.

use wavelibc::{printf, println};

use crate::thread;

fn by_bytes(value: u16) -> u32 {
    let (bytes, mut whole, mut at) = (value.to_le_bytes(), 0u64, 0);
    while at < bytes.len() {
        whole |= u64::from(bytes[at]) << (8 * at);
        at += 1;
    }
    whole as u32
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn uniform_halves(low: u16, high: u16) {
    println!("{:#x} {:#x}", by_bytes(low), by_bytes(high));
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn masked_products(rows: *mut [u64; 3]) {
    // SAFETY: there is a row for each thread.
    let [x, y, sum] = unsafe { &mut *rows.add(thread()) };
    *sum += (*x & 0xff_ffff) * (*y & 0xff_ffff);
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn byte_as_float(step: u8) {
    let byte = (thread() as u8).wrapping_add(step) as i8;
    println!("{}", f32::from_bits(byte as u32).is_nan());
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn narrowed_product(x: f32, y: f32) {
    println!("{:#06x}", ((x * y) as f16).to_bits());
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn count_then_trap(count: u32) {
    for number in 0..count {
        printf!("%u\n", number);
    }
    core::intrinsics::abort()
}

/// LLVM lays the loop out after the trap, where it would never finish its 64-bit additions.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn sums_after_a_trap(sums: *mut u64, count: u32, step: u64) {
    // SAFETY: there are `count` sums, and at least one.
    unsafe {
        if count == 3 {
            *sums = 1;
            core::intrinsics::abort();
        }
        for index in 0..count as usize {
            *sums.add(index) += u64::from(count) * 77 + step;
        }
    }
}
