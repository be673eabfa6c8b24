//! Files, and the folders that bound them.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use wavelibc_gpu_tests::{Finished, Variant, assert_same_lines, build, gpu, run, run_on};
use wavelibc_host::output::{Call, Capture, Sink};
use wavelibc_host::{Failure, Launch, Options};

fn working_in(folder: &Path) -> Options {
    Options::new().allow_dir(folder).working_dir(folder)
}

fn open_and_write(options: Options, path: impl AsRef<Path>, mode: &str) -> Finished {
    let gpu = gpu();
    let [path, mode] = [path.as_ref().to_str().unwrap(), mode]
        .map(|text| gpu.buffer_from(format!("{text}\0").as_bytes()).unwrap());
    run_on(
        &gpu,
        &build(Variant::DEFAULT),
        options,
        Launch::kernel("open_and_write").arg(&path).arg(&mode),
    )
}

#[track_caller]
fn assert_refused(finished: Finished) {
    assert_eq!(finished.output.stdout(), "null\n");
    assert!(
        matches!(&finished.output.reports()[..], [only] if only.starts_with("fopen cannot open"))
    );
}

#[test]
fn a_thousand_threads_write_whole_rows() {
    let folder = tempfile::tempdir().unwrap();
    let finished = run(
        working_in(folder.path()).buffer(4096),
        Launch::kernel("csv").block(1000),
    );
    assert_eq!(finished.output.stdout(), "0\n");
    let table = fs::read_to_string(folder.path().join("table.csv")).unwrap();
    let rows = table.strip_prefix("id,half,name\n").unwrap();
    assert_same_lines(
        rows,
        (0..1000).map(|id| format!("{id},{:.1},row", f64::from(id) / 2.0)),
    );
}

#[test]
fn modes_truncate_append_and_insist_on_a_new_file() {
    let folder = tempfile::tempdir().unwrap();
    let (allowed, file) = (|| working_in(folder.path()), folder.path().join("log"));
    for (mode, lines) in [("wx", 1), ("a", 2), ("ab", 3), ("w", 1)] {
        open_and_write(allowed(), "log", mode);
        assert_eq!(
            fs::read_to_string(&file).unwrap(),
            "line\n".repeat(lines),
            "{mode}"
        );
    }
    for mode in ["wx", "r", "w+", ""] {
        assert_refused(open_and_write(allowed(), "log", mode));
    }
    open_and_write(allowed(), &file, "a");
    assert_eq!(fs::read_to_string(&file).unwrap(), "line\nline\n");
}

#[test]
fn nothing_outside_the_allowed_folder_is_reachable() {
    let outer = tempfile::tempdir().unwrap();
    let (inner, outside) = (outer.path().join("inner"), outer.path().join("x"));
    fs::create_dir(&inner).unwrap();
    symlink(&outside, inner.join("absolute-link")).unwrap();
    symlink("..", inner.join("up")).unwrap();
    for path in [
        "../x".into(),
        outside.clone(),
        inner.join("../x"),
        "absolute-link".into(),
        "up/x".into(),
    ] {
        assert_refused(open_and_write(working_in(&inner), path, "w"));
    }
    assert_refused(open_and_write(Options::new(), &outside, "w"));
    assert_refused(open_and_write(Options::new(), "x", "w"));
    assert!(!outside.exists());
}

#[test]
fn a_closed_or_made_up_stream_gives_error_values() {
    let folder = tempfile::tempdir().unwrap();
    let finished = run(working_in(folder.path()), Launch::kernel("bad_streams"));
    assert_eq!(finished.output.stdout(), "-1 -1 -1 -1 1\n".repeat(4));
    assert_eq!(
        finished.output.reports(),
        ["a call named a stream that is closed, null or made up"]
    );
    assert_eq!(
        ["closed", "next"].map(|name| fs::read(folder.path().join(name)).unwrap()),
        [b""; 2]
    );
}

struct FailsOnce(Option<io::Error>, Capture);

impl Sink for FailsOnce {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        self.0.take().map_or_else(|| self.1.write(call), Err)
    }
}

#[test]
fn ferror_holds_until_clearerr() {
    let output = Capture::new();
    let options = Options::new().sink(FailsOnce(Some(io::Error::other("busy")), output.clone()));
    let result = gpu()
        .load(&build(Variant::DEFAULT), options)
        .unwrap()
        .launch(&Launch::kernel("error_indicator"));
    assert_eq!(
        result.unwrap_err().failure(),
        Some(&Failure::Output("busy".into()))
    );
    assert_eq!(output.stdout(), "-1 1 0\n");
}
