//! The approximate instructions err as the manuals allow, and no further.

use std::f64::consts::TAU;
use std::sync::OnceLock;

use fastrand::Rng;
use wavelibc_emulator::Config;

use crate::bench::{Bench, GROUP, awkward_word, scale};
use crate::clang::{compile, has_clang};

/// Runs a kernel of `approximate.c` on gfx1201, which alone has the scalar forms too.
fn run(kernel: &str, seed: u64, inputs: &[[u64; 2]]) -> Vec<u64> {
    static CODE: OnceLock<Vec<u8>> = OnceLock::new();
    let code = CODE.get_or_init(|| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let flags = "--target=amdgcn-amd-amdhsa -mcpu=gfx1201 -nogpulib -nostdlib";
        compile("approximate.c", file.path(), flags);
        std::fs::read(file.path()).unwrap()
    });
    let mut config = Config::new("gfx1201");
    config.seed = seed;
    let bench = Bench::with(config, code);
    let uniform = kernel.ends_with("_uniform");
    let group = if uniform { 1 } else { GROUP };
    let words = inputs.as_flattened().iter();
    let buffers = [
        bench.upload(words.map(|word| word.to_le_bytes())),
        bench.zeroed(8 * inputs.len()),
    ];
    bench.run(kernel, inputs.len() as u32 / group, group, &buffers);
    bench.u64s(buffers[1], inputs.len())
}

fn half(word: u64) -> f64 {
    let (exponent, fraction) = ((word >> 10 & 31) as i32, (word & 0x3ff) as f64);
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    magnitude * [1.0, -1.0][(word >> 15 & 1) as usize]
}

fn single(word: u64) -> f32 {
    f32::from_bits(word as u32)
}

type Function = fn(f64) -> f64;

/// Whole turns are dropped exactly, so that the product with 2π stays accurate.
const FUNCTIONS: [(&str, Function); 7] = [
    ("rcp", f64::recip),
    ("rsq", |a| a.sqrt().recip()),
    ("sqrt", f64::sqrt),
    ("exp", f64::exp2),
    ("log", f64::log2),
    ("sin", |a| match (4.0 * a.fract()).abs() {
        0.0 | 2.0 => 0.0,
        _ => (a.fract() * TAU).sin(),
    }),
    ("cos", |a| match (4.0 * a.fract()).abs() {
        1.0 | 3.0 => 0.0,
        _ => (a.fract() * TAU).cos(),
    }),
];

struct Width {
    name: &'static str,
    decode: fn(u64) -> f64,
    least: f64,
    epsilon: f64,
    largest: f64,
    /// The manuals' bound, and an error that must occur, in units of the last place.
    bound: f64,
    reached: f64,
}

const WIDTHS: [Width; 3] = [
    Width {
        name: "f16",
        decode: half,
        least: 1.0 / 16384.0,
        epsilon: 1.0 / 1024.0,
        largest: 65504.0,
        bound: 0.51,
        reached: 0.5,
    },
    Width {
        name: "f32",
        decode: |word| single(word) as f64,
        least: f32::MIN_POSITIVE as f64,
        epsilon: f32::EPSILON as f64,
        largest: f32::MAX as f64,
        bound: 1.0,
        reached: 0.95,
    },
    Width {
        name: "f64",
        decode: f64::from_bits,
        least: f64::MIN_POSITIVE,
        epsilon: f64::EPSILON,
        largest: f64::MAX,
        bound: (1 << 29) as f64,
        reached: (1 << 28) as f64,
    },
];

impl Width {
    /// How many units of the last place `got` is from `truth`. Special values must be equal.
    fn error(&self, got: f64, truth: f64) -> f64 {
        if got == truth || got.is_nan() && truth.is_nan() {
            return 0.0;
        }
        if truth.is_finite() && truth.abs() > self.largest && got.abs() >= self.largest {
            return 0.0;
        }
        if truth == 0.0 || !truth.is_finite() || !got.is_finite() {
            return f64::INFINITY;
        }
        let binade = f64::from_bits(truth.to_bits() & f64::INFINITY.to_bits());
        (got - truth).abs() / (binade.max(self.least) * self.epsilon)
    }
}

fn inputs(seed: u64, groups: usize) -> Vec<[u64; 2]> {
    let mut rng = Rng::with_seed(seed);
    (0..groups * GROUP as usize)
        .map(|_| [(); 2].map(|()| awkward_word(&mut rng)))
        .collect()
}

#[test]
fn errors_occur_follow_the_seed_and_keep_their_bounds() {
    if !has_clang() {
        return;
    }
    let inputs = inputs(1, 100 * scale());
    for width in &WIDTHS {
        let count = if width.name == "f64" { 3 } else { 7 };
        for (name, function) in &FUNCTIONS[..count] {
            let kernel = format!("{name}_{}", width.name);
            let flushes = width.name == "f32" && !["sin", "cos"].contains(name);
            let flush = |value: f64| match flushes && value.abs() < width.least {
                true => 0f64.copysign(value),
                false => value,
            };
            let results = [0, 1].map(|seed| run(&kernel, seed, &inputs));
            let mut worst = 0f64;
            for ([input, _], &got) in results.iter().flat_map(|got| inputs.iter().zip(got)) {
                let a = (width.decode)(*input);
                let (got, truth) = ((width.decode)(got), flush(function(flush(a))));
                let error = width.error(got, truth);
                // Sines near a multiple of π are not known to the last bits of an `f64`.
                assert!(
                    error <= width.bound + 1e-6,
                    "{kernel}({a:e}) is {got:e}, not {truth:e}"
                );
                worst = worst.max(error);
            }
            assert!(worst > width.reached, "{kernel} errs by only {worst}");
            assert!(results[0] != results[1], "{kernel} ignores the seed");
            let uniform = run(&format!("{kernel}_uniform"), 1, &inputs[..500]);
            assert!(uniform == results[1][..500], "{kernel} differs by lane");
        }
    }
}

#[test]
fn the_manuals_examples_are_exact() {
    if !has_clang() {
        return;
    }
    for (kernel, input, expected) in [
        ("rcp_f32", -2f32, -0.5f32),
        ("rcp_f32", -0.0, f32::NEG_INFINITY),
        ("rsq_f32", 4.0, 0.5),
        ("sqrt_f32", 4.0, 2.0),
        ("sqrt_f32", -0.0, -0.0),
        ("exp_f32", -0.0, 1.0),
        ("log_f32", 1.0, 0.0),
        ("sin_f32", 0.25, 1.0),
        ("sin_f32", -0.0, -0.0),
        ("cos_f32", 0.25, 0.0),
        ("cos_f32", f32::MIN, 1.0),
    ] {
        for seed in 0..8 {
            let input = [[input.to_bits().into(), 0]];
            let got = run(&format!("{kernel}_uniform"), seed, &input);
            assert_eq!(got, [u64::from(expected.to_bits())], "{kernel}{input:x?}");
        }
    }
}

#[test]
fn division_and_roots_stay_correctly_rounded() {
    if !has_clang() {
        return;
    }
    fn narrow(value: f32) -> Option<u64> {
        (!value.is_nan()).then_some(value.to_bits().into())
    }
    fn wide(value: f64) -> Option<u64> {
        (!value.is_nan()).then_some(value.to_bits())
    }
    type OnCpu = fn(u64, u64) -> Option<u64>;
    let sequences: [(&str, OnCpu); 6] = [
        ("quotient_f32", |a, b| narrow(single(a) / single(b))),
        ("quotient_f64", |a, b| {
            wide(f64::from_bits(a) / f64::from_bits(b))
        }),
        ("root_f32", |a, _| narrow(single(a).sqrt())),
        ("root_f64", |a, _| wide(f64::from_bits(a).sqrt())),
        ("quotient_u32", |a, b| {
            (a as u32).checked_div(b as u32).map(u64::from)
        }),
        ("quotient_u64", u64::checked_div),
    ];
    let mut wrong = Vec::new();
    for seed in 0..16 * scale() as u64 {
        let inputs = inputs(seed, 100);
        for (kernel, on_cpu) in sequences {
            let mut results = inputs.iter().zip(run(kernel, seed, &inputs));
            let found = results.find(|&(&[a, b], got)| on_cpu(a, b).is_some_and(|to| to != got));
            wrong.extend(found.map(|found| format!("seed {seed}: {kernel}{found:x?}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
