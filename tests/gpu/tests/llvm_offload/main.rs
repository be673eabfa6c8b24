//! The `llvm-rpc` transport. LLVM's own server prints, and no host code of wavelibc's runs.

mod programs;
mod scripted;

use std::fs;
use std::os::unix::process::ExitStatusExt;

use wavelibc_c_calls::{generate, glibc, selection};
use wavelibc_gpu_tests::assert_same_lines;
use wavelibc_host::{BackendKind, CodeObject, Gpu, Options};

use programs::programs;

fn letters() -> String {
    ('a'..='z').cycle().take(299).collect()
}

#[test]
fn divergent_lanes_print_long_strings_to_both_streams() {
    let letters = letters();
    let line = |id: usize| match (id % 4, id % 3, &letters[id % 300..]) {
        (3, _, tail) => format!("{id} macro {tail}"),
        (_, 0, _) => format!("{id} none"),
        (_, 1, tail) => format!("{id} one {tail}"),
        (_, _, tail) => format!("{id} two {tail:.5} end"),
    };
    let to_stderr = |id: &usize| id % 4 != 3 && id.is_multiple_of(5);
    for program in programs() {
        let run = program.launch(4, 96, &["divergent"]);
        let counts = (0..384).map(|id| {
            if id % 4 == 3 {
                0
            } else {
                line(id).len() as i32 + 1
            }
        });
        assert_eq!(run.results()[0][..384], counts.collect::<Vec<_>>());
        assert_same_lines(run.stdout(), (0..384).filter(|id| !to_stderr(id)).map(line));
        assert_same_lines(&run.stderr(), (0..384).filter(to_stderr).map(line));
    }
}

#[test]
fn the_heap_works_and_each_call_that_cannot_says_so_once() {
    for program in programs() {
        let run = program.launch(1, 100, &["without_our_host"]);
        assert_eq!(run.results()[0][..400], [31425, -1, 1, -1].repeat(100));
        let reports = [
            "LLVM's server cannot serve a clock",
            "LLVM's server cannot serve getc",
            "the heap has no room for 1073741824 bytes: under LLVM's server it has 16 MiB",
        ];
        assert_same_lines(
            &run.stderr(),
            reports.map(|report| format!("wavelibc: {report}")),
        );
    }
}

/// The mock GPUs get 128 ports.
#[test]
fn more_waves_than_ports() {
    let lines = || (0..600).map(|wave| format!("wave {wave}"));
    for program in programs() {
        let run = program.launch(600, 2, &["one_line_per_wave"]);
        assert_eq!(
            run.results()[0][..600],
            lines()
                .map(|line| line.len() as i32 + 1)
                .collect::<Vec<_>>()
        );
        assert_same_lines(run.stdout(), lines());
    }
}

#[test]
fn generated_calls_equal_glibc() {
    let kernels =
        [("macro", true), ("function", false)]
            .into_iter()
            .flat_map(|(kind, is_macro)| {
                (0..selection::kernels())
                    .map(move |index| (format!("generated_{kind}_{index}"), index, is_macro))
            });
    let names: Vec<_> = kernels.clone().map(|(name, ..)| name).collect();
    for program in programs() {
        let run = program.launch(1, 1, &names);
        let mut printed = &run.output.stdout[..];
        let mut differences = Vec::new();
        for ((name, index, is_macro), counts) in kernels.clone().zip(run.results()) {
            for (call, count) in selection::calls(index, is_macro).zip(counts) {
                let expected = glibc::expected(&call);
                let end = printed
                    .windows(selection::END.len())
                    .position(|text| text == selection::END);
                let actual = expected
                    .as_ref()
                    .and_then(|_| printed.split_off(..end? + selection::END.len()));
                let expected_count = expected.as_ref().map_or(-1, |text| text.len() as i32);
                if actual != expected.as_deref() || !(is_macro || count == expected_count) {
                    let texts = [
                        &call.spell().0,
                        actual.unwrap_or_default(),
                        &expected.unwrap_or_default(),
                    ];
                    let [format, actual, expected] =
                        texts.map(|text| text.escape_ascii().to_string());
                    differences.push(format!(
                        "{name}: {format}\n  {count}: {actual}\n  {expected_count}: {expected}"
                    ));
                }
            }
        }
        assert!(
            differences.is_empty() && printed.is_empty(),
            "{}",
            differences.join("\n")
        );
    }
}

#[test]
fn what_the_server_cannot_do_is_translated_or_refused() {
    for program in programs() {
        let run = program.launch(1, 1, &["translated"]);
        assert_eq!(run.results()[0][..5], [4, -1, -1, -1, -1]);
        assert_eq!(run.stdout(), "(null)|a\0%d  | é|a|-159|é|\0%\nabc\n");
        let stderr = run.stderr();
        assert!(
            ["\"%2$d\n\"", "\"%2000000000d\n\"", "cannot serve snprintf"]
                .iter()
                .all(|text| stderr.contains(text)),
            "{stderr}"
        );
    }
}

#[test]
fn stdio_reaches_streams_and_files() {
    for program in programs() {
        let run = program.launch(1, 1, &["stdio"]);
        assert_eq!(
            run.results()[0][..16],
            [5, 0x41, 1, 3, 23, 0, 0, 0, -1, 1, 0, 1, -1, 0, 0, 0]
        );
        assert_eq!(
            (run.stdout(), &run.stderr()[..]),
            ("puts\nA", "to stderr\n")
        );
        assert_eq!(
            fs::read_to_string(run.folder.path().join("out.txt")).unwrap(),
            format!("macro,42,{}", letters())
        );
    }
}

#[test]
fn safe_functions_refuse_a_closed_or_made_up_stream() {
    for program in programs() {
        let run = program.launch(1, 1, &["bad_streams"]);
        assert_eq!(run.results()[0][..8], [0, -1, -1, -1, -1, -1, -1, -1]);
    }
}

#[test]
fn a_file_that_many_threads_close_is_closed_once_with_all_that_was_written() {
    for program in programs() {
        let run = program.launch(1, 256, &["racing_closes"]);
        let results = run.results().remove(0);
        let threads = &results.as_chunks::<2>().0[..256];
        let written: i32 = threads.iter().map(|[written, _]| written).sum();
        assert_eq!(threads.iter().filter(|[_, closed]| *closed == 0).count(), 1);
        assert!(written > 0);
        assert_eq!(
            fs::read(run.folder.path().join("race.txt")).unwrap(),
            vec![b'A'; written as usize]
        );
    }
}

#[test]
fn a_c_kernel_prints() {
    let lines = [
        "0 even 0.5,0.0,0.0 -1,0 1099511627776",
        "1 odd 0.5,1.0,0.0 -1,1 1099511627776",
    ];
    for program in programs() {
        let run = program.launch(1, 2, &["from_c"]);
        assert_eq!(
            run.results()[0][..2],
            lines.map(|line| line.len() as i32 + 1)
        );
        assert_same_lines(run.stdout(), lines.map(String::from));
    }
}

#[test]
fn exit_ends_the_process_after_the_output() {
    for program in programs() {
        let run = program.launch(1, 2, &["exits"]);
        assert_eq!(
            (run.output.status.code(), run.stdout()),
            (Some(7), "before\nbefore\n"),
            "{}",
            run.stderr()
        );
    }
}

#[test]
fn a_panic_or_a_failed_assertion_is_reported_once_and_aborts() {
    let cases = [
        (
            "panics",
            "before\n".repeat(3),
            "wavelibc: block 0,0,0 thread 1,0,0 panicked at formats/src/offload.rs:",
        ),
        (
            "rust_assertion",
            String::new(),
            ": assertion `left == right` failed: in row\n  left: 0\n right: 5\n",
        ),
        (
            "asserts",
            String::new(),
            " in asserts: assertion `*results % 2 == 1` failed\n",
        ),
    ];
    for program in programs() {
        for (kernel, stdout, report) in &cases {
            let run = program.launch(1, 3, &[kernel]);
            let stderr = run.stderr();
            assert!(
                stderr.contains(report) && stderr.matches("wavelibc:").count() == 1,
                "{stderr}"
            );
            assert_eq!(
                (run.output.status.signal(), run.stdout()),
                (Some(libc::SIGABRT), &stdout[..])
            );
        }
    }
}

#[test]
fn wavelibcs_host_says_what_to_run_such_an_object_with() {
    for program in programs() {
        let code = CodeObject::read(&program.path).unwrap();
        let gpu = Gpu::builder()
            .backend(BackendKind::Emulator)
            .target(code.target())
            .open()
            .unwrap();
        let refusal = gpu.load(&code, Options::new()).map(drop).unwrap_err();
        assert!(
            refusal.to_string().contains("LLVM's offload runtime"),
            "{refusal}"
        );
        assert_eq!(refusal.exit_status(), 2);
    }
}

#[test]
fn rust_formats_equal_std() {
    #[derive(Debug)]
    #[allow(dead_code, reason = "only `Debug` reads them")]
    struct Row {
        index: u32,
        cells: Option<std::cell::RefCell<u8>>,
    }

    let first = |index: u32| {
        let cells = index.is_multiple_of(2).then(|| 7.into());
        format!(
            "{index:>3} 100% {:02x?} {:.2}",
            Row { index, cells },
            index as f32 / 3.0
        )
    };
    let lines = || (0..600).map(|line| format!("{} line {}", line / 300, line % 300));
    for program in programs() {
        let run = program.launch(1, 70, &["rust_formats"]);
        run.results();
        assert_same_lines(run.stdout(), (0..70).map(first).chain(lines()));
        let shown = run.stderr();
        assert!(
            shown.starts_with("[formats/src/offload_rust.rs:"),
            "{shown}"
        );
        assert!(shown.ends_with("] index + 1 = 1\n"), "{shown}");
    }
}
