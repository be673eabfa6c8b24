//! Runs the kernels on bytes of `kernels/libc-workloads`, or a peer's of the same names.

use fastrand::Rng;
use wavelibc_host::{CodeObject, Gpu, Launch, Options};

/// The functions that have such a kernel.
pub const NAMES: [&str; 11] = [
    "memset", "memcpy", "memmove", "calloc", "strlen", "strnlen", "strchr", "memchr", "strcmp",
    "strncmp", "memcmp",
];

/// What each byte adds to [`instructions`], between 8 and 16 KiB.
pub fn for_each_byte(gpu: &Gpu, code: &CodeObject, name: &str) -> f64 {
    const LONG: usize = 8192;
    let [shorter, longer] = [LONG, 2 * LONG].map(|len| instructions(gpu, code, name, len) as f64);
    (longer - shorter) / LONG as f64
}

/// What one full wave executes on the emulator, where each lane has two strings of `len` bytes at
/// alignments of its own. Their last bytes differ, and the first string's is the one that is sought.
/// It panics if a result is wrong.
pub fn instructions(gpu: &Gpu, code: &CodeObject, name: &str, len: usize) -> u64 {
    let lanes = code.kernels()[0].wave_size as usize;
    let (mut random, room) = (Rng::with_seed(1), (len + 17).next_multiple_of(16));
    let (mut bytes, mut calls) = (vec![0u8; 2 * lanes * room], Vec::new());
    for lane in 0..lanes {
        // Half of the lanes move their bytes up, and half down.
        let places =
            [lane % 2, 1 - lane % 2].map(|side| (2 * lane + side) * room + random.usize(..16));
        for at in 0..len {
            let pair = if at + 1 < len {
                [random.u8(b'A'..); 2]
            } else {
                *b"#%"
            };
            (bytes[places[0] + at], bytes[places[1] + at]) = pair.into();
        }
        calls.push([places[0], places[1], len].map(|each| each as u32));
    }

    let buffers = (
        gpu.buffer_from(&bytes).unwrap(),
        gpu.buffer_from(&calls).unwrap(),
    );
    let launch = Launch::kernel(format!("use_{name}")).block(lanes as u32);
    let mut module = gpu.load(code, Options::new()).unwrap();
    let outcome = module
        .launch(&launch.arg(&buffers.0).arg(&buffers.1))
        .unwrap();

    for [first, second, result] in buffers.1.to_vec().unwrap() {
        let (first, second) = (first as usize, second as usize);
        let expected = match name {
            "strlen" | "strnlen" => len as i32,
            "strchr" | "memchr" => len as i32 - 1,
            "strcmp" | "strncmp" | "memcmp" if len > 0 => i32::from(b'#') - i32::from(b'%'),
            _ => 0,
        };
        assert_eq!(result as i32, expected, "{name} of {len} bytes");
        match name {
            "memset" => bytes[first..][..len].fill(b'#'),
            "memcpy" | "memmove" => bytes.copy_within(second..second + len, first),
            _ => {}
        }
    }
    assert!(
        buffers.0.to_vec().unwrap() == bytes,
        "{name} of {len} bytes"
    );
    outcome
        .emulator
        .unwrap()
        .get("working_instructions")
        .unwrap()
}
