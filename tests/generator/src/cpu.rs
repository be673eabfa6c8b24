//! Gets the expected output from the CPU.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::package::CPU_ROOT;
use crate::{BLOCKS, Error, Kernel, THREADS, Transcript};

/// Compiles and runs the program in `folder`, and returns a transcript for each of its kernels.
pub fn run(folder: &Path, kernels: &[Kernel]) -> Result<Vec<Transcript>, Error> {
    let program = folder.join("on_cpu");
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    // Unoptimised, so that the two sides do not share a wrong optimisation. A panic that unwound
    // would leave the other threads at their barrier.
    rustc
        .args(["--edition=2024", "-Copt-level=0", "-Cpanic=abort", "-o"])
        .args([&program, &folder.join(CPU_ROOT)]);
    let text = output_of(&mut rustc)
        .and_then(|_| output_of(&mut Command::new(&program)))
        .map_err(|cause| Error::Cpu {
            seeds: kernels.iter().map(|kernel| kernel.seed).collect(),
            cause,
        })?;
    let threads: Vec<String> = text.split_terminator('\0').map(String::from).collect();
    let transcripts = threads.chunks((BLOCKS * THREADS) as usize);
    assert_eq!(transcripts.len(), kernels.len(), "a launch is missing");
    Ok(transcripts.map(Vec::from).collect())
}

fn output_of(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let output = (command.output()).map_err(|cause| format!("cannot run {program}: {cause}"))?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{program} ended with {}\n{stderr}", output.status));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
