//! Measures wavelibc beside its peers, and rewrites the tables in `bench/results`.

mod allocations;
mod builder;
mod device;
mod exec;
mod host;
mod library;
mod peers;
mod service;
mod table;
mod wave;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use wavelibc_build::Builder;
use wavelibc_host::{BackendKind, CodeObject, Gpu};

use crate::table::Table;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // The benchmark runs itself for what needs a process of its own.
        ["--wave", launcher, file, kernel] => wave::child(launcher, file, kernel),
        ["--flood", file, lines] => service::flood(file, lines.parse()?),
        [] => ["device", "libc", "builder", "host", "service", "exec"]
            .into_iter()
            .try_for_each(part),
        ref parts => parts.iter().copied().try_for_each(part),
    }
}

fn part(name: &str) -> Result<()> {
    match name {
        "device" => device::report(),
        "libc" => library::report(),
        "builder" => builder::report(),
        "host" => host::report(),
        "service" => service::report(),
        "exec" => exec::report(),
        _ => bail!("unknown part {name:?}: use device, libc, builder, host, service or exec"),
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
    Ok((emulator()?, CodeObject::parse(kernels()?.bytes())?))
}

fn emulator() -> Result<Gpu> {
    Ok(Gpu::builder().backend(BackendKind::Emulator).open()?)
}
