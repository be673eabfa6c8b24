//! What ROCr calls in a library that `HSA_TOOLS_LIB` names.

use std::env;
use std::ffi::c_void;
use std::fs::File;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::panic::catch_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use wavelibc_host::Options;
use wavelibc_host::output::Sink;
use wavelibc_host::tool::{self, Host};

use crate::callback::AfterC;
use crate::flags::ServerFlags;

/// Holds the servers' flags, quoted as for a shell.
pub const FLAGS_VARIABLE: &str = "WAVELIBC_FLAGS";

/// Names a file to which each process adds its marks. `wavelibc exec` then knows of all the processes
/// that it has started.
pub const MARKS_VARIABLE: &str = "WAVELIBC_MARKS";
/// The mark of a process that has loaded a code object of ours.
pub const SERVED_MARK: u8 = b's';
/// The mark of one that has lost a kernel's text.
pub const LOSS_MARK: u8 = b'l';

/// What is said if none was loaded.
pub const NOTHING_SERVED: &str = "the program loaded no code object that is linked with wavelibc";

static HAS_SEEN: AtomicBool = AtomicBool::new(false);

fn leave_mark(mark: u8) {
    if let Some(path) = env::var_os(MARKS_VARIABLE) {
        // The command may have ended, and taken its file away.
        _ = (File::options().append(true).open(path)).and_then(|mut file| file.write_all(&[mark]));
    }
}

fn options() -> Result<Options, String> {
    if !HAS_SEEN.swap(true, Relaxed) {
        leave_mark(SERVED_MARK);
    }
    let flags = ServerFlags::parse(env::var_os(FLAGS_VARIABLE).unwrap_or_default().as_bytes());
    Ok((flags.map_err(|why| format!("{FLAGS_VARIABLE}: {why}"))?).options(AfterC::default()))
}

fn at_exit() {
    if !HAS_SEEN.load(Relaxed) && env::var_os(MARKS_VARIABLE).is_none() {
        // There is nowhere else to say it.
        let _ = AfterC::default().report(NOTHING_SERVED);
    }
}

/// # Safety
/// ROCr calls it, with its table. The arguments after that are not needed.
#[unsafe(export_name = "OnLoad")]
unsafe extern "C" fn on_load(table: *mut c_void) -> bool {
    let host = Host {
        options,
        on_loss: || leave_mark(LOSS_MARK),
        at_exit,
    };
    // SAFETY: the caller's promise.
    catch_unwind(|| unsafe { tool::load(table, host) }).unwrap_or(false)
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_tool_leave(client: u64) {
    _ = catch_unwind(|| tool::leave(client));
}
