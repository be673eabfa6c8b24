//! The crate `test`, as far as rustc's expansion of `#[test]` names it.
//!
//! With no argument a test program lists its tests, and with one it runs the test of that number.
//! `host/cli/src/test/case.rs` reads the list.

use std::process::{ExitCode, Termination};

pub use std::hint::black_box;

pub use self::TestFn::StaticTestFn;
pub use self::TestName::StaticTestName;

pub enum TestName {
    StaticTestName(&'static str),
}

pub enum TestFn {
    StaticTestFn(fn() -> Result<(), String>),
}

pub enum ShouldPanic {
    No,
    Yes,
    YesWithMessage(&'static str),
}

pub enum TestType {
    UnitTest,
    IntegrationTest,
    Unknown,
}

pub struct TestDesc {
    pub name: TestName,
    pub ignore: bool,
    pub ignore_message: Option<&'static str>,
    pub source_file: &'static str,
    pub start_line: usize,
    pub start_col: usize,
    pub end_line: usize,
    pub end_col: usize,
    pub should_panic: ShouldPanic,
    pub compile_fail: bool,
    pub no_run: bool,
    pub test_type: TestType,
}

pub struct TestDescAndFn {
    pub desc: TestDesc,
    pub testfn: TestFn,
}

pub fn assert_test_result(result: impl Termination) -> Result<(), String> {
    match result.report() == ExitCode::SUCCESS {
        true => Ok(()),
        false => Err(String::new()),
    }
}

pub fn test_main_static_abort(tests: &[&TestDescAndFn]) {
    let Some(number) = std::env::args()
        .nth(1)
        .and_then(|word| word.parse::<usize>().ok())
    else {
        print!("wavelibc-tests\0");
        return tests.iter().for_each(|test| list(&test.desc));
    };
    let StaticTestFn(test) = tests[number].testfn;
    assert!(test().is_ok(), "the test returned a failure");
}

/// Four fields, each ended by a NUL. One that may be absent starts with `+` if it is not.
fn list(test: &TestDesc) {
    let StaticTestName(name) = test.name;
    let ignore = test.ignore.then(|| test.ignore_message.unwrap_or_default());
    let should_panic = match test.should_panic {
        ShouldPanic::No => None,
        ShouldPanic::Yes => Some(""),
        ShouldPanic::YesWithMessage(text) => Some(text),
    };
    print!("{name}\0{}:{}\0", test.source_file, test.start_line);
    for field in [ignore, should_panic] {
        print!(
            "{}{}\0",
            field.map_or("", |_| "+"),
            field.unwrap_or_default()
        );
    }
}
