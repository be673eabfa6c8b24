//! Code objects that a release built still run. `released/wire-1/kernels.rs` is their source.
//!
//! The expected text is what glibc's `printf` and std's `println!` give for the same calls.

use std::io::Write;
use std::{fs, io, thread};

use wavelibc_gpu_tests::{
    Finished, Remains, assert_same_lines, doomed, drain_on_abort, gpu, run_on, target,
};
use wavelibc_host::{CodeObject, Launch, Options, PrintfKind};

macro_rules! stored {
    ($($gpu:literal),*) => {
        [$(($gpu, [
            include_bytes!(concat!("../../released/wire-1/", $gpu, ".elf")),
            include_bytes!(concat!("../../released/wire-1/", $gpu, "-extras.elf")),
        ])),*]
    };
}

/// For each processor, the default build and one with `buffered-printf` and `panic-message`.
const STORED: [(&str, [&[u8]; 2]); 5] =
    stored!("gfx1100", "gfx942", "gfx1201", "gfx90a", "gfx1030");

/// The two files for the GPU under test. A test that gets `None` is reported as skipped.
fn stored() -> Option<[CodeObject; 2]> {
    let processor = target().processor().to_string();
    let Some((_, files)) = STORED.iter().find(|(name, _)| *name == processor) else {
        let thread = thread::current();
        let test = thread.name().unwrap_or("a test");
        // Not `eprintln!`, which the test harness hides.
        let line = format!("SKIPPED {test}: no released code object is stored for {processor}\n");
        io::stderr().write_all(line.as_bytes()).unwrap();
        return None;
    };
    let codes = files.map(|bytes| CodeObject::parse(bytes).unwrap());
    assert!(codes.iter().all(|code| code.wire_version() == Some(1)));
    Some(codes)
}

fn with_three(kernel: &str) -> Launch<'static> {
    Launch::kernel(kernel).arg(3)
}

fn run(code: &CodeObject, options: Options, launch: Launch) -> Finished {
    run_on(&gpu(), code, options, launch)
}

#[track_caller]
fn assert_prints(kernel: &str, stdout: &str, stderr: &str) {
    for code in stored().iter().flatten() {
        let output = run(code, Options::new(), with_three(kernel)).output;
        assert_eq!((&*output.stdout(), &*output.stderr()), (stdout, stderr));
    }
}

fn assert_dies(build: usize, kernel: &str, check: impl Fn(&Remains)) {
    if let Some(codes) = stored() {
        doomed(
            1,
            |gpu, options| {
                // When HIP aborts the process, only the hook learns the status of an `exit`.
                if kernel == "leave" {
                    drain_on_abort()?;
                }
                gpu.load(&codes[build], options)?
                    .launch(&with_three(kernel))
            },
            check,
        );
    }
}

/// This much holds on every GPU, with or without files of its own.
#[test]
fn the_files_for_other_processors_are_refused() {
    let gpu = gpu();
    let processor = gpu.info().target.processor().to_string();
    for (name, files) in STORED.iter().filter(|(name, _)| *name != processor) {
        for bytes in files {
            let code = CodeObject::parse(*bytes).unwrap();
            let error = gpu.load(&code, Options::new()).unwrap_err().to_string();
            assert!(
                error.contains(name) && error.contains(&processor),
                "{error}"
            );
        }
    }
}

#[test]
fn macros() {
    let stdout = "   -3|96    |0.375|größe|é\n\
        18446744073709551612 3.000000e+100 3,-2\n  \
        +3 0b0011 \"a\\tb\" false 3.75e3\n\
        -170141183460469231731687303715884105725 (3, [1, 2])\n";
    assert_prints("macros", stdout, "to stderr 3\n");
}

#[test]
fn derive() {
    let stdout = "Ray { origin: [3.0, 0.5, -0.0], hit: None }\n\
        Ray { origin: [3.0, 0.5, -0.0], hit: Some(Plane) }\n\
        Ray { origin: [3.0, 0.5, -0.0], hit: Some(Sphere { radius: 0.75 }) }\n\
        Mesh(\n    3,\n    '\\n',\n)\n";
    assert_prints("derive", stdout, "");
}

#[test]
fn c_calls() {
    let stdout = "3 -9223372036854775808 2.50 text\nputs\ndfwrite\n";
    assert_prints("c_calls", stdout, "count 33\n");
}

#[test]
fn snprintf() {
    assert_prints("into_a_string", &format!("10 3-abc\n300 {:0300}\n", 3), "");
}

#[test]
fn a_file() {
    for code in stored().iter().flatten() {
        let folder = tempfile::tempdir().unwrap();
        let options = Options::new().allow_dir(folder.path());
        let finished = run(code, options, with_three("file"));
        assert_eq!(finished.output.stdout(), "0 0 0\n");
        assert_eq!(
            fs::read_to_string(folder.path().join("stored.txt")).unwrap(),
            "macro 3\nfunction 4\nfputs\n"
        );
    }
}

#[test]
fn many_threads_through_a_small_ring_and_into_a_buffer() {
    let Some([plain, extras]) = stored() else {
        return;
    };
    for (code, options) in [
        (plain, Options::new().buffer(4096)),
        (extras, Options::new().kind(PrintfKind::Buffered)),
    ] {
        let launch = Launch::kernel("many_threads").grid(3).block(100);
        let lines = (0..300).flat_map(|id| {
            ["macro", "function"].map(|call| format!("{call} {} {}", id / 100, id % 100))
        });
        assert_same_lines(&run(&code, options, launch).output.stdout(), lines);
    }
}

const PANIC: &str = "block 0,0,0 thread 0,0,0 panicked at src/lib.rs:";

#[test]
fn a_panic() {
    assert_dies(0, "out_of_bounds", |remains| {
        assert_eq!(remains.stdout, "before\n");
        assert!(
            remains.reports.starts_with(&format!("{PANIC}94:20")),
            "{remains:?}"
        );
        remains.assert_failed("panicked", 1);
    });
}

#[test]
fn a_panic_with_its_message() {
    assert_dies(1, "out_of_bounds", |remains| {
        let message = "index out of bounds: the len is 3 but the index is 3";
        assert_eq!(remains.reports, format!("{PANIC}94:20: {message}\n"));
    });
}

#[test]
fn an_assertion() {
    assert_dies(0, "assertion", |remains| {
        let message = "assertion `left == right` failed: in row 4\n  left: 3\n right: 4";
        assert_eq!(remains.reports, format!("{PANIC}99: {message}\n"));
        remains.assert_failed("panicked", 1);
    });
}

#[test]
fn exit() {
    assert_dies(0, "leave", |remains| {
        assert_eq!(remains.stdout, "leaving\n");
        remains.assert_failed("exit(3)", 3);
    });
}
