//! Measures wavelibc beside its peers, and rewrites the tables in `bench/results`.

mod allocations;
mod builder;
mod device;
mod exec;
mod heap;
mod host;
mod math;
mod peers;
mod service;
mod strings;
mod table;
mod wave;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use wavelibc_build::Builder;
use wavelibc_host::{BackendKind, CodeObject, Gpu};

use crate::table::Table;

/// One of each wave size.
const PROCESSORS: [&str; 2] = ["gfx1100", "gfx942"];

type Report = fn() -> Result<()>;

const PARTS: [(&str, Report); 8] = [
    ("device", device::report),
    ("heap", heap::report),
    ("math", math::report),
    ("strings", strings::report),
    ("builder", builder::report),
    ("host", host::report),
    ("service", service::report),
    ("exec", exec::report),
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // The benchmark runs itself for what needs a process of its own.
        ["--wave", launcher, file, kernel] => wave::child(launcher, file, kernel),
        ["--flood", file, lines] => service::flood(file, lines.parse()?),
        [] => PARTS.iter().try_for_each(|(_, report)| report()),
        ref parts => parts.iter().copied().try_for_each(part),
    }
}

fn part(name: &str) -> Result<()> {
    match PARTS.iter().find(|(known, _)| *known == name) {
        Some((_, report)) => report(),
        None => bail!(
            "unknown part {name:?}: use {}",
            PARTS.map(|(name, _)| name).join(", ")
        ),
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("bench lies in the repository")
}

/// Runs a command that must succeed, and returns its standard output.
fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

fn kernels() -> Result<wavelibc_build::Artifact> {
    Ok(Builder::new(root().join("kernels/bench"))
        .gpu("gfx1100")
        .build()?)
}

fn emulator_and_kernels() -> Result<(Gpu, CodeObject)> {
    Ok((emulated("gfx1100")?, CodeObject::parse(kernels()?.bytes())?))
}

fn emulated(processor: &str) -> Result<Gpu> {
    let gpu = Gpu::builder().backend(BackendKind::Emulator);
    Ok(gpu.target(processor.parse()?).open()?)
}
