//! Many threads printing at once.

use core::sync::atomic::AtomicU32;

use wavelibc::gpu::{barrier, block_id, thread_id};
use wavelibc::{fprintf, printf, stderr, stdout};

use crate::id;

/// Each thread makes a macro call and a C call, from branches that differ by lane.
#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn divergent(lengths: *mut i32) {
    let id = id();
    match id % 3 {
        0 => printf!("macro zero %u\n", id),
        1 => printf!("macro one %u %.1f\n", id, id as f32 / 2.0),
        _ => printf!("macro two %s %u\n", &b"abcdefg"[..id as usize % 7], id),
    }
    // SAFETY: the arguments match the formats, and `lengths` has an element for each thread.
    unsafe {
        let length = if id.is_multiple_of(2) {
            wavelibc::printf(c"c even %u\n".as_ptr(), id)
        } else {
            wavelibc::fprintf(
                stdout(),
                c"c odd %s %*u\n".as_ptr(),
                c"abcde".as_ptr().add(id as usize % 5),
                id % 9,
                id,
            )
        };
        lengths.add(id as usize).write(length);
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn numbered(lines: u32) {
    for line in 0..lines {
        printf!("%u\n", id() * lines + line);
    }
}

/// The builder cannot see its format, so the first call asks the host for the plan.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn numbered_by_c(lines: u32) {
    for line in 0..lines {
        let number = id() * lines + line;
        // SAFETY: the argument matches the format.
        let length = unsafe { wavelibc::printf(core::hint::black_box(c"%u\n").as_ptr(), number) };
        if length as u32 != number.max(1).ilog10() + 2 {
            printf!("%u has not %d bytes\n", number, length);
        }
    }
}

/// Steps 0 and 1 come before the barrier and step 2 after it, from sites that differ by lane.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn ordered() {
    let id = id();
    if id.is_multiple_of(2) {
        printf!("%u 0\n", id);
    } else {
        printf!("%u %d\n", id, 0);
    }
    printf!("%u 1\n", id);
    barrier();
    if id.is_multiple_of(3) {
        printf!("%u 2\n", id);
    } else {
        printf!("%lu 2\n", u64::from(id));
    }
}

/// Only some lanes print, so the host must find each one's place from the mask.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn places() {
    let (block, thread) = (block_id(), thread_id());
    if (thread.x + thread.y + thread.z) % 3 != 1 {
        printf!(
            "block %u,%u,%u thread %u,%u,%u\n",
            block.x,
            block.y,
            block.z,
            thread.x,
            thread.y,
            thread.z
        );
    }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn stream_by_lane() {
    let stream = if id().is_multiple_of(3) {
        stderr()
    } else {
        stdout()
    };
    fprintf!(stream, "macro %u\n", id());
    // SAFETY: the argument matches the format.
    unsafe { wavelibc::fprintf(stream, c"c %u\n".as_ptr(), id()) };
}

/// Too wide for one piece on a wave of 64, then too wide for a stride in the header.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn wide_records() {
    let n = u64::from(id());
    printf!(
        "%v8lu\n",
        core::array::from_fn::<_, 8, _>(|index| n + index as u64)
    );
    printf!(
        "%v16lu\n",
        core::array::from_fn::<_, 16, _>(|index| n * index as u64)
    );
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn print_then_spin(flag: &AtomicU32) {
    printf!("waiting\n");
    crate::wait_for(flag);
}

/// Runs of seven lanes print the same values. One run's text is too long to hold at once.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn repeats() {
    let run = id() / 7;
    printf!("%*u\n", if run == 2 { 70_000 } else { run as i32 }, run);
}

/// Prints of several kinds, with a few among them that only the serving thread can complete.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn mixed_flood() {
    let id = id();
    for step in 0..4u32 {
        printf!("%u %u %g\n", id, step, id as f32 / 8.0);
        wavelibc::eprintln!("{id} {step} {:?}", id.checked_sub(step));
        // SAFETY: the arguments match the formats.
        unsafe {
            wavelibc::printf(c"%u %u %.*s\n".as_ptr(), id, step, id % 5, c"abcd".as_ptr());
            match (id + step) % 3001 {
                1000 => _ = wavelibc::puts(c"a request".as_ptr()),
                2000 => printf!("%70000u\n", id),
                3000 => printf!("%lc\n", 0xd800),
                _ => {}
            }
        }
    }
}
