//! The NVIDIA path, as far as NVIDIA's assembler and header can vouch for it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use wavelibc_build::Builder;
use wavelibc_gpu_tests::{Variant, all_processors, build_for};
use wavelibc_host::CodeObject;

use crate::declarations::assert_in_headers;
use crate::machine::{FOLDER, skip};

const PACKAGES: [&str; 2] = [
    "nvidia-cuda-nvcc-cu12==12.9.86",
    "nvidia-cuda-runtime-cu12==12.9.79",
];

/// The folder with `ptxas` and `cuda.h`, installed on first use.
fn tools() -> Option<&'static PathBuf> {
    static TOOLS: LazyLock<Result<PathBuf, String>> = LazyLock::new(|| {
        let folder = Path::new(FOLDER).join("../../target/tools/cuda-12.9");
        if !folder.join("installed").exists() {
            let output = Command::new("python3")
                .args([
                    "-m",
                    "pip",
                    "install",
                    "--quiet",
                    "--no-deps",
                    "--upgrade",
                    "--target",
                ])
                .arg(&folder)
                .args(PACKAGES)
                .output()
                .map_err(|error| format!("python3: {error}"))?;
            if !output.status.success() {
                return Err(format!("pip: {}", String::from_utf8_lossy(&output.stderr)));
            }
            fs::write(folder.join("installed"), "").unwrap();
        }
        Ok(folder.join("nvidia"))
    });
    TOOLS.as_ref().inspect_err(|why| skip(why)).ok()
}

fn bundle_kernels(features: &[&str]) -> String {
    let builder = Builder::new(wavelibc_gpu_tests::kernel_crate("bundle"))
        .gpu("sm_90")
        .features(features);
    String::from_utf8(builder.build().unwrap().bytes().to_vec()).unwrap()
}

fn suite_kernels() -> impl Iterator<Item = String> {
    let text = |&variant| {
        String::from_utf8(
            build_for(variant, "sm_90".parse().unwrap())
                .bytes()
                .to_vec(),
        )
        .unwrap()
    };
    let count = if all_processors() {
        Variant::ALL.len()
    } else {
        1
    };
    Variant::ALL[..count].iter().map(text)
}

/// Each line's instruction, without its predicate, and the rest of the line.
fn instructions(ptx: &str) -> impl Iterator<Item = (&str, &str)> {
    ptx.lines().filter_map(|line| {
        let line = line.trim().strip_suffix(';')?;
        let line = if line.starts_with('@') {
            line.split_once(' ')?.1
        } else {
            line
        };
        Some(line.split_once(char::is_whitespace).unwrap_or((line, "")))
    })
}

/// Assembles as the driver does, and checks each kernel's registers and stack against what a launch gives.
fn assert_kernels_fit(tools: &Path, ptx: &str) {
    const REGISTERS_IN_A_BLOCK: u32 = 65_536;
    /// For the small functions between a kernel and its largest callee.
    const SMALL_FRAMES: u32 = 1 << 10;
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("kernels.ptx"), ptx).unwrap();
    let output = Command::new(tools.join("cuda_nvcc/bin/ptxas"))
        .args(["-arch=sm_90", "--verbose", "kernels.ptx"])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{log}");
    let code = CodeObject::parse(ptx.as_bytes()).unwrap();
    // Each kernel's own figures come first, and then those of its functions.
    let parts: Vec<_> = log.split("Compiling entry function '").skip(1).collect();
    // A program's start and end are not among its kernels.
    let parts = Vec::from_iter(
        parts
            .into_iter()
            .filter(|part| !part.starts_with("__wavelibc_")),
    );
    assert_eq!(parts.len(), code.kernels().len());
    for part in parts {
        let numbers = |unit: &str| -> Vec<u32> {
            let before = part.match_indices(unit).map(|(at, _)| &part[..at]);
            before
                .map(|text| text.rsplit(' ').next().unwrap().parse().unwrap())
                .collect()
        };
        let kernel = code.kernel(part.split('\'').next()).unwrap();
        let (registers, frames) = (numbers(" registers")[0], numbers(" bytes stack frame"));
        assert!(
            registers * kernel.max_block <= REGISTERS_IN_A_BLOCK,
            "{}: {registers}",
            kernel.name
        );
        let deepest = frames[0] + frames[1..].iter().max().unwrap_or(&0) + SMALL_FRAMES;
        assert!(
            !kernel.dynamic_stack || deepest <= kernel.scratch,
            "{deepest} for {kernel:?}"
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn every_kernel_assembles_and_fits_its_largest_block() {
    let Some(tools) = tools() else { return };
    let bundled = [&[][..], &["wavelibc/cuda-vprintf"]].map(bundle_kernels);
    (suite_kernels().chain(bundled)).for_each(|ptx| assert_kernels_fit(tools, &ptx));
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn programs_on_std_assemble() {
    let Some(tools) = tools() else { return };
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for name in ["tour", "locks"] {
        let builder = Builder::new(repository.join("tests/programs/plain")).bin(name);
        let built = builder
            .libc(Builder::new(repository.join("examples/hello")))
            .gpu("sm_90")
            .build()
            .unwrap();
        assert_kernels_fit(tools, str::from_utf8(built.bytes()).unwrap());
    }
}

#[test]
fn the_stack_covers_large_frames_on_both_sides_of_a_pointer() {
    let Some(tools) = tools() else { return };
    let ptx = bundle_kernels(&["frames"]);
    let code = CodeObject::parse(ptx.as_bytes()).unwrap();
    let dynamic = code.kernels().iter().filter(|kernel| kernel.dynamic_stack);
    assert_eq!(
        Vec::from_iter(dynamic.map(|kernel| &*kernel.name)),
        ["by_pointer", "by_recursion"]
    );
    assert_kernels_fit(tools, &ptx);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_oldest_gpu_that_is_promised_assembles() {
    let Some(tools) = tools() else { return };
    let builder = Builder::new(wavelibc_gpu_tests::kernel_crate("bundle"));
    let artifact = builder.gpu("sm_70").build().unwrap();
    let output = Command::new(tools.join("cuda_nvcc/bin/ptxas"))
        .args(["-arch=sm_70", "-O0", "--output-file=/dev/null"])
        .arg(artifact.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn every_fence_and_atomic_access_has_system_scope() {
    let kinds = [
        "fence.",
        "membar.",
        "ld.relaxed",
        "ld.acquire",
        "st.relaxed",
        "st.release",
    ];
    for ptx in suite_kernels() {
        let ordered = instructions(&ptx)
            .map(|(name, _)| name)
            .filter(|name| kinds.iter().any(|kind| name.starts_with(kind)));
        let (wide, narrow): (Vec<_>, Vec<_>) =
            ordered.partition(|name| name.split('.').any(|part| part == "sys"));
        assert_eq!(narrow, [""; 0]);
        assert!(
            ["fence.", "ld.relaxed", "st.relaxed"]
                .iter()
                .all(|kind| wide.iter().any(|name| name.starts_with(kind)))
        );
        // A read-modify-write without a scope has the GPU's, which covers all who share device memory.
        for (name, _) in instructions(&ptx)
            .filter(|(name, _)| name.starts_with("atom.") || name.starts_with("red."))
        {
            assert!(
                !name.contains(".cta") && !name.contains(".cluster"),
                "{name}"
            );
        }
    }
}

#[test]
fn a_print_modifies_only_device_memory_and_every_lane_fences_before_the_stamp() {
    let ptx = bundle_kernels(&[]);
    let body = ptx
        .split_once(".entry reference_macro")
        .unwrap()
        .1
        .split_once("\n}")
        .unwrap()
        .0;
    // Addresses are followed from the client's symbol; all other memory here is the ring.
    let mut in_client = vec!["__wavelibc_client"];
    let mut atomics = 0;
    let steps = instructions(body).filter_map(|(name, operands)| {
        let words: Vec<_> = operands
            .split([',', '[', ']', '+'])
            .map(str::trim)
            .filter(|word| !word.is_empty())
            .collect();
        let is_client = |index: usize| {
            words
                .get(index)
                .is_some_and(|word| in_client.contains(word))
        };
        match name.split('.').next().unwrap() {
            "mov" | "add" if is_client(1) => in_client.push(words[0]),
            "atom" | "red" => {
                assert!(is_client(0) || is_client(1), "{name} {operands}");
                atomics += 1;
            }
            "st" if is_client(0) => {}
            "st" if name.starts_with("st.relaxed.sys") => return Some("stamp"),
            "st" => return Some("record"),
            "bar" => return Some("converge"),
            "fence" => return Some("fence"),
            _ => {}
        }
        None
    });
    let mut steps: Vec<_> = steps.collect();
    steps.dedup();
    assert_eq!(steps, ["record", "converge", "fence", "converge", "stamp"]);
    assert!(atomics > 0);
}

#[test]
fn the_cuda_vprintf_feature_calls_the_drivers_function() {
    let declares_it = |ptx: String| {
        ptx.lines()
            .any(|line| line.starts_with(".extern .func") && line.ends_with(" vprintf"))
    };
    assert!(declares_it(bundle_kernels(&["wavelibc/cuda-vprintf"])));
    assert!(!declares_it(bundle_kernels(&[])));
}

macro_rules! facts_of {
    ($module:ident, $file:literal) => {
        mod $module {
            use std::ffi::*;

            use crate::declarations::{constants, functions};

            type Handle = usize;
            include!($file);

            pub fn facts() -> Vec<String> {
                [constants(), functions()].concat()
            }
        }
    };
}
facts_of!(shared, "../../../../host/src/backend/module_api/abi.rs");
facts_of!(own, "../../../../host/src/backend/cuda/abi.rs");

#[test]
fn declarations_equal_the_header() {
    if let Some(tools) = tools() {
        assert_in_headers(
            &[shared::facts(), own::facts()].concat(),
            &tools.join("cuda_runtime/include"),
            &["cuda.h"],
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_bundle_builds_and_without_a_gpu_says_what_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    let made = Command::new(Path::new(FOLDER).join("bundle/make"))
        .arg("sm_90")
        .arg(folder.path())
        .env("WAVELIBC_BUNDLE_PROFILE", "test")
        .output()
        .unwrap();
    assert!(
        made.status.success(),
        "{}",
        String::from_utf8_lossy(&made.stderr)
    );
    let files = [folder.path().to_owned(), folder.path().join("code")]
        .map(|path| fs::read_dir(path).unwrap());
    let bytes: u64 = files
        .into_iter()
        .flatten()
        .map(|file| file.unwrap().metadata().unwrap().len())
        .sum();
    assert!(bytes < 50 << 20, "{bytes} bytes");

    let run = Command::new(folder.path().join("run"))
        .env_clear()
        .env("PATH", env::var_os("PATH").unwrap())
        .env("CUDA_VISIBLE_DEVICES", "")
        .output()
        .unwrap();
    let said = String::from_utf8(run.stderr).unwrap();
    assert!(
        said.contains("NVIDIA's driver") && said.contains("needs a GPU that runs sm_90 code"),
        "{said}"
    );
    assert_eq!(run.status.code(), Some(2));
    flood_and_timing_pass_on_the_emulator(&folder.path().join("hardware"));
}

fn flood_and_timing_pass_on_the_emulator(hardware: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let kernels = Builder::new(wavelibc_gpu_tests::kernel_crate("bundle"))
        .gpu("gfx1100")
        .build()
        .unwrap();
    fs::write(folder.path().join("bundle-kernels"), kernels.bytes()).unwrap();
    for (step, success) in [
        (["load", "bundle-kernels"], ""),
        (["flood", "20000"], "20000 lines through 64 KiB"),
        (["compare", "2048"], "lines/s for 2048 lines"),
    ] {
        let output = Command::new(hardware)
            .args(step)
            .env("WAVELIBC_TEST_BACKEND", "emulator")
            .env("WAVELIBC_TEST_PREBUILT", folder.path())
            .output()
            .unwrap();
        assert!(
            output.status.success() && String::from_utf8_lossy(&output.stdout).contains(success),
            "{output:?}"
        );
    }
}
