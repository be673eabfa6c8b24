//! Times the formatter beside glibc's `snprintf`, on one thread, with varied values.
//!
//! `cargo run --release -p wavelibc-format --example speed`

use std::ffi::{CStr, c_char};
use std::hint::black_box;
use std::time::Instant;

use fastrand::Rng;
use wavelibc_format::CFormat;
use wavelibc_wire::varargs::Layout;

const VALUES: usize = 20_000;
const ROUNDS: usize = 9;
const STRING: &CStr = c"a short string";

/// The best of several rounds, in nanoseconds per call.
fn time(values: &[(i32, f64)], mut call: impl FnMut(i32, f64)) -> f64 {
    let round = |_| {
        let start = Instant::now();
        values.iter().for_each(|&(int, float)| call(int, float));
        start.elapsed().as_nanos() as f64 / values.len() as f64
    };
    (0..ROUNDS).map(round).fold(f64::MAX, f64::min)
}

/// `format` takes up to three arguments: an `int`, a `double` and a string.
fn compare(format: &CStr, floats: &str, float: impl Fn(&mut Rng) -> f64) {
    let mut rng = Rng::with_seed(1);
    let values: Vec<_> = (0..VALUES)
        .map(|_| (rng.i32(..) >> rng.u32(8..28), float(&mut rng)))
        .collect();
    let parsed = CFormat::parse(format.to_bytes(), Layout::Packed).expect("a valid format");
    let (mut ours, mut theirs) = (Vec::new(), [0u8; 2048]);
    let mut wavelibc = |int: i32, float: f64| {
        let mut block = [0; 20];
        block[..4].copy_from_slice(&int.to_le_bytes());
        block[4..12].copy_from_slice(&float.to_le_bytes());
        ours.clear();
        black_box(parsed.render(&block, &[Some(STRING.to_bytes())], &mut ours))
            .expect("a valid call")
    };
    let mut glibc = |int: i32, float: f64| {
        let buffer = theirs.as_mut_ptr().cast::<c_char>();
        // SAFETY: the buffer has that size, and the arguments are those of every format here.
        unsafe {
            libc::snprintf(
                buffer,
                theirs.len(),
                format.as_ptr(),
                int,
                float,
                STRING.as_ptr(),
            ) as usize
        }
    };
    assert!(
        values
            .iter()
            .all(|&(int, float)| wavelibc(int, float) == glibc(int, float))
    );
    let ours = time(&values, |int, float| _ = wavelibc(int, float));
    let theirs = time(&values, |int, float| _ = glibc(int, float));
    println!(
        "| `{format:?}` | {floats} | {ours:.0} | {theirs:.0} | {:.1} |",
        theirs / ours
    );
}

fn main() {
    let ordinary = |rng: &mut Rng| f64::from(rng.f32() * 2000.0 - 1000.0);
    let huge = |rng: &mut Rng| (1.0 + rng.f64()) * 1e300;
    let tiny = |rng: &mut Rng| (1.0 + rng.f64()) * 1e-300;
    println!("| Format | Floats | wavelibc, ns | glibc, ns | Ratio |\n|---|---|---|---|---|");
    compare(c"a line with no arguments\n", "", ordinary);
    compare(c"%#010x\n", "", ordinary);
    for format in [
        c"i=%d x=%f\n",
        c"%5d %-10.3f %s\n",
        c"%d %e\n",
        c"%d %g\n",
        c"%d %.17g\n",
        c"%d %a\n",
    ] {
        compare(format, "within 1000", ordinary);
    }
    for format in [c"%d %e\n", c"%d %g\n", c"%d %f\n"] {
        compare(format, "near 1e300", huge);
        compare(format, "near 1e-300", tiny);
    }
    compare(c"%d %.1000f\n", "near 1e-300", tiny);
}
