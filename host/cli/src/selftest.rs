//! `wavelibc selftest`.

use std::fs;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clap::Args;
use wavelibc_build::TargetId;
use wavelibc_host::output::{Call, Callback};
use wavelibc_host::{BackendKind, CodeObject, Gpu, Launch, Options, PrintfKind};

use crate::device::{self, DeviceFlags};
use crate::error::{Error, Result};
use crate::{abort, library, print};

const KERNELS: &str = include_str!("../kernels/selftest.rs");
const BLOCK: u32 = 96;
const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Args)]
#[command(
    after_help = "Examples:\n  wavelibc selftest\n  wavelibc selftest --backend hip --device 1"
)]
pub struct Selftest {
    /// The target to build for [default: the GPU's]
    #[arg(long, value_name = "TARGET_ID")]
    gpu: Option<TargetId>,
    /// Workgroups in the flood, each of which prints 1,536 lines [default: 1024; 32 on the emulator]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    workgroups: Option<u32>,
    #[command(flatten)]
    device: DeviceFlags,
}

struct Check {
    name: &'static str,
    kernel: &'static str,
    workgroups: u32,
    rounds: u32,
    kind: PrintfKind,
    buffer: usize,
}

impl Selftest {
    pub fn execute(self) -> Result {
        let gpu = self.device.open(self.gpu)?;
        if gpu.fallback_reason().is_some() {
            return Err(Error::wrong(
                "there is no GPU to test: `wavelibc devices` says why, and --backend emulator tests the emulator",
            ));
        }
        let target = self.gpu.unwrap_or(gpu.info().target.processor());
        print(header(&gpu, target))?;
        let artifact = library::builder("selftest", KERNELS)?
            .gpu(target)
            .progress(true)
            .build()?;
        let code = CodeObject::parse(artifact.bytes())?;
        abort::catch(None)?;

        let emulated = gpu.info().backend == BackendKind::Emulator;
        let checks = checks(self.workgroups.unwrap_or(if emulated { 32 } else { 1024 }));
        let mut failures = 0;
        for check in &checks {
            print(format!("{}: ", check.name))?;
            let start = Instant::now();
            print(match check.run(&gpu, &code) {
                Ok(lines) => format!(
                    "ok, {lines} lines in {:.2} s\n",
                    start.elapsed().as_secs_f64()
                ),
                Err(error) => {
                    failures += 1;
                    format!("FAILED: {}\n", error.message)
                }
            })?;
        }
        match failures {
            0 => print("result: passed\n"),
            _ => Err(Error::failed(format!(
                "{failures} of {} checks failed",
                checks.len()
            ))),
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

fn checks(flood: u32) -> [Check; 5] {
    let (hostcall, buffered) = (PrintfKind::Hostcall, PrintfKind::Buffered);
    let some = flood.div_ceil(16);
    let check = |name, kernel, workgroups, rounds, kind, buffer| Check {
        name,
        kernel,
        workgroups,
        rounds,
        kind,
        buffer,
    };
    [
        check("one workgroup", "macros", 1, 1, hostcall, 4 << 20),
        check("buffered", "macros", 4, 4, buffered, 4 << 20),
        check("C functions", "c_functions", some, 4, hostcall, 64 << 10),
        check("a ring of 4 KiB", "macros", some, 16, hostcall, 4 << 10),
        check("flood", "macros", flood, 16, hostcall, 1 << 20),
    ]
}

/// What has arrived so far.
struct Tally {
    /// The round that is due from each thread.
    due: Vec<u32>,
    first_fault: Option<String>,
}

impl Tally {
    fn add(&mut self, call: &Call<'_>) {
        let id = call.origin.block[0]
            .saturating_mul(BLOCK)
            .saturating_add(call.origin.thread[0]);
        let Some(round) = self.due.get_mut(id as usize) else {
            self.first_fault
                .get_or_insert_with(|| format!("{} is outside the launch", call.origin));
            return;
        };
        let checksum = (id ^ round.rotate_left(20)).wrapping_mul(0x9e37_79b9);
        let expected = format!("{id} {round} {checksum:08x} {:.2}\n", f64::from(id) / 4.0);
        *round += 1;
        if call.text != expected.as_bytes() {
            self.first_fault.get_or_insert_with(|| {
                format!(
                    "{} printed \"{}\", not {expected:?}",
                    call.origin,
                    call.text.escape_ascii()
                )
            });
        }
    }
}

impl Check {
    /// Returns the number of lines, if each came once, intact and in its thread's order.
    fn run(&self, gpu: &Gpu, code: &CodeObject) -> Result<u64> {
        let threads = (self.workgroups * BLOCK) as usize;
        let tally = Arc::new(Mutex::new(Tally {
            due: vec![0; threads],
            first_fault: None,
        }));
        let shared = Arc::clone(&tally);
        let sink = Callback::new(move |call| shared.lock().expect("no holder panics").add(call));
        let mut module = gpu.load(
            code,
            Options::default()
                .kind(self.kind)
                .buffer(self.buffer)
                .sink(sink),
        )?;
        let wrong_returns = gpu.buffer::<u32>(threads)?;
        let launch = Launch::kernel(self.kernel)
            .grid(self.workgroups)
            .block(BLOCK)
            .timeout(TIMEOUT);
        module.launch(&launch.arg(self.rounds).arg(&wrong_returns))?;

        let wrong_returns: u64 = wrong_returns.to_vec()?.into_iter().map(u64::from).sum();
        let mut tally = tally.lock().expect("no holder panics");
        let incomplete = tally
            .due
            .iter()
            .filter(|&&rounds| rounds != self.rounds)
            .count();
        Err(Error::failed(match tally.first_fault.take() {
            Some(fault) => fault,
            None if incomplete > 0 => {
                format!("{incomplete} threads did not deliver {} lines", self.rounds)
            }
            None if wrong_returns > 0 => format!("{wrong_returns} calls returned the wrong length"),
            None => return Ok(threads as u64 * u64::from(self.rounds)),
        }))
    }
}
