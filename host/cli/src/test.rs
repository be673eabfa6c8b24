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
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::Args;
use wavelibc_build::{Target, TargetId, TargetKind};
use wavelibc_c_api::flags::{GrantFlags, parse};
use wavelibc_host::output::Capture;
use wavelibc_host::{BackendKind, CodeObject, DeviceInfo, Gpu, Launch, Options};

use self::build::Suite;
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
    /// Test only the library, and what --bin and --test name
    #[arg(long)]
    lib: bool,
    /// Test only this file of the folder `tests`
    #[arg(long = "test", value_name = "NAME")]
    integration: Vec<String>,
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
        let gpu = match self.device.open(self.build.gpu) {
            // Plain tests list themselves, so they must run somewhere.
            Err(_) if self.harness.list => Gpu::builder().backend(BackendKind::Emulator).open()?,
            opened => opened?,
        };
        let suites = self.build(&gpu)?;
        if self.harness.list {
            let cases = suites.into_iter().flat_map(|suite| suite.cases).collect();
            return summary::list(&self.harness.select(cases).0, &self.harness);
        }
        for code in suites
            .iter()
            .flat_map(|suite| &suite.codes)
            .filter(|code| !code.kernels().is_empty())
        {
            gpu.load(code, Options::new().sink(Capture::new()))?;
        }
        if let Some(reason) = gpu.fallback_reason().filter(|_| !self.build.quiet) {
            note(reason);
        }
        if suites.iter().all(|suite| suite.cases.is_empty()) && !self.build.quiet {
            note("the crate has no `#[test]` and no `#[wavelibc::test]`");
        }
        let device = gpu.info().clone();
        drop(gpu);
        let interrupted = interrupt::catch()
            .map_err(|cause| Error::failed(format!("cannot handle signals: {cause}")))?;
        let is_wanted = |_: &Suite| !interrupted.load(Ordering::Relaxed);
        let results = suites
            .into_iter()
            .take_while(is_wanted)
            .map(|suite| self.run(&device, suite, interrupted));
        // A failure does not keep the other suites from running.
        Vec::from_iter(results).into_iter().collect()
    }

    /// Refuses what can be refused before a build.
    fn check(&self) -> Result {
        self.grants.check().map_err(Error::wrong)?;
        self.harness.check()?;
        build::crate_dir(&self.source).map(drop)
    }

    fn build(&self, gpu: &Gpu) -> Result<Vec<Suite>> {
        let chooses = self.lib || self.build.bin.is_some() || !self.integration.is_empty();
        let is_chosen = |target: &Target| match target.kind {
            _ if !chooses => true,
            TargetKind::Library => self.lib,
            TargetKind::Binary => self.build.bin.as_ref() == Some(&target.name),
            TargetKind::Integration => self.integration.contains(&target.name),
        };
        let list = |code: &CodeObject| {
            let capture = Capture::new();
            let mut module = gpu.load(code, self.options(Options::new().sink(capture.clone())))?;
            // A program with no harness is a test itself, whose failure shows when it is run as one.
            match module.launch(&Launch::new().timeout(self.timeout)) {
                Err(error) if error.outcome().is_none() => Err(error.into()),
                _ => Ok(capture.stdout()),
            }
        };
        let own = gpu.info().target.processor();
        let is_runnable = |wanted: &TargetId| !self.harness.list || wanted.processor() == own;
        let target = self.build.gpu.filter(is_runnable).unwrap_or(own);
        build::suites(&self.source, &self.build, target, is_chosen, list)
    }

    /// With the grants, and a name for a program.
    fn options(&self, options: Options) -> Options {
        self.grants.add_to(options).args(["test"])
    }

    fn run(&self, device: &DeviceInfo, suite: Suite, interrupted: &AtomicBool) -> Result {
        if let Some(title) = suite.title.filter(|_| !self.build.quiet) {
            note(&format!("running {title}"));
        }
        let (cases, filtered_out) = self.harness.select(suite.cases);
        let runner = isolation::Runner {
            codes: &suite.codes,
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
