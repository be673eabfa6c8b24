//! `wavelibc test`.

mod build;
mod capture;
mod case;
mod child;
mod harness;
mod isolation;
mod summary;
mod verdict;

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use clap::Args;
use wavelibc_c_api::flags::{GrantFlags, parse};
use wavelibc_host::output::Capture;
use wavelibc_host::{CodeObject, DeviceInfo, Options};

use self::case::Case;
use self::harness::HarnessFlags;
use self::summary::Summary;
use crate::build::BuildFlags;
use crate::device::DeviceFlags;
use crate::error::{Error, Result};
use crate::{interrupt, note};

const EXAMPLES: &str = "\
Examples:
  wavelibc test kernels
  wavelibc test kernels tests::adds_up --exact --nocapture
  wavelibc test kernels --backend emulator --gpu gfx942 --seed 7 -- --include-ignored

Exit status: 0; 1 when a test failed; 2 for a wrong call or a build that failed.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("debug_assertions", |flag| {
    flag.default_value("true").default_value_if("release", "true", "false").hide(true)
}))]
#[command(mut_arg("quiet", |flag| {
    flag.help("Show one character for each test, and no progress, compiler warnings or notices")
}))]
pub struct Test {
    /// A crate's folder
    #[arg(value_name = "CRATE_DIR")]
    source: PathBuf,
    #[command(flatten)]
    harness: HarnessFlags,
    /// Fail a test that runs for longer
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse::duration)]
    timeout: Duration,
    /// Leave out debug_assert! and overflow checks, as other builds do
    #[arg(long)]
    release: bool,
    /// More filters and flags, as for `cargo test`
    #[arg(last = true, value_name = "ARGUMENT")]
    after_dashes: Vec<String>,
    #[command(flatten)]
    grants: GrantFlags,
    #[command(flatten)]
    device: DeviceFlags,
    #[command(flatten)]
    build: BuildFlags,
}

impl Test {
    pub fn execute(mut self) -> Result {
        if isolation::is_child() {
            return child::run(&self);
        }
        if let Err(error) = self.harness.add(&self.after_dashes, self.build.quiet) {
            return crate::explain(error);
        }
        self.check()?;
        if self.harness.list {
            let code = build::tests(&self.source, &self.build, self.build.target())?;
            let (cases, _) = self.harness.select(case::all(&code)?);
            return summary::list(&cases, &self.harness);
        }
        let (device, code) = self.prepare()?;
        self.run(&device, &code)
    }

    /// Refuses what can be refused before a build.
    fn check(&self) -> Result {
        self.grants.check().map_err(Error::wrong)?;
        self.harness.check()?;
        build::crate_dir(&self.source).map(drop)
    }

    /// Builds the tests, and finds a GPU that loads them.
    fn prepare(&self) -> Result<(DeviceInfo, CodeObject)> {
        let gpu = self.device.open(self.build.gpu)?;
        let target = self.build.gpu.unwrap_or(gpu.info().target.processor());
        let code = build::tests(&self.source, &self.build, target)?;
        if !code.kernels().is_empty() {
            gpu.load(&code, Options::new().sink(Capture::new()))?;
        }
        if let Some(reason) = gpu.fallback_reason().filter(|_| !self.build.quiet) {
            note(reason);
        }
        Ok((gpu.info().clone(), code))
    }

    fn run(&self, device: &DeviceInfo, code: &CodeObject) -> Result {
        let (cases, filtered_out) = self.harness.select(case::all(code)?);
        if cases.len() + filtered_out == 0 && !self.build.quiet {
            note("the crate has no `#[wavelibc::test]`; a plain `#[test]` is for `cargo test`");
        }
        let interrupted = interrupt::catch()
            .map_err(|cause| Error::failed(format!("cannot handle signals: {cause}")))?;
        let runner = isolation::Runner {
            code,
            device,
            timeout: self.timeout,
            captures: !self.harness.nocapture,
            interrupted,
        };
        let mut summary = Summary::start(&self.harness, cases.len(), filtered_out)?;
        let is_wanted = |_: &&Case| !interrupted.load(Ordering::Relaxed);
        for case in cases.iter().take_while(is_wanted) {
            match self.harness.reason_to_ignore(case) {
                Some(reason) => summary.ignore(case, reason)?,
                None => summary.run(case, || runner.run(case))?,
            }
        }
        summary.finish()
    }
}
