//! `wavelibc selftest`.

mod check;

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use clap::Args;
use wavelibc_build::{Artifact, TargetId};
use wavelibc_host::{BackendKind, CodeObject, Gpu};

use self::check::Check;
use crate::build::BuildFlags;
use crate::device::{self, DeviceFlags};
use crate::error::{Error, Result, check_writable};
use crate::save::save;
use crate::{abort, cache, print};

const KERNELS: &str = include_str!("../kernels/selftest.rs");

const EXAMPLES: &str = "\
Examples:
  wavelibc selftest
  wavelibc selftest --backend hip --device 1
  wavelibc selftest --gpu gfx90a -o selftest.elf     # and on a machine without Rust:
  wavelibc selftest selftest.elf";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Selftest {
    /// A code object that `selftest -o` has built [default: build one now]
    #[arg(value_name = "FILE")]
    built: Option<PathBuf>,
    /// Only build the test's code object, and write it here
    #[arg(short, long, value_name = "FILE", conflicts_with = "built")]
    output: Option<PathBuf>,
    /// Workgroups in the flood, each of which prints 1,536 lines [default: 1024; 32 on the emulator]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    workgroups: Option<u32>,
    #[command(flatten)]
    device: DeviceFlags,
    #[command(flatten)]
    build: BuildFlags,
}

/// How far the checks have got. A runtime's abort ends them on another thread.
struct Progress {
    checks: Vec<Check>,
    done: usize,
    passed: usize,
    start: Instant,
}

impl Selftest {
    pub fn execute(self) -> Result {
        if let Some(path) = &self.output {
            check_writable(path)?;
            let artifact = self.build(self.build.target())?;
            return save(path, artifact.bytes()).map_err(Error::cannot("write", path));
        }
        let (gpu, code) = self.open()?;
        let emulated = gpu.info().backend == BackendKind::Emulator;
        let checks = check::all(self.workgroups.unwrap_or(if emulated { 32 } else { 1024 }));
        let progress = Arc::new(Mutex::new(Progress {
            checks: checks.to_vec(),
            done: 0,
            passed: 0,
            start: Instant::now(),
        }));
        crate::runtime_output::divert(&code);
        let after_abort = Arc::clone(&progress);
        abort::catch(move |report| {
            let mut progress = lock(&after_abort);
            let result = match (progress.checks.get(progress.done), report) {
                (Some(check), Some(report)) if report.ending.is_some() => check.judge(report),
                _ => abort::result_of(None).map(|()| 0),
            };
            progress.record(result)?;
            progress.conclude()
        })?;
        for check in &checks {
            print(format!("{}: ", check.name))?;
            let result = check.run(&gpu, &code);
            lock(&progress).record(result)?;
        }
        lock(&progress).conclude()
    }

    fn build(&self, target: TargetId) -> Result<Artifact> {
        Ok(self
            .build
            .build_with(cache::builder("selftest", KERNELS)?, target)?)
    }

    /// The GPU and the code for it, after the report's header.
    fn open(&self) -> Result<(Gpu, CodeObject)> {
        let (gpu, code) = match &self.built {
            Some(path) => {
                let code = self.build.read_built(path)?;
                if check::all(1)
                    .iter()
                    .any(|check| code.kernel(Some(check.kernel)).is_err())
                {
                    return Err(Error::wrong(format!(
                        "{} lacks the self-test's kernels: build it with `wavelibc selftest -o FILE`",
                        path.display()
                    )));
                }
                let (gpu, code) = self.device.open_for(&code, self.build.gpu)?;
                (gpu, Some(code))
            }
            None => (self.device.open(self.build.gpu)?, None),
        };
        if gpu.fallback_reason().is_some() {
            return Err(Error::wrong(
                "there is no GPU to test: `wavelibc devices` says why, and --backend emulator tests the emulator",
            ));
        }
        let target = code.as_ref().map(CodeObject::target).or(self.build.gpu);
        let target = target.unwrap_or(gpu.info().target.processor());
        print(header(&gpu, target))?;
        match code {
            Some(code) => Ok((gpu, code)),
            None => Ok((gpu, CodeObject::parse(self.build(target)?.bytes())?)),
        }
    }
}

fn lock(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().expect("no holder panics")
}

impl Progress {
    /// Ends the line of the check that was running.
    fn record(&mut self, result: Result<u64>) -> Result {
        self.done += 1;
        self.passed += usize::from(result.is_ok());
        let seconds = self.start.elapsed().as_secs_f64();
        self.start = Instant::now();
        print(match result {
            Ok(lines) => format!("ok, {lines} lines in {seconds:.2} s\n"),
            Err(error) => format!("FAILED: {}\n", error.message),
        })
    }

    /// A check that never ran has failed.
    fn conclude(&self) -> Result {
        let all = self.checks.len();
        match all - self.passed {
            0 => print("result: passed\n"),
            failures => Err(Error::failed(format!("{failures} of {all} checks failed"))),
        }
    }
}

fn header(gpu: &Gpu, target: TargetId) -> String {
    let first_line = |path: &str| match fs::read_to_string(path) {
        Ok(text) => text.lines().next().unwrap_or_default().to_owned(),
        Err(_) => "unknown".to_owned(),
    };
    let rocm = std::env::var("ROCM_PATH").unwrap_or_else(|_| "/opt/rocm".into());
    format!(
        "wavelibc {}\nsystem: Linux {} on {}\nROCm: {}\ndevice: {}\nbuilt for: {target}\n",
        env!("CARGO_PKG_VERSION"),
        first_line("/proc/sys/kernel/osrelease"),
        std::env::consts::ARCH,
        first_line(&format!("{rocm}/.info/version")),
        device::describe(gpu.info()),
    )
}
