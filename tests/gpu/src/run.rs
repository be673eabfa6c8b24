//! Launching a kernel and collecting what it printed.

use std::time::Duration;

use wavelibc_host::output::Capture;
use wavelibc_host::{CodeObject, Error, Gpu, Launch, Module, Options, Outcome, Report};

/// A hang fails its test instead of the whole run.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(240);

/// A kernel that ended well.
#[derive(Debug)]
pub struct Finished {
    /// What it printed, and wavelibc's reports.
    pub output: Capture,
    /// The server's counts.
    pub report: Report,
    /// The rest of what the launch gave.
    pub outcome: Outcome,
}

/// Loads `code` with its output captured.
pub fn load(gpu: &Gpu, code: &CodeObject, options: Options) -> (Module, Capture) {
    let output = Capture::new();
    (
        gpu.load(code, options.sink(output.clone())).unwrap(),
        output,
    )
}

/// Runs one of the suite's kernels that takes no buffer.
#[track_caller]
pub fn run(options: Options, launch: Launch) -> Finished {
    run_on(
        &crate::gpu(),
        &crate::build(crate::Variant::DEFAULT),
        options,
        launch,
    )
}

/// Runs a kernel that must end well.
#[track_caller]
pub fn run_on(gpu: &Gpu, code: &CodeObject, options: Options, launch: Launch) -> Finished {
    let (mut module, output) = load(gpu, code, options);
    match module.launch(&launch.timeout(TIMEOUT)) {
        Ok(outcome) => Finished {
            output,
            report: outcome.report.clone(),
            outcome,
        },
        Err(error) => fail(&error, &output),
    }
}

#[track_caller]
fn fail(error: &Error, output: &Capture) -> ! {
    panic!("{error}\nreports: {:#?}", output.reports())
}

/// Asserts that `text` has exactly the `expected` lines, in any order.
#[track_caller]
pub fn assert_same_lines(text: &str, expected: impl IntoIterator<Item = String>) {
    assert!(
        text.is_empty() || text.ends_with('\n'),
        "the last line is not whole"
    );
    let mut actual: Vec<_> = text.lines().collect();
    let mut expected: Vec<_> = expected.into_iter().collect();
    actual.sort_unstable();
    expected.sort_unstable();
    if let Some((actual, expected)) = actual
        .iter()
        .zip(&expected)
        .find(|(actual, expected)| actual != expected)
    {
        panic!("got {actual:.200} where {expected:.200} was expected");
    }
    assert_eq!(actual.len(), expected.len(), "the number of lines");
}
