//! The standard streams and the signals of a program under `exec`.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::time::Duration;

use super::*;

/// `module_api.c` under `exec`, with nothing above that which would take a signal.
fn program(words: &str) -> Command {
    let inner = exec_on("gfx1100", "");
    let mut command = Command::new(inner.get_program());
    let timeout = ["timeout", "--signal=KILL", "300"];
    command.args(
        inner
            .get_args()
            .filter(|word| !timeout.iter().any(|other| other == word)),
    );
    command.envs(inner.get_envs().map(|(name, value)| (name, value.unwrap())));
    script(command, &words.replace('#', &with_c("streams.c")))
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn modules_and_the_host_share_standard_input() {
    if !is_ready() {
        return;
    }
    let (line, byte) = ("launch by_line 1 1 0 0 sync", "launch by_byte 1 1 0 0 sync");
    let input = b"1\n2\n3\n4\n5\n6\n";
    let cases = [
        (
            format!("load # {byte} load # {line} {byte} read {byte} read"),
            "byte 1\nline 2\nbyte 3\nhost 4\nbyte 5\nhost 6\n",
        ),
        // Python and Rust read the descriptor too, and not C's `stdin`.
        (
            format!("load # {byte} {line} system cat"),
            "byte 1\nline 2\n3\n4\n5\n6\n",
        ),
    ];
    for (words, expected) in cases {
        let (pipe, mut writer) = io::pipe().unwrap();
        writer.write_all(input).map(|()| drop(writer)).unwrap();
        assert_eq!(program(&words).stdin(pipe).prints(), expected);
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input).and_then(|()| file.rewind()).unwrap();
        assert_eq!(program(&words).stdin(file).prints(), expected);
    }
}

#[test]
fn lost_output_fails_the_command() {
    if !is_ready() {
        return;
    }
    for end in ["", "_exit"] {
        let mut command = program(&format!("load # launch count 1 1 3 0 sync {end}"));
        let finished = command
            .stdout(File::create("/dev/full").unwrap())
            .ends_with(1);
        assert_holds(&finished.stderr, &["No space left", "3 calls were dropped"]);
    }
    let (mut child, _) = first_line(&mut program("load # launch count 1 1 0 0 sync"));
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGPIPE));
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn what_was_printed_before_a_signal_is_delivered() {
    if !is_ready() {
        return;
    }
    let expected: String = (1..30_000).map(|line| format!("number {line}\n")).collect();
    for (signal, wait) in [(libc::SIGTERM, "sync"), (libc::SIGHUP, "")] {
        let words = format!("load # launch count 1 1 30000 0 {wait} sleep 100");
        let (child, _) = first_line(&mut program(&words));
        // The kernel ends meanwhile, with most of its lines behind the full pipe.
        thread::sleep(Duration::from_secs(3));
        // SAFETY: the process is our child, and has not been waited for.
        unsafe { libc::kill(child.id() as i32, signal) };
        thread::sleep(Duration::from_millis(300));
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
        assert!(
            output.stdout == expected.as_bytes(),
            "{signal}: {}",
            output.stdout.len()
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_signal_comes_once_whoever_it_is_sent_to() {
    if !is_ready() {
        return;
    }
    let job = "import signal, sys
count = []
signal.signal(signal.SIGTERM, lambda *_: count.append(1))
print(flush=True)
while sys.stdin.readline(): print(len(count), flush=True)";
    let mut command = wavelibc("exec -- python3 -c");
    let (mut child, _) = first_line(command.arg(job).process_group(0));
    let id = child.id() as i32;
    for receiver in [-id, id, -id, -id, id] {
        // SAFETY: the process is our child, has not been waited for, and leads its group.
        unsafe { libc::kill(receiver, libc::SIGTERM) };
        thread::sleep(Duration::from_millis(600));
    }
    child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"5\n");
}
