//! Builds a batch of cases, runs it on both sides, and collects the findings.

use std::fs;
use std::path::Path;
use std::time::Duration;

use wavelibc_build::Builder;
use wavelibc_host::CodeObject;
use wavelibc_wire::target::TargetId;

use crate::compare::Results;
use crate::package::{C_SOURCE, Package};
use crate::{Case, Error, Finding, Language, Problem, cpu, emulator};

/// One processor of each family that the emulator runs.
pub const PROCESSORS: [&str; 5] = ["gfx1100", "gfx942", "gfx1201", "gfx90a", "gfx1030"];

/// Compares cases on emulated processors with the same source on the CPU.
#[derive(Clone, Debug)]
pub struct Checker {
    gpus: Vec<TargetId>,
    timeout: Duration,
    llvm_flags: Vec<String>,
    without: Vec<String>,
}

/// The result of one or more batches.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Cases, each counted once however many processors ran it.
    pub cases: usize,
    /// The CPU's lines and values that emulated runs were compared with, over all processors.
    pub results: usize,
    /// At most one for each case and processor.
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
            without: Vec::new(),
        })
    }

    /// Sets the time after which a kernel counts as hung. The default is 30 s.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Checker {
        Checker { timeout, ..self }
    }

    /// Adds an option for LLVM, to try a cure.
    #[must_use]
    pub fn llvm_flag(mut self, flag: impl Into<String>) -> Checker {
        self.llvm_flags.push(flag.into());
        self
    }

    /// Takes out one of the builder's cures, to see whether its fault is found.
    #[must_use]
    pub fn without(mut self, cure: impl Into<String>) -> Checker {
        self.without.push(cure.into());
        self
    }

    /// Checks `cases` in one build for each processor. They must have one kind and language, and
    /// different seeds.
    pub fn check(&self, cases: &[Case]) -> Result<Summary, Error> {
        let Some(first) = cases.first() else {
            return Ok(Summary::default());
        };
        let package = Package::new(cases, first.id.kind.per_kernel());
        let expected = cpu::run(package)?;
        let mut findings = Vec::new();
        for &gpu in &self.gpus {
            let found = self.check_on(gpu, package, &expected)?;
            findings.extend(self.isolate(found, package, &expected)?);
        }
        Ok(Summary {
            cases: cases.len(),
            results: expected.iter().map(Results::count).sum::<usize>() * self.gpus.len(),
            findings,
        })
    }

    /// Builds the suspects again with a kernel each, so that none is blamed for its neighbour. A
    /// kernel's first finding stays as it is if all its cases are right alone.
    fn isolate(
        &self,
        mut found: Vec<Finding>,
        package: Package,
        expected: &[Results],
    ) -> Result<Vec<Finding>, Error> {
        let is_among = |findings: &[Finding], id| findings.iter().any(|each| each.id == id);
        let (suspects, expected): (Vec<_>, Vec<_>) = (package.cases.iter().zip(expected))
            .filter(|(case, _)| is_among(&found, case.id))
            .map(|(case, expected)| (case.clone(), expected.clone()))
            .unzip();
        if package.slots == 1 || suspects.is_empty() {
            return Ok(found);
        }
        let mut alone = self.check_on(found[0].gpu, Package::new(&suspects, 1), &expected)?;
        found.retain(|finding| !finding.cases.iter().any(|case| is_among(&alone, case.id)));
        found.dedup_by_key(|finding| finding.cases[0].id);
        alone.extend(found);
        Ok(alone)
    }

    fn check_on(
        &self,
        gpu: TargetId,
        package: Package,
        expected: &[Results],
    ) -> Result<Vec<Finding>, Error> {
        let finding = |case: &Case, cases: &[Case], problem| Finding {
            id: case.id,
            cases: cases.to_vec(),
            gpu,
            problem,
        };
        let Package { cases, slots } = package;
        let folder = package.write_temporary()?;
        let diagnostics =
            match (self.builder(folder.path(), package.id().language).gpu(gpu)).build() {
                Ok(artifact) => {
                    // Its name comes from the temporary folder, so nothing would ever replace it.
                    fs::remove_file(artifact.path()).map_err(Error::io(artifact.path()))?;
                    let code = CodeObject::parse(artifact.bytes())?;
                    let problems = emulator::run(gpu, &code, package, expected, self.timeout)?;
                    let places =
                        (package.groups()).flat_map(|all| all.iter().map(move |one| (one, all)));
                    return Ok((places.zip(problems))
                        .filter_map(|((case, group), problem)| Some(finding(case, group, problem?)))
                        .collect());
                }
                Err(wavelibc_build::Error::Compile { diagnostics, .. }) => diagnostics,
                Err(error) => return Err(error.into()),
            };
        // Halve it until the case that does not build is alone.
        let mut findings = Vec::new();
        if cases.len() > 1 {
            let half = cases.len().div_ceil(2);
            for (cases, expected) in cases.chunks(half).zip(expected.chunks(half)) {
                findings.extend(self.check_on(gpu, Package::new(cases, slots), expected)?);
            }
        }
        if !(findings.iter()).any(|each| matches!(each.problem, Problem::Build(_))) {
            findings.push(finding(&cases[0], cases, Problem::Build(diagnostics)));
        }
        Ok(findings)
    }

    /// The builder of the package in `folder`.
    fn builder(&self, folder: &Path, language: Language) -> Builder {
        let mut builder = (self.without.iter()).fold(Builder::new(folder), Builder::without_cure);
        if language == Language::C {
            builder = builder.link(folder.join(C_SOURCE)).c_flag("-w");
        }
        self.llvm_flags.iter().fold(builder, Builder::llvm_flag)
    }
}
