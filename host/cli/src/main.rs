//! The `wavelibc` command.

mod abort;
mod argument;
mod build;
mod cache;
mod cc;
mod device;
mod error;
mod exec;
mod flags;
mod inspect;
mod interrupt;
mod new;
mod run;
mod runtime_output;
mod save;
mod selftest;
mod shared_library;
mod stats;
mod test;
mod upgrade;
mod vendor;
mod workspace;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  wavelibc new hello && wavelibc run hello --block 4
  wavelibc test hello
  wavelibc exec -- python3 train.py
  wavelibc build hello --gpu gfx942:xnack- -o hello.elf
  wavelibc inspect hello.elf
  make CC='wavelibc cc'

Exit status: 0; 1 when the kernel, its output or a test failed; 2 for a wrong call or file;
or what the kernel passed to exit.";

/// Builds GPU kernels, runs them, and prints what they print.
#[derive(Parser)]
#[command(name = "wavelibc", version, after_help = EXAMPLES)]
enum Command {
    /// Write a kernel crate that runs at once
    New(new::New),
    /// Give a project from an earlier `new` this release's copy of wavelibc
    Upgrade(upgrade::Upgrade),
    /// Compile a kernel crate or a C file into a code object
    Build(Box<build::Build>),
    /// Compile and link C as clang does, for make, CMake and configure; also HIP and OpenMP programs
    Cc(cc::Cc),
    /// The same for C++
    #[command(name = "c++")]
    Cpp(cc::Cc),
    /// Launch a kernel and print its output
    Run(Box<run::Run>),
    /// Run any ROCm program, and serve the code objects of ours that it loads
    Exec(Box<exec::Exec>),
    /// Print what another compiler or launcher needs
    Flags(flags::Flags),
    /// Run a crate's tests on the GPU
    Test(Box<test::Test>),
    /// Show a code object's target, kernels and formats
    Inspect(inspect::Inspect),
    /// List the GPUs found, or why none was
    Devices,
    /// Check printing on this machine's GPU, and write a report to paste into a bug
    Selftest(Box<selftest::Selftest>),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(wavelibc completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let called_as = Path::new(arguments.first().map_or("".as_ref(), OsString::as_os_str));
    if called_as == exec::witness::NAME {
        return u8::from(exec::witness::serve().is_err()).into();
    }
    if called_as.ends_with(wavelibc_build::driver::LINKER) {
        return status_of(cc::linker::execute(&arguments[1..])).into();
    }
    status_of(Command::try_parse().map_or_else(explain, execute)).into()
}

/// Shows the error, if there is one.
fn status_of(result: Result) -> u8 {
    result.map_or_else(
        |error| {
            error.show();
            error.status
        },
        |()| 0,
    )
}

fn execute(command: Command) -> Result {
    match command {
        Command::New(new) => new.execute(),
        Command::Upgrade(upgrade) => upgrade.execute(),
        Command::Cc(cc) => cc.execute(false),
        Command::Cpp(cc) => cc.execute(true),
        Command::Build(build) => build.execute(),
        Command::Run(run) => run.execute(),
        Command::Exec(exec) => exec.execute(),
        Command::Flags(flags) => flags.execute(),
        Command::Test(test) => test.execute(),
        Command::Inspect(inspect) => inspect.execute(),
        Command::Devices => print(device::list()),
        Command::Selftest(selftest) => selftest.execute(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "wavelibc", &mut script);
            print(script)
        }
    }
}

/// Shows help as it is, and a mistake in one line.
fn explain(error: clap::Error) -> Result {
    if !error.use_stderr() {
        return print(error.to_string());
    }
    if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        error.exit();
    }
    Err(Error::wrong(wavelibc_c_api::flags::in_one_line(&error)))
}

/// Writes to standard output. Unlike `print!` it does not panic on a closed pipe.
fn print(text: impl AsRef<[u8]>) -> Result {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush());
    written.map_err(|cause| Error::failed(format!("cannot write to standard output: {cause}")))
}

/// Writes a line of our own to standard error. If that fails there is nowhere to say so.
fn note(message: &str) {
    let _ = io::stderr().write_all(format!("wavelibc: {message}\n").as_bytes());
}
