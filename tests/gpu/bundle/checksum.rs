// Included by the kernel and by the host that checks it.

/// Differs between any two lines of one thread, so that stale bytes cannot pass.
fn checksum(thread: u32, line: u32) -> u32 {
    (thread.wrapping_mul(0x9e37_79b9) ^ line)
        .wrapping_mul(0x85eb_ca6b)
        .rotate_left(13)
}
