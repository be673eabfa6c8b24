//! Tells a signal to the whole job from one to the command alone, which the signal itself does not show.
//!
//! A witness is a further process in the same group, under a name of its own. What reaches it has
//! reached the program too.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::{mem, ptr};

/// The command is a witness when it is started under this name.
pub const NAME: &str = "signal-witness";

/// A job scheduler signals its processes one after another.
const PATIENCE_MILLISECONDS: i64 = 50;

/// It ends when its input does.
pub struct Witness(Child);

impl Witness {
    /// It blocks the signals that this thread does.
    pub fn start() -> io::Result<Self> {
        let mut command = Command::new("/proc/self/exe");
        command.arg0(NAME).stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        command.spawn().map(Self)
    }

    /// Whether it has had this signal since it was last asked.
    pub fn has_had(&mut self, signal: i32) -> bool {
        let mut answer = [0];
        let (Some(questions), Some(answers)) = (&mut self.0.stdin, &mut self.0.stdout) else {
            unreachable!("both are pipes");
        };
        let asked = questions.write_all(&[signal as u8]);
        if asked.is_err() {
            // That write's own signal is not for the program.
            take(libc::SIGPIPE, 0);
        }
        asked.is_ok() && answers.read_exact(&mut answer).is_ok() && answer == [1]
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The life of a witness.
pub fn serve() -> io::Result<()> {
    for signal in io::stdin().lock().bytes() {
        let has_had = take(signal?.into(), PATIENCE_MILLISECONDS);
        io::stdout().write_all(&[has_had.into()])?;
        io::stdout().flush()?;
    }
    Ok(())
}

/// Takes a blocked signal, if it comes within this many milliseconds.
pub fn take(signal: i32, patience: i64) -> bool {
    let patience = libc::timespec {
        tv_sec: 0,
        tv_nsec: patience * 1_000_000,
    };
    // SAFETY: zeros are an empty set, and the pointers are to live values.
    unsafe {
        let mut only = mem::zeroed();
        libc::sigaddset(&mut only, signal);
        libc::sigtimedwait(&only, ptr::null_mut(), &patience) == signal
    }
}
