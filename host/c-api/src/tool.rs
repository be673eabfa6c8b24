//! What ROCr calls in a library that `HSA_TOOLS_LIB` names.

use std::ffi::c_void;
use std::os::unix::ffi::OsStrExt;
use std::panic::catch_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, fs};

use wavelibc_host::Options;
use wavelibc_host::output::Sink;
use wavelibc_host::tool::{self, Host};

use crate::callback::AfterC;
use crate::flags::ServerFlags;

/// Holds the servers' flags, quoted as for a shell.
pub const FLAGS_VARIABLE: &str = "WAVELIBC_FLAGS";

/// Names a file that a process deletes when it loads a code object of ours. `wavelibc exec` then
/// knows of all the processes that it has started.
pub const SEEN_VARIABLE: &str = "WAVELIBC_UNSEEN";

/// What is said if none was loaded.
pub const NOTHING_SERVED: &str = "the program loaded no code object that is linked with wavelibc";

static HAS_SEEN: AtomicBool = AtomicBool::new(false);

fn options() -> Result<Options, String> {
    if let Some(file) = env::var_os(SEEN_VARIABLE).filter(|_| !HAS_SEEN.load(Relaxed)) {
        // Another process may have been first.
        let _ = fs::remove_file(file);
    }
    HAS_SEEN.store(true, Relaxed);
    let flags = ServerFlags::parse(env::var_os(FLAGS_VARIABLE).unwrap_or_default().as_bytes());
    Ok((flags.map_err(|why| format!("{FLAGS_VARIABLE}: {why}"))?).options(AfterC::default()))
}

fn at_exit() {
    if !HAS_SEEN.load(Relaxed) && env::var_os(SEEN_VARIABLE).is_none() {
        // There is nowhere else to say it.
        let _ = AfterC::default().report(NOTHING_SERVED);
    }
}

/// # Safety
/// ROCr calls it, with its table. The arguments after that are not needed.
#[unsafe(export_name = "OnLoad")]
unsafe extern "C" fn on_load(table: *mut c_void) -> bool {
    // SAFETY: the caller's promise.
    catch_unwind(|| unsafe { tool::load(table, Host { options, at_exit }) }).unwrap_or(false)
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_tool_leave(client: u64) {
    _ = catch_unwind(|| tool::leave(client));
}
