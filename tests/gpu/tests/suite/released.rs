//! Code objects that a release built still run. `released/wire-2/kernels.rs` is their source.
//!
//! The expected text is what glibc's `printf` and std's `println!` give for the same calls.

use std::io::Write;
use std::{fs, io, thread};

use wavelibc_gpu_tests::{
    Finished, Remains, assert_same_lines, backend, doomed, drain_on_abort, gpu, run_on,
};
use wavelibc_host::{BackendKind, CodeObject, EmulatorSettings, Gpu, Launch, Options, PrintfKind};

const GFX1100: &[u8] = include_bytes!("../../released/wire-2/gfx1100.elf");
const GFX942: &[u8] = include_bytes!("../../released/wire-2/gfx942.elf");
/// With `buffered-printf` and `panic-message`.
const EXTRAS: &[u8] = include_bytes!("../../released/wire-2/gfx1100-extras.elf");
const STORED: [&[u8]; 3] = [GFX1100, GFX942, EXTRAS];

/// A stored file, and what runs it: the GPU under test if it can, or else the emulator. A machine
/// that has only a GPU's driver may have neither, and the test is then reported as skipped.
fn stored(bytes: &[u8]) -> Option<(CodeObject, Gpu)> {
    let (code, gpu) = (CodeObject::parse(bytes).unwrap(), gpu());
    assert_eq!(code.wire_version(), Some(2));
    if code.target().runs_on(&gpu.info().target) {
        return Some((code, gpu));
    }
    let mut settings = EmulatorSettings::default();
    settings.weak_memory = true;
    let emulator = Gpu::builder().backend(BackendKind::Emulator);
    match emulator.emulator(settings).target(code.target()).open() {
        Ok(gpu) => Some((code, gpu)),
        Err(error) => {
            assert_ne!(backend(), BackendKind::Emulator, "{error}");
            let thread = thread::current();
            let test = thread.name().unwrap_or("a test");
            // Not `eprintln!`, which the test harness hides.
            let line = format!("SKIPPED {test} for {}: {error}\n", code.target());
            io::stderr().write_all(line.as_bytes()).unwrap();
            None
        }
    }
}

fn with_three(kernel: &str) -> Launch<'static> {
    Launch::kernel(kernel).arg(3)
}

fn run(bytes: &[u8], options: Options, launch: Launch) -> Option<Finished> {
    stored(bytes).map(|(code, gpu)| run_on(&gpu, &code, options, launch))
}

#[track_caller]
fn assert_prints(kernel: &str, stdout: &str, stderr: &str) {
    for bytes in STORED {
        if let Some(Finished { output, .. }) = run(bytes, Options::new(), with_three(kernel)) {
            assert_eq!((&*output.stdout(), &*output.stderr()), (stdout, stderr));
        }
    }
}

/// The plain build for the GPU under test, if there is one.
fn plain() -> &'static [u8] {
    match &*gpu().info().target.processor().to_string() {
        "gfx942" => GFX942,
        _ => GFX1100,
    }
}

fn assert_dies(bytes: &[u8], kernel: &str, check: impl Fn(&Remains)) {
    if let Some((code, gpu)) = stored(bytes) {
        doomed(
            1,
            |_, options| {
                // When HIP aborts the process, only the hook learns the status of an `exit`.
                if kernel == "leave" {
                    drain_on_abort()?;
                }
                gpu.load(&code, options)?.launch(&with_three(kernel))
            },
            check,
        );
    }
}

#[test]
fn the_files_for_other_processors_are_refused() {
    let gpu = gpu();
    let processor = gpu.info().target.processor().to_string();
    for code in STORED.map(|bytes| CodeObject::parse(bytes).unwrap()) {
        let name = code.target().processor().to_string();
        if name != processor {
            let error = gpu.load(&code, Options::new()).unwrap_err().to_string();
            assert!(
                error.contains(&name) && error.contains(&processor),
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
fn the_heap_scanning_errno_and_text_from_the_device() {
    assert_prints("library", "2 42 2.5\ntrue 9\n3s\n", "");
}

#[test]
fn a_file() {
    for bytes in STORED {
        let folder = tempfile::tempdir().unwrap();
        let options = Options::new()
            .allow_dir(folder.path())
            .working_dir(folder.path());
        let Some(finished) = run(bytes, options, with_three("file")) else {
            continue;
        };
        assert_eq!(finished.output.stdout(), "0 0 0\n");
        assert_eq!(
            fs::read_to_string(folder.path().join("stored.txt")).unwrap(),
            "macro 3\nfunction 4\nfputs\n"
        );
    }
}

#[test]
fn many_threads_through_a_small_ring_and_into_a_buffer() {
    for (bytes, options) in [
        (plain(), Options::new().buffer(4096)),
        (EXTRAS, Options::new().kind(PrintfKind::Buffered)),
    ] {
        let launch = Launch::kernel("many_threads").grid(3).block(100);
        let lines = (0..300).flat_map(|id| {
            ["macro", "function"].map(|call| format!("{call} {} {}", id / 100, id % 100))
        });
        if let Some(finished) = run(bytes, options, launch) {
            assert_same_lines(&finished.output.stdout(), lines);
        }
    }
}

const PANIC: &str = "block 0,0,0 thread 0,0,0 panicked at src/lib.rs:";

#[test]
fn a_panic() {
    assert_dies(plain(), "out_of_bounds", |remains| {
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
    assert_dies(EXTRAS, "out_of_bounds", |remains| {
        let message = "index out of bounds: the len is 3 but the index is 3";
        assert_eq!(remains.reports, format!("{PANIC}94:20: {message}\n"));
    });
}

#[test]
fn an_assertion() {
    assert_dies(plain(), "assertion", |remains| {
        let message = "assertion `left == right` failed: in row 4\n  left: 3\n right: 4";
        assert_eq!(remains.reports, format!("{PANIC}99: {message}\n"));
        remains.assert_failed("panicked", 1);
    });
}

#[test]
fn exit() {
    assert_dies(plain(), "leave", |remains| {
        assert_eq!(remains.stdout, "leaving\n");
        remains.assert_failed("exit(3)", 3);
    });
}
