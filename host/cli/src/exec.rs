//! `wavelibc exec`.
//!
//! The command stays as the program's parent, since only it can know that none of the processes has
//! loaded a code object of ours, or that one has lost output.

mod signals;
pub mod witness;

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::process::Command;
use std::{env, fs};

use clap::Args;
use wavelibc_c_api::flags::ServerFlags;
use wavelibc_c_api::{FLAGS_VARIABLE, LOSS_MARK, MARKS_VARIABLE, NOTHING_SERVED, SERVED_MARK};

use crate::error::{Error, Result};
use crate::{note, shared_library};

const EXAMPLES: &str = "\
Examples:
  wavelibc exec -- ./program
  wavelibc exec --prefix --only-block 0 -- python3 train.py";

/// Without it, a ROCr that has found a profiler loads no other tool.
pub const WITH_PROFILER: &str = "HSA_TOOLS_ROCPROFILER_V1_TOOLS";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Exec {
    /// The program, and its arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    program: Vec<OsString>,
    #[command(flatten)]
    server: ServerFlags,
}

impl Exec {
    pub fn execute(self) -> Result {
        self.server.grants.check().map_err(Error::wrong)?;
        let tools = shared_library::with_other_tools(&shared_library::path()?);
        let marks = (tempfile::NamedTempFile::new().map(|file| file.into_temp_path()))
            .map_err(|cause| Error::failed(format!("cannot make a temporary file: {cause}")))?;
        let mut command = Command::new(&self.program[0]);
        command.args(&self.program[1..]);
        command
            .env("HSA_TOOLS_LIB", tools)
            .env(MARKS_VARIABLE, &marks);
        command.env(FLAGS_VARIABLE, self.flags_as_typed()?);
        command.env(
            WITH_PROFILER,
            env::var_os(WITH_PROFILER).unwrap_or("1".into()),
        );
        let status =
            signals::run(command).map_err(Error::cannot("run", self.program[0].as_ref()))?;
        // A program may have cleaned the temporary folder.
        let left = fs::read(&marks).unwrap_or(vec![SERVED_MARK]);
        drop(marks);
        if !left.contains(&SERVED_MARK) {
            note(NOTHING_SERVED);
        }
        if status.success() && left.contains(&LOSS_MARK) {
            // The process has said why.
            return Err(Error::failed(""));
        }
        signals::end_as(status)
    }

    /// The library reads them again in the program.
    fn flags_as_typed(&self) -> Result<OsString> {
        let mut words: Vec<OsString> = env::args_os().skip(2).collect();
        words.truncate(words.len() - self.program.len());
        words.pop_if(|last| last == "--");
        // The program may change its folder.
        let here = env::current_dir().map_err(Error::cannot("use", ".".as_ref()))?;
        words.extend(["--grants-from".into(), here.into()]);
        let joined = shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()));
        Ok(OsString::from_vec(
            joined.map_err(|cause| Error::wrong(cause.to_string()))?,
        ))
    }
}
