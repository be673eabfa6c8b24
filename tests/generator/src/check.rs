//! Builds a batch of kernels, runs it on both sides, and collects the findings.

use std::time::Duration;
use std::{env, fs};

use tempfile::TempDir;
use wavelibc_build::Builder;
use wavelibc_host::CodeObject;
use wavelibc_wire::target::TargetId;

use crate::finding::first_difference;
use crate::{Error, Finding, Kernel, Problem, Transcript, cpu, emulator, write_crate};

/// One processor of each family that the emulator runs.
pub const PROCESSORS: [&str; 5] = ["gfx1100", "gfx942", "gfx1201", "gfx90a", "gfx1030"];

/// Compares kernels on emulated processors with the same source on the CPU.
#[derive(Clone, Debug)]
pub struct Checker {
    gpus: Vec<TargetId>,
    timeout: Duration,
    llvm_flags: Vec<String>,
}

/// The result of one or more batches.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Kernels, each counted once however many processors ran it.
    pub kernels: usize,
    /// The CPU's lines that an emulated run was compared with, over all processors.
    pub lines: usize,
    /// At most one for each kernel and processor.
    pub findings: Vec<Finding>,
}

impl Checker {
    /// Fails if the emulator cannot run one of `gpus`.
    pub fn new(gpus: &[TargetId]) -> Result<Checker, Error> {
        for &gpu in gpus {
            emulator::open(gpu)?;
        }
        Ok(Checker {
            gpus: gpus.to_vec(),
            timeout: Duration::from_secs(30),
            llvm_flags: Vec::new(),
        })
    }

    /// Sets the time after which a kernel counts as hung. The default is 30 s.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Checker {
        Checker { timeout, ..self }
    }

    /// Adds an option for LLVM, to try a cure or to take one out.
    #[must_use]
    pub fn llvm_flag(mut self, flag: impl Into<String>) -> Checker {
        self.llvm_flags.push(flag.into());
        self
    }

    /// Checks `kernels` as one crate. Their seeds must differ.
    pub fn check(&self, kernels: &[Kernel]) -> Result<Summary, Error> {
        let expected = cpu::run(temporary_crate(kernels)?.path(), kernels)?;
        let mut summary = Summary {
            kernels: kernels.len(),
            ..Summary::default()
        };
        for &gpu in &self.gpus {
            self.check_on(gpu, kernels, &expected, &mut summary)?;
        }
        Ok(summary)
    }

    /// Halves a batch that does not build. Returns whether it built whole.
    fn check_on(
        &self,
        gpu: TargetId,
        kernels: &[Kernel],
        expected: &[Transcript],
        summary: &mut Summary,
    ) -> Result<bool, Error> {
        let folder = temporary_crate(kernels)?;
        let builder = Builder::new(folder.path()).gpu(gpu);
        let diagnostics = match self
            .llvm_flags
            .iter()
            .fold(builder, Builder::llvm_flag)
            .build()
        {
            Ok(artifact) => {
                // Its name comes from the temporary folder, so nothing would ever replace it.
                fs::remove_file(artifact.path()).map_err(Error::io(artifact.path()))?;
                let code = CodeObject::parse(artifact.bytes())?;
                self.compare(gpu, &code, kernels, expected, summary)?;
                return Ok(true);
            }
            Err(wavelibc_build::Error::Compile { diagnostics, .. }) => diagnostics,
            Err(error) => return Err(error.into()),
        };
        let mut halves_build = true;
        if kernels.len() > 1 {
            let half = kernels.len().div_ceil(2);
            for (kernels, expected) in kernels.chunks(half).zip(expected.chunks(half)) {
                halves_build &= self.check_on(gpu, kernels, expected, summary)?;
            }
        }
        if halves_build {
            summary.findings.push(Finding {
                seeds: kernels.iter().map(|kernel| kernel.seed).collect(),
                gpu,
                problem: Problem::Build(diagnostics),
            });
        }
        Ok(false)
    }

    fn compare(
        &self,
        gpu: TargetId,
        code: &CodeObject,
        kernels: &[Kernel],
        expected: &[Transcript],
        summary: &mut Summary,
    ) -> Result<(), Error> {
        let emulated = emulator::open(gpu)?;
        for (kernel, expected) in kernels.iter().zip(expected) {
            let longest = expected.iter().map(String::len).max().unwrap_or(0);
            let problem = match emulator::run(&emulated, code, kernel, self.timeout, longest) {
                Ok(got) => {
                    summary.lines += expected.iter().flat_map(|text| text.lines()).count();
                    first_difference(expected, &got)
                }
                Err(error) => Some(Problem::Launch(error.to_string())),
            };
            summary.findings.extend(problem.map(|problem| Finding {
                seeds: vec![kernel.seed],
                gpu,
                problem,
            }));
        }
        Ok(())
    }
}

fn temporary_crate(kernels: &[Kernel]) -> Result<TempDir, Error> {
    let folder = tempfile::tempdir().map_err(Error::io(&env::temp_dir()))?;
    write_crate(folder.path(), kernels)?;
    Ok(folder)
}
