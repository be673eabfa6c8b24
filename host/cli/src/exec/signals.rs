//! Runs a program as if it stood in the command's place: it gets each signal once, and the command ends
//! as it did.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::{io, mem, ptr};

use super::witness::{self, Witness};
use crate::error::{Error, Result};

/// These stop the command beside the program, as a shell expects.
const JOB_CONTROL: [i32; 3] = [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];

pub fn run(mut command: Command) -> io::Result<ExitStatus> {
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
    let witness = Witness::start()?;
    wait(command.spawn()?, witness, &taken)
}

fn wait(mut child: Child, mut witness: Witness, taken: &libc::sigset_t) -> io::Result<ExitStatus> {
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        // SAFETY: zeros are a valid `siginfo_t`, and the child has not been waited for, so its id is its own.
        unsafe {
            let mut sender: libc::siginfo_t = mem::zeroed();
            let signal = libc::sigwaitinfo(taken, &mut sender);
            let program = child.id() as i32;
            if signal <= 0 || signal == libc::SIGCHLD && sender.si_code > 0 {
                continue;
            }
            let reached_the_group = witness.has_had(signal);
            if reached_the_group {
                // Some callers signal both the process and its group, which is still one request.
                witness::take(signal, 0);
            }
            let has_it = reached_the_group && libc::getpgid(program) == libc::getpgrp();
            if !has_it && sender.si_pid() != program {
                libc::kill(program, signal);
            }
        }
    }
}

pub fn end_as(status: ExitStatus) -> Result {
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
