//! What the builder's cures cost a kernel, and what a build costs beside one for the CPU.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, mem};

use anyhow::{Context, Result, ensure};
use wavelibc_build::Builder;
use wavelibc_gpu_tests::{examples, run_on};
use wavelibc_host::{CodeObject, Launch, Options};

use crate::device::footprint;
use crate::{PROCESSORS, Table, emulated, output, peers, root};

const KERNEL: &str = r#"#[unsafe(no_mangle)] extern "gpu-kernel" fn k() {
    let [quotient, power] = powers(77 + wavelibc::gpu::thread_id().x);
    wavelibc::println!("{quotient} {power}");
}"#;

const PROGRAM: &str = r#"fn main() {
    let [quotient, power] = powers(std::hint::black_box(77));
    println!("{quotient} {power}");
}"#;

pub fn report() -> Result<()> {
    cures()?;
    on_std()?;
    build_time()
}

fn cures() -> Result<()> {
    let columns = ["Example", "GPU", "Wave instructions", "With no cure"];
    let table = Table::new("cures", &columns)?;
    for example in ["matmul", "softmax"] {
        for processor in PROCESSORS {
            let gpu = emulated(processor)?;
            let count = |builder: Builder| {
                let code = CodeObject::parse(builder.build()?.bytes())?;
                let outcome = match example {
                    "matmul" => examples::matmul(&gpu, &code),
                    _ => examples::softmax(&gpu, &code, 10, 1000),
                };
                (outcome.emulator)
                    .and_then(|counts| counts.get("working_instructions"))
                    .context("the emulator has no count")
            };
            let cured = Builder::new(root().join("examples").join(example)).gpu(processor);
            let uncured = Builder::cure_names().fold(cured.clone(), Builder::without_cure);
            let (cured, uncured) = (count(cured)?, count(uncured)?);
            table.row(format!("{example}\t{processor}\t{cured}\t{uncured}"))?;
        }
    }
    Ok(())
}

fn build_time() -> Result<()> {
    let folder = peers::work_folder()?.join("bigint");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let shared = include_str!("../peers/bigint.rs");
    let bigint = "num-bigint = { version = '0.4', default-features = false }";
    let program = write_crate(&folder, "main", bigint, &format!("{shared}{PROGRAM}"))?;
    let cargo = |command| {
        output(
            Command::new("cargo")
                .args([command, "--release"])
                .current_dir(&program),
        )
    };
    let (_, on_cpu) = timed(|| cargo("build"))?;

    let device = root().join("device");
    let library = format!("wavelibc = {{ path = {device:?}, features = ['global-allocator'] }}");
    let build = |dependencies: &str, source: &str| {
        let source = format!("#![no_std]\n#![feature(abi_gpu_kernel)]\n{source}");
        let builder = Builder::new(write_crate(&folder, "lib", dependencies, &source)?);
        Ok(builder
            .target_dir(folder.join("target"))
            .line_tables(false)
            .build()?)
    };
    // The CPU's `std` comes built, so `core` and the libc are built first.
    let nothing = "extern crate alloc; fn powers(x: u32) -> [alloc::boxed::Box<u32>; 2] { [x.into(), x.into()] }";
    build(&library, &format!("{nothing}{KERNEL}"))?;
    let (built, on_gpu) = timed(|| {
        build(
            &format!("{library}\n{bigint}"),
            &format!("{shared}{KERNEL}"),
        )
    })?;

    let code = CodeObject::parse(built.bytes())?;
    let printed = run_on(&emulated("gfx1100")?, &code, Options::new(), Launch::new())
        .output
        .stdout();
    ensure!(printed == cargo("run")?, "the kernel printed {printed}");
    let columns = [
        "Code, B",
        "CPU time, s",
        "`cargo build --release` for the CPU, s",
        "Ratio",
    ];
    let table = Table::new("large-library", &columns)?;
    let (size, ratio) = (code.kernel(None)?.code_size, on_gpu / on_cpu);
    table.row(format!("{size}\t{on_gpu:.1}\t{on_cpu:.1}\t{ratio:.1}"))?;
    Ok(())
}

/// Each is built after an edit, so the time is that of a rebuild.
fn on_std() -> Result<()> {
    let columns = [
        "Crate",
        "VGPRs",
        "Code, B",
        "Scratch, B",
        "Rebuild, s of CPU",
    ];
    let table = Table::new("std", &columns)?;
    let kernel = r#"#[wavelibc::kernel] fn k(x: f32) { wavelibc::println!("TEXT {x}") }"#;
    let library = format!("wavelibc.path = {:?}", root().join("device"));
    for (title, kind, source) in [
        (
            "`fn main` with `println!`",
            "main",
            r#"fn main() { println!("TEXT {}", std::hint::black_box(1)) }"#,
        ),
        ("a kernel with our macro", "lib", kernel),
        (
            "the same under `no_std`",
            "lib",
            &format!("#![no_std] {kernel}"),
        ),
    ] {
        let build = |text: &str| {
            let folder = peers::work_folder()?.join("std");
            let folder = write_crate(&folder, kind, &library, &source.replace("TEXT", text))?;
            Ok(Builder::new(folder).build()?)
        };
        build("Hello")?;
        let (built, seconds) = timed(|| build("Howdy"))?;
        let name = if kind == "main" { "main" } else { "k" };
        table.row(format!(
            "{title}\t{}\t{seconds:.1}",
            footprint(built.path(), name, &[""])?
        ))?;
    }
    Ok(())
}

/// `kind` is `main` or `lib`.
fn write_crate(parent: &Path, kind: &str, dependencies: &str, source: &str) -> Result<PathBuf> {
    let folder = parent.join(kind);
    fs::create_dir_all(folder.join("src"))?;
    let package = "package = { name = 'powers', edition = '2024' }\nworkspace = {}";
    let manifest = format!("{package}\n[dependencies]\n{dependencies}");
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join(format!("src/{kind}.rs")), source)?;
    Ok(folder)
}

/// The result, and the seconds of CPU time that this process and its children took for it.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let now = || -> f64 {
        let times = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| {
            // SAFETY: `rusage` holds only integers, and `getrusage` writes just that one.
            unsafe {
                let mut usage: libc::rusage = mem::zeroed();
                libc::getrusage(who, &raw mut usage);
                [usage.ru_utime, usage.ru_stime]
            }
        });
        let seconds = |time: &libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        times.as_flattened().iter().map(seconds).sum()
    };
    let start = now();
    Ok((work()?, now() - start))
}
