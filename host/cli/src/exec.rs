//! `wavelibc exec`.
//!
//! The command stays as the program's parent, since only it can know that none of the processes has
//! loaded a code object of ours. So it passes signals on, and ends as the program did.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::{env, io, mem, ptr};

use clap::Args;
use wavelibc_c_api::flags::ServerFlags;
use wavelibc_c_api::{FLAGS_VARIABLE, NOTHING_SERVED, SEEN_VARIABLE};

use crate::error::{Error, Result};
use crate::{note, shared_library};

const EXAMPLES: &str = "\
Examples:
  wavelibc exec -- ./program
  wavelibc exec --prefix --only-block 0 -- python3 train.py";

/// Without it, a ROCr that has found a profiler loads no other tool.
pub const WITH_PROFILER: &str = "HSA_TOOLS_ROCPROFILER_V1_TOOLS";

/// These stop the command beside the program, as a shell expects.
const JOB_CONTROL: [i32; 3] = [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];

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
        let unseen = (tempfile::NamedTempFile::new().map(|file| file.into_temp_path()))
            .map_err(|cause| Error::failed(format!("cannot make a temporary file: {cause}")))?;
        let mut command = Command::new(&self.program[0]);
        command.args(&self.program[1..]);
        command
            .env("HSA_TOOLS_LIB", tools)
            .env(SEEN_VARIABLE, &unseen);
        command.env(FLAGS_VARIABLE, self.flags_as_typed()?);
        command.env(
            WITH_PROFILER,
            env::var_os(WITH_PROFILER).unwrap_or("1".into()),
        );
        let status = run(command).map_err(Error::cannot("run", self.program[0].as_ref()))?;
        if unseen.exists() {
            note(NOTHING_SERVED);
        }
        drop(unseen);
        end_as(status)
    }

    /// The library reads them again in the program. That may change its folder, so paths become absolute.
    fn flags_as_typed(&self) -> Result<OsString> {
        let mut words: Vec<OsString> = env::args_os().skip(2).collect();
        words.truncate(words.len() - self.program.len());
        words.pop_if(|last| last == "--");
        let here = env::current_dir().map_err(Error::cannot("use", ".".as_ref()))?;
        let mut is_path = false;
        for word in &mut words {
            let flag = ["--allow-read", "--allow-dir"]
                .into_iter()
                .find(|flag| word.as_bytes().starts_with(flag.as_bytes()));
            let value = flag
                .and_then(|flag| word.as_bytes()[flag.len()..].strip_prefix(b"="))
                .map(<[u8]>::to_vec);
            if mem::replace(&mut is_path, flag.is_some() && value.is_none()) {
                *word = here.join(&word).into();
            } else if let Some((flag, value)) = flag.zip(value) {
                *word = OsString::from(format!("{flag}="));
                word.push(here.join(OsString::from_vec(value)));
            }
        }
        let joined = shlex::bytes::try_join(words.iter().map(|word| word.as_bytes()));
        Ok(OsString::from_vec(
            joined.map_err(|cause| Error::wrong(cause.to_string()))?,
        ))
    }
}

fn run(mut command: Command) -> io::Result<ExitStatus> {
    // SAFETY: zeros are a valid set. Between fork and exec only async-signal-safe calls are made.
    let taken = unsafe {
        let (mut taken, mut before) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut taken);
        JOB_CONTROL
            .iter()
            .for_each(|&signal| _ = libc::sigdelset(&mut taken, signal));
        libc::sigprocmask(libc::SIG_BLOCK, &taken, &mut before);
        // If it were ignored, the status would be lost.
        let on_child = libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        command.pre_exec(move || {
            libc::signal(libc::SIGCHLD, on_child);
            libc::sigprocmask(libc::SIG_SETMASK, &before, ptr::null_mut());
            // This one cannot be passed on.
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
        taken
    };
    wait(command.spawn()?, &taken)
}

fn wait(mut child: Child, taken: &libc::sigset_t) -> io::Result<ExitStatus> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        // SAFETY: zeros are a valid `siginfo_t`, and the child has not been waited for, so its id is its own.
        unsafe {
            let mut sender: libc::siginfo_t = mem::zeroed();
            let signal = libc::sigwaitinfo(taken, &mut sender);
            // What the system sends, as for Ctrl-C, reaches the program by itself.
            if signal > 0 && sender.si_code <= 0 && sender.si_pid() != child.id() as i32 {
                libc::kill(child.id() as i32, signal);
            }
        }
    }
}

fn end_as(status: ExitStatus) -> Result {
    if let Some(signal) = status.signal() {
        // SAFETY: zeros are an empty set, and the calls only end this process. A dump of it would
        // overwrite the program's.
        unsafe {
            libc::prctl(libc::PR_SET_DUMPABLE, 0);
            libc::signal(signal, libc::SIG_DFL);
            let mut only = mem::zeroed();
            libc::sigaddset(&mut only, signal);
            libc::sigprocmask(libc::SIG_UNBLOCK, &only, ptr::null_mut());
            libc::raise(signal);
        }
    }
    Err(Error::exited(String::new(), status.code().unwrap_or(1)))
}
