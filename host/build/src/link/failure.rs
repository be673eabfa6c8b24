//! Makes one line of whatever `rust-lld` writes when it fails.

use std::process::ExitStatus;

/// Has LLVM's code generator write a line for each pass that it starts on a function.
pub const TRACE: &str = "-debug-pass=Executions";

const LONGEST_CAUSE: usize = 200;

/// `log` is the standard error of the failed run, and `trace` that of another with [`TRACE`].
pub fn explain(log: &str, trace: &str, status: ExitStatus) -> String {
    let error = (log
        .lines()
        .find(|line| line.contains("error:") || line.contains("ERROR:")))
    .or(log.lines().next().filter(|_| status.code().is_some()));
    let cause = match error {
        Some(line) => ["rust-lld: ", "error: ", "LLVM ERROR: ", "<unknown>:0:0: "]
            .iter()
            .fold(line, |rest, prefix| {
                rest.strip_prefix(prefix).unwrap_or(rest)
            }),
        None => &format!("it ended with {status}"),
    };
    // The addresses of LLVM's own objects mean nothing to anyone.
    let words = cause.split(' ').filter(|word| !word.starts_with("0x"));
    let cause = words.collect::<Vec<_>>().join(" ");
    let cause = &cause[..cause.floor_char_boundary(LONGEST_CAUSE)];
    // They also differ from run to run.
    let start = error.map(|line| line.split("0x").next().unwrap_or(line));
    let before = start.and_then(|start| trace.split_once(start));
    match current_function(before.map_or(trace, |(before, _)| before)) {
        Some(name) => {
            let name = rustc_demangle::demangle(name);
            format!("error: LLVM cannot compile `{name:#}`: {cause}")
        }
        None => format!("error: rust-lld: {cause}"),
    }
}

/// The function that LLVM was working on at the end of `trace`.
fn current_function(trace: &str) -> Option<&str> {
    // The optimiser has no trace, but names the function if it crashes.
    let crashed_in = || {
        let (_, rest) = trace.rsplit_once("\" on function \"")?;
        Some(rest.split_once('"')?.0)
    };
    let Some((_, rest)) = trace.rsplit_once("Executing Pass '") else {
        return crashed_in();
    };
    let (_, name) = rest.lines().next()?.split_once("' on Function '")?;
    name.strip_suffix("'...")
}
