//! `wavelibc run`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use wavelibc_c_api::flags::{ServerFlags, parse};
use wavelibc_host::output::Stdio;
use wavelibc_host::{CodeObject, Ending, Gpu, Launch, Options, Outcome, Report};
use wavelibc_wire::process::STD_SYMBOL;

use crate::argument::{self, Argument, Placed};
use crate::build::{self, BuildFlags};
use crate::device::DeviceFlags;
use crate::error::{Error, Result, check_writable};
use crate::stats::Stats;
use crate::{abort, interrupt, note, runtime_output};

const EXAMPLES: &str = "\
Examples:
  wavelibc run kernels --grid 4x4 --block 64
  wavelibc run kernels.elf --kernel scale --arg inout:a.bin:b.bin --arg u32:1024 --arg f32:0.5
  wavelibc run kernels --grid 1K --block 256 --prefix --only-block 2 --only-thread 0-3
  wavelibc run kernels --block 64 --json | jq .args
  wavelibc run kernel.c --backend emulator --timeout 10
  wavelibc run program.c --allow-read data -- data/words.txt";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// A kernel crate's folder, a C, C++, HIP or OpenCL C file, or a code object
    #[arg(
        value_name = "CRATE_DIR|FILE",
        required_unless_present = "program_arguments"
    )]
    source: Option<PathBuf>,
    /// The kernel to launch, if there are several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Workgroups in the grid, such as 16, 4x4 or 4,4
    #[arg(long, value_name = "X[,Y,Z]", default_value = "1", value_parser = parse::dimensions)]
    grid: [u32; 3],
    /// Threads in a workgroup
    #[arg(long, value_name = "X[,Y,Z]", default_value = "1", value_parser = parse::dimensions)]
    block: [u32; 3],
    #[arg(long = "arg", value_name = "TYPE:VALUE", help = argument::HELP)]
    arguments: Vec<Argument>,
    /// Stack per thread, for a kernel with recursion or indirect calls [default: 16KiB more than its frames; for a program, the most]
    #[arg(long, value_name = "BYTES", value_parser = parse::size::<u32>)]
    stack: Option<u32>,
    /// Dynamic LDS (shared memory) per workgroup
    #[arg(long, value_name = "BYTES", default_value = "0", value_parser = parse::size::<u32>)]
    dynamic_lds: u32,
    /// Stop the kernel after this long; what it has printed still appears
    #[arg(long, value_name = "SECONDS", value_parser = parse::duration)]
    timeout: Option<Duration>,
    /// Write counts as one JSON object, also when the kernel fails
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// The arguments of a program's main
    #[arg(last = true, value_name = "ARGUMENT")]
    program_arguments: Vec<OsString>,
    #[command(flatten)]
    server: ServerFlags,
    #[command(flatten)]
    device: DeviceFlags,
    #[command(flatten)]
    build: BuildFlags,
}

/// What is saved after a launch.
struct Results {
    stats: Option<Stats>,
    arguments: Vec<Placed>,
    is_program: bool,
    /// Whether it is one on Rust's `std`.
    has_std: bool,
}

impl Results {
    /// Saves all that can be saved. The status is 0 only if that was everything.
    fn save(&self, launch: Result, report: Option<&Report>, outcome: Option<&Outcome>) -> Result {
        let ending = report.and_then(|report| report.ending);
        // A program says itself why it fails.
        let launch = launch.map_err(|error| match self.is_program && error.is_exit {
            true => Error {
                message: String::new(),
                ..error
            },
            false if self.has_std && ending == Some(Ending::Panic) => Error {
                status: 101,
                ..error
            },
            false => error,
        });
        // `exit(256)` gives a status of 0 too.
        let succeeded = launch.as_ref().err().is_none_or(|error| error.status == 0);
        let buffers = self
            .arguments
            .iter()
            .filter(|_| succeeded)
            .map(Placed::save);
        let stats =
            (self.stats.as_ref().zip(report)).map(|(stats, report)| stats.write(report, outcome));
        let mut errors: Vec<Error> = ([launch].into_iter().chain(buffers).chain(stats))
            .filter_map(Result::err)
            .collect();
        let decisive = errors.iter().position(|error| error.status != 0);
        let decisive = decisive.map(|index| errors.remove(index));
        errors.iter().for_each(Error::show);
        decisive.map_or(Ok(()), Err)
    }
}

impl Run {
    pub fn execute(self) -> Result {
        self.check()?;
        let (gpu, code, name) = self.open()?;
        let kernel = (code.kernel(self.kernel.as_deref()))
            .map_err(|error| Error::from(error).with_flag("--kernel NAME"))?;
        if !code.is_program() && !self.main_arguments().is_empty() {
            return Err(Error::wrong(
                "what follows `--` is for a program with `main`: a kernel takes --arg",
            ));
        }
        let mut module = gpu
            .load(&code, self.options(name))
            .map_err(|error| match error {
                wavelibc_host::Error::CodeObject(_) if code.version() > Some(5) => {
                    Error::from(error).with_flag("--gpu or --code-object-version")
                }
                other => other.into(),
            })?;
        let results = Arc::new(Results {
            stats: (self.stats.as_deref()).map(|path| Stats::new(path, gpu.info())),
            arguments: (self.arguments.iter())
                .map(|argument| argument.place(&gpu))
                .collect::<Result<_>>()?,
            is_program: code.is_program(),
            has_std: module.read_global(STD_SYMBOL, &mut [0]).is_ok(),
        });
        runtime_output::divert(&code);
        let after_abort = Arc::clone(&results);
        abort::catch(move |report| after_abort.save(abort::result_of(report), report, None))?;

        let mut launch = Launch::kernel(&kernel.name)
            .grid(self.grid)
            .block(self.block)
            .dynamic_lds(self.dynamic_lds);
        launch = results
            .arguments
            .iter()
            .map(Placed::arg)
            .fold(launch, Launch::arg);
        launch = self.stack.into_iter().fold(launch, Launch::stack);
        launch = self.timeout.into_iter().fold(launch, Launch::timeout);
        module.check(&launch)?;
        if let Some(reason) = gpu.fallback_reason().filter(|_| !self.build.quiet) {
            note(reason);
        }
        let interrupted = interrupt::catch()
            .map_err(|cause| Error::failed(format!("cannot handle signals: {cause}")))?;
        let result = module.launch(&launch.cancel(interrupted));

        let outcome = (result
            .as_ref()
            .map_or_else(wavelibc_host::Error::outcome, Some))
        .cloned();
        let report = outcome.as_ref().map(|outcome| &outcome.report);
        results.save(
            result.map(drop).map_err(Error::from),
            report,
            outcome.as_ref(),
        )
    }

    /// It may also be the first thing after `--`, as a name that starts with `-` must be.
    fn source(&self) -> &Path {
        (self.source.as_deref()).unwrap_or_else(|| self.program_arguments[0].as_ref())
    }

    fn main_arguments(&self) -> &[OsString] {
        &self.program_arguments[usize::from(self.source.is_none())..]
    }

    /// Refuses what can be refused before a build.
    fn check(&self) -> Result {
        (self.server.view.check(self.grid, self.block)).map_err(Error::wrong)?;
        self.arguments.iter().try_for_each(Argument::check)?;
        self.server.grants.check().map_err(Error::wrong)?;
        self.stats.as_deref().map_or(Ok(()), check_writable)
    }

    /// The GPU, the code for it, and a program's name.
    fn open(&self) -> Result<(Gpu, CodeObject, OsString)> {
        let (wanted, source) = (self.build.gpu, self.source());
        let stem = source.file_stem().unwrap_or_default().to_owned();
        if !build::is_source(source) {
            let (gpu, code) = self
                .device
                .open_for(&self.build.read_built(source)?, wanted)?;
            return Ok((gpu, code, stem));
        }
        build::check_source(source)?;
        let gpu = self.device.open(wanted)?;
        let target = wanted.unwrap_or(gpu.info().target.processor());
        let artifact = self.build.build(source, target, true)?;
        let name = if build::is_for_clang(source) {
            stem
        } else {
            artifact.name().into()
        };
        Ok((gpu, CodeObject::parse(artifact.bytes())?, name))
    }

    fn options(&self, name: OsString) -> Options {
        (self.server.options(Stdio::new()))
            .args([name])
            .args(self.main_arguments())
    }
}
