//! What `wavelibc::gpu` offers beyond a thread's place: shared memory, wave operations and a clock.

use wavelibc::gpu::*;
use wavelibc::{println, shared};

use crate::thread;

/// One call site, for several types and callers.
fn row<T>() -> *mut [T; 96] {
    shared!([T; 96])
}

#[cold]
fn mirror<T: Copy>(row: *mut [T; 96]) -> T {
    // SAFETY: every thread has written its element, before a barrier.
    unsafe { (*row)[95 - thread()] }
}

#[repr(align(256))]
struct Aligned([u32; 96]);

/// 96 threads, with 384 bytes of dynamic memory.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn shared_variables() {
    let (block, me) = (block_id().x, thread());
    let (first, second) = (shared!([u32; 96]), shared!([u32; 96]));
    let (_empty, dynamic) = (shared!(()), dynamic_shared::<Aligned>());
    let value = |factor| block + factor * me as u32;
    // SAFETY: each thread writes its own elements.
    unsafe {
        (*first)[me] = value(1);
        (*second)[me] = value(2);
        (*row::<u32>())[me] = value(3);
        (*row::<i32>())[me] = value(4) as i32;
        (*row::<u8>())[me] = value(5) as u8;
        (*dynamic).0[me] = value(6);
    }
    barrier();
    let rows = (
        mirror(row::<u32>()),
        mirror(row::<i32>()),
        mirror(row::<u8>()),
    );
    let last = (
        mirror::<u32>(dynamic_shared()),
        core::hint::black_box(dynamic).addr() % 256,
    );
    println!(
        "{block} {me} {} {} {rows:?} {last:?}",
        mirror(first),
        mirror(second)
    );
}

/// Every third thread stays away.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn wave_operations() {
    let me = thread() as u32;
    if me % 3 == 2 {
        return;
    }
    let from = me * 7 + 5;
    let small = shuffle(
        (-(me as i8 & 63), me.is_multiple_of(5), char::from(me as u8)),
        from,
    );
    let large = shuffle(
        (f64::from(me) / 3.0, [u128::from(me) << 70 | 1, me.into()]),
        from,
    );
    println!(
        "{me} {} {:x} {small:?} {large:?}",
        lane_id(),
        ballot(me.is_multiple_of(4))
    );
}

#[unsafe(no_mangle)]
#[allow(improper_gpu_kernel_arg, reason = "a reference is passed as a pointer")]
extern "gpu-kernel" fn grid_and_clock(flag: &core::sync::atomic::AtomicU32) {
    let start = clock();
    // A millisecond on the emulator.
    while clock() - start < 100_000 {
        flag.store(1, core::sync::atomic::Ordering::Relaxed);
    }
    let (Dim3 { x, y, z }, lanes) = (grid_dim(), wave_size());
    println!("{x} {y} {z} {lanes}");
}
