//! C kernels from clang give what the same functions give on the CPU. They also cover the
//! processors and wave sizes for which no `core` is built.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use wavelibc_emulator::{Config, FaultKind};

use crate::bench::{Bench, GROUP};

const CLANG: &str = "clang-22";
const CASES: [&str; 7] = [
    "half_arithmetic",
    "half_conversions",
    "float_pairs",
    "float_parts",
    "short_vectors",
    "byte_vectors",
    "indexed_registers",
];
const DPP_SCANS: &str = "-mllvm -amdgpu-atomic-optimizer-strategy=DPP";
/// In place of the buffer instructions that gfx90a and gfx1030 otherwise use.
const SCRATCH_INSTRUCTIONS: &str = "-O0 -Xclang -target-feature -Xclang +enable-flat-scratch";

/// The GPU, the processor that the code is built for, and more flags.
const BUILDS: [(&str, &str, &str); 19] = [
    ("gfx1100", "gfx1100", DPP_SCANS),
    ("gfx942", "gfx942", DPP_SCANS),
    ("gfx1201", "gfx1201", DPP_SCANS),
    (
        "gfx1151",
        "gfx1151",
        "-mwavefrontsize64 -mllvm -amdgpu-atomic-optimizer-strategy=DPP",
    ),
    ("gfx950", "gfx950", "-mllvm -amdgpu-kernarg-preload-count=4"),
    ("gfx1100", "gfx11-generic", ""),
    ("gfx942", "gfx9-4-generic", ""),
    ("gfx12-generic", "gfx12-generic", "-mwavefrontsize64"),
    ("gfx1100", "gfx1100", "-O0"),
    ("gfx942", "gfx942", "-O0"),
    ("gfx90a", "gfx90a", DPP_SCANS),
    ("gfx1030", "gfx1030", DPP_SCANS),
    ("gfx90a", "gfx90a", "-mllvm -amdgpu-kernarg-preload-count=4"),
    (
        "gfx1036",
        "gfx10-3-generic",
        "-mwavefrontsize64 -mllvm -amdgpu-atomic-optimizer-strategy=DPP",
    ),
    ("gfx90a", "gfx90a", "-O0"),
    ("gfx1030", "gfx1030", "-O0"),
    ("gfx1031", "gfx1031", "-O0 -mwavefrontsize64"),
    ("gfx90a", "gfx90a", SCRATCH_INSTRUCTIONS),
    ("gfx1030", "gfx1030", SCRATCH_INSTRUCTIONS),
];

pub fn compile(file: &str, output: &Path, flags: &str) {
    let source = &format!("{}/tests/emulator/{file}", env!("CARGO_MANIFEST_DIR"));
    let mut clang = Command::new(CLANG);
    clang
        .args(["-O2", "-ffp-contract=off", "-fno-math-errno", source, "-o"])
        .arg(output);
    assert!(
        clang
            .args(flags.split_whitespace())
            .status()
            .unwrap()
            .success(),
        "{clang:?}"
    );
}

/// Without clang a test is reported as skipped, and fails in CI.
pub fn has_clang() -> bool {
    let Err(error) = Command::new(CLANG).arg("--version").output() else {
        return true;
    };
    assert!(
        std::env::var("CI").as_deref() != Ok("true"),
        "{CLANG}: {error}"
    );
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    let _ = writeln!(std::io::stderr(), "SKIPPED {test}: {CLANG}: {error}");
    false
}

#[test]
fn c_kernels_equal_the_cpu() {
    if !has_clang() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (library, code) = (folder.path().join("cpu.so"), folder.path().join("gpu.elf"));
    compile("cases.c", &library, "-shared -fPIC -lm");
    // SAFETY: the library has no initialisers.
    let library = unsafe { libloading::Library::new(library) }.unwrap();

    let mut wrong = Vec::new();
    for (gpu, processor, flags) in BUILDS {
        compile(
            "cases.c",
            &code,
            &format!("--target=amdgcn-amd-amdhsa -mcpu={processor} -nogpulib -nostdlib {flags}"),
        );
        let bench = Bench::with(Config::new(gpu), &std::fs::read(&code).unwrap());
        for name in CASES {
            // SAFETY: every `CASE` has this type, and is defined for all arguments.
            let on_cpu =
                unsafe { library.get::<extern "C" fn(u64, u64, u64) -> u64>(name.as_bytes()) }
                    .unwrap();
            let results = bench.compare(name, |a, b, c| on_cpu(a, b, c));
            wrong.extend(
                results
                    .iter()
                    .map(|result| format!("{processor} {flags}: {result}")),
            );
        }
        lds_is_shared_and_bounded(&bench);
        reservations_tile_their_total(&bench);
        sign_modifiers_apply(&bench);
        old_multiply_adds_keep_their_rules(&bench, processor);
        the_descriptor_sets_the_float_mode(&bench);
        scalar_loads_stay_stale(gpu, &std::fs::read(&code).unwrap());
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn lds_is_shared_and_bounded(bench: &Bench) {
    let mut rng = Rng::with_seed(6);
    let values: Vec<u64> = (0..5 * GROUP).map(|_| rng.u64(..)).collect();
    let outputs = bench.zeroed(32 * values.len());
    bench.run(
        "exchange",
        5,
        GROUP,
        &[
            bench.upload(values.iter().map(|value| value.to_le_bytes())),
            outputs,
        ],
    );
    let mut expected = Vec::new();
    for group in values.chunks(GROUP as usize) {
        for (lane, &value) in group.iter().enumerate() {
            expected.extend([
                if value % 2 == 1 {
                    group[group.len() - 1 - lane]
                } else {
                    value
                },
                group[lane % 16].wrapping_add(group[lane % 16 + 64]),
                group[lane / 2] as i16 as u64,
                group
                    .iter()
                    .filter(|&other| other % 8 == lane as u64 % 8)
                    .count() as u64,
            ]);
        }
    }
    assert_eq!(
        bench.u64s(outputs, expected.len()),
        expected,
        "{:?}",
        bench.gpu
    );

    bench.run("read_lds", 1, 1, &[outputs, 3]);
    assert_ne!(bench.u64s(outputs, 1), [0], "LDS starts as garbage");
    let kind = bench
        .try_run("read_lds", 1, 1, &[outputs, 4000])
        .result
        .unwrap_err()
        .kind;
    assert!(matches!(kind, FaultKind::Lds { .. }), "{kind}");
}

fn reservations_tile_their_total(bench: &Bench) {
    let mut rng = Rng::with_seed(7);
    let sizes: Vec<u32> = (0..5 * GROUP).map(|_| rng.u32(..5)).collect();
    let (total, starts) = (bench.zeroed(4), bench.zeroed(4 * sizes.len()));
    bench.run(
        "reserve",
        5,
        GROUP,
        &[
            bench.upload(sizes.iter().map(|size| size.to_le_bytes())),
            total,
            starts,
        ],
    );
    let ranges = bench.u32s(starts, sizes.len()).into_iter().zip(&sizes);
    let mut covered: Vec<u32> = ranges
        .flat_map(|(start, size)| start..start + size)
        .collect();
    covered.sort_unstable();
    assert_eq!(
        covered,
        (0..sizes.iter().sum()).collect::<Vec<_>>(),
        "{:?}",
        bench.gpu
    );
    assert_eq!(bench.u32s(total, 1), [covered.len() as u32]);
}

fn sign_modifiers_apply(bench: &Bench) {
    let output = bench.zeroed(4);
    for input in [4f32, -4.0] {
        bench.run("reciprocal", 1, 1, &[output, input.to_bits().into()]);
        assert_eq!(bench.u32s(output, 1), [(-0.25f32).to_bits()]);
    }
}

/// The expected values follow the ISA manuals' descriptions of the two instructions.
fn old_multiply_adds_keep_their_rules(bench: &Bench, processor: &str) {
    let (above_one, tiny) = (1f32 + 1.0 / 4096.0, f32::MIN_POSITIVE);
    let cases: &[[f32; 4]] = match processor {
        // `v_mad_f32` rounds its product, and flushes subnormal values.
        "gfx90a" => &[
            [above_one, above_one, -1.0, 1.0 / 2048.0],
            [tiny / 2.0, 4.0, 0.0, 0.0],
            [tiny, 1.5, -tiny, 0.0],
        ],
        // `v_fma_legacy_f32` is fused, and zero times anything is zero.
        "gfx1030" => &[
            [
                above_one,
                above_one,
                -1.0,
                above_one.mul_add(above_one, -1.0),
            ],
            [0.0, f32::INFINITY, 3.0, 3.0],
            [f32::NAN, 0.0, 3.0, 3.0],
        ],
        _ => &[],
    };
    for &[a, b, c, expected] in cases {
        let values = bench.upload([a, b, c].map(f32::to_le_bytes));
        bench.run("old_multiply_add", 1, 1, &[values]);
        assert_eq!(
            bench.u32s(values, 1),
            [expected.to_bits()],
            "{processor}: {a} * {b} + {c}"
        );
    }
}

fn the_descriptor_sets_the_float_mode(bench: &Bench) {
    // `FLOAT_ROUND_MODE_32` is bits 12 and 13 of `COMPUTE_PGM_RSRC1`, and `FLOAT_DENORM_MODE_32` 16 and 17.
    let halve = |flipped_bits: u32| {
        let value = bench.upload([f32::MIN_POSITIVE.to_le_bytes()]);
        let dispatch = bench.dispatch("halve", 1, 1, &[value]);
        let resources = bench.u32s(dispatch.kernel + 48, 1)[0];
        let set = |resources: u32| {
            bench
                .gpu
                .write(dispatch.kernel + 48, &resources.to_le_bytes())
                .unwrap()
        };
        set(resources ^ flipped_bits);
        let result = bench.start(&dispatch).result;
        set(resources);
        result.map(|()| f32::from_bits(bench.u32s(value, 1)[0]))
    };
    assert_eq!(halve(0), Ok(f32::MIN_POSITIVE / 2.0));
    assert_eq!(halve(3 << 16), Ok(0.0));
    assert!(
        halve(1 << 12)
            .unwrap_err()
            .to_string()
            .contains("rounding other than to nearest")
    );
}

fn scalar_loads_stay_stale(processor: &str, code: &[u8]) {
    for (weak_memory, expected) in [(false, [0, 77]), (true, [0, 0])] {
        let mut config = Config::new(processor);
        config.weak_memory = weak_memory;
        let bench = Bench::with(config, code);
        let ((words, address), seen) = (bench.host_page(), bench.zeroed(8));
        bench
            .gpu
            .on_interrupt(|data| words[0].store(data, std::sync::atomic::Ordering::Relaxed));
        bench.run("interrupt", 1, 1, &[address, seen]);
        assert_eq!(bench.u32s(seen, 2), expected, "{processor}");
    }
}
