//! Gets the expected results from the CPU.

use std::env;
use std::process::Command;

use crate::compare::{Results, column};
use crate::kernels::{BLOCKS, THREADS};
use crate::package::{C_SOURCE, CPU_ROOT, Package};
use crate::{Error, Kind, Language};

/// Compiles and runs `package`, and returns the results of each case.
pub fn run(package: Package) -> Result<Vec<Results>, Error> {
    let folder = package.write_temporary()?;
    let (first, program) = (package.id(), folder.path().join("on_cpu"));
    // Unoptimised, so that the two sides do not share a wrong optimisation.
    let mut compiler;
    match first.language {
        Language::C => {
            compiler = Command::new("gcc");
            compiler.args(["-O0", "-ffp-contract=off", "-w"]);
            // Otherwise gcc makes `-x` of `0.0 - x` where `x` was an integer, even unoptimised.
            compiler.arg("-frounding-math");
            compiler.arg(folder.path().join(C_SOURCE)).arg("-lm");
        }
        Language::Rust => {
            compiler = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
            // A panic that unwound would leave the other threads at their barrier.
            compiler.args(["--edition=2024", "-Copt-level=0", "-Cpanic=abort"]);
            // Formulas wrap, as they do in a kernel.
            compiler.args((first.kind != Kind::Kernels).then_some("-Coverflow-checks=off"));
            compiler.arg(folder.path().join(CPU_ROOT));
        }
    }
    let output = output_of(compiler.arg("-o").arg(&program))
        .and_then(|_| output_of(Command::new(&program).current_dir(&folder)))
        .map_err(|cause| Error::Cpu { first, cause })?;
    let results = match first.kind {
        Kind::Kernels => transcripts(&output),
        _ => values(package, &output),
    };
    assert_eq!(results.len(), package.cases.len(), "a case is missing");
    Ok(results)
}

fn transcripts(output: &[u8]) -> Vec<Results> {
    let text = String::from_utf8_lossy(output);
    let threads: Vec<String> = text.split_terminator('\0').map(String::from).collect();
    let launches = threads.chunks((BLOCKS * THREADS) as usize);
    launches.map(|each| Results::Text(each.into())).collect()
}

fn values(package: Package, output: &[u8]) -> Vec<Results> {
    let slots = output.as_chunks().0.iter().copied();
    let slots: Vec<_> = slots.map(u128::from_le_bytes).collect();
    let kernels = slots.chunks(package.rows() * package.slots);
    (kernels.zip(package.groups()))
        .flat_map(|(output, group)| (0..group.len()).map(move |slot| (output, slot)))
        .map(|(output, slot)| Results::Values(column(output, slot, package.slots)))
        .collect()
}

fn output_of(command: &mut Command) -> Result<Vec<u8>, String> {
    let program = command.get_program().display().to_string();
    let output = (command.output()).map_err(|cause| format!("cannot run {program}: {cause}"))?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{program} ended with {}\n{stderr}", output.status));
    }
    Ok(output.stdout)
}
