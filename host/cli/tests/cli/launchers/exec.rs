//! `wavelibc exec`, and the tool that it puts into a program.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use super::*;

const NOTHING: &str = "loaded no code object that is linked with wavelibc";

static ROCR: LazyLock<PathBuf> =
    LazyLock::new(|| compile("cc", &source("rocr.c"), "-lhsa-runtime64"));

#[test]
fn three_launchers_print_and_report_a_panic() {
    if !is_ready() {
        return;
    }
    let place = format!(
        "src/lib.rs:{}",
        line_of("kernels/rocm/src/lib.rs", "panic!()")
    );
    for gpu in ["gfx1100", "gfx942"] {
        let (mut python, mut rocr) = (exec_on(gpu, ""), exec_on(gpu, ""));
        python
            .arg("python3")
            .arg(source("ctypes_hip.py"))
            .arg(code_for(gpu));
        rocr.arg(&*ROCR).arg(code_for(gpu));
        let words = format!(
            "load @{gpu} launch lines 1 2 7 1 sync say between launch print_then_panic 1 2 8 0 sync"
        );
        let c = script(exec_on(gpu, ""), &words);
        for (mut launcher, aborts) in [(python, hip_aborts()), (rocr, true), (c, hip_aborts())] {
            let output = launcher.output().unwrap();
            let (status, finished) = (output.status, Finished::from(output));
            let expected = "first 7 0 0\nfirst 7 1 0\nbetween\nfirst 8 0 0\nfirst 8 1 0\n";
            assert_eq!(
                without_hips_text(&finished.stdout),
                expected,
                "{launcher:?}\n{}",
                finished.stderr
            );
            assert_holds(&finished.stderr, &["panicked at", &place]);
            assert_eq!(
                status.signal(),
                aborts.then_some(::libc::SIGABRT),
                "{finished:?}"
            );
        }
    }
}

#[test]
fn a_program_may_shut_rocr_down_with_its_code_loaded() {
    if is_ready() {
        let finished = exec_on("gfx1100", "")
            .arg(&*ROCR)
            .args([&code_for("gfx1100"), "end"])
            .ends_with(0);
        assert_eq!(
            finished.stdout + &finished.stderr,
            "first 7 0 0\nfirst 7 1 0\nbetween\n"
        );
    }
}

#[test]
fn lines_come_before_every_kind_of_wait_returns() {
    if !is_ready() {
        return;
    }
    for wait in ["sync", "stream", "event", "poll"] {
        let words =
            format!("load @gfx1100 repeat 50 say before launch lines 1 1 7 1 {wait} say after end");
        let printed = script(exec_on("gfx1100", ""), &words).prints();
        assert_eq!(printed, "before\nfirst 7 0 0\nafter\n".repeat(50), "{wait}");
    }
}

#[test]
fn the_views_and_the_servers_flags_apply() {
    if !is_ready() {
        return;
    }
    let printed = |flags| {
        script(
            exec_on("gfx1100", flags),
            "load @gfx1100 repeat 2 launch lines 1 2 7 2 sync say end. end",
        )
        .prints()
    };
    assert_eq!(
        printed("--only-thread 1"),
        "first 7 1 0\nfirst 7 1 1\nend.\n".repeat(2)
    );
    let sorted = "first 7 0 0\nfirst 7 0 1\nfirst 7 1 0\nfirst 7 1 1\nend.\n".repeat(2);
    assert_eq!(printed("--sort"), sorted);
    assert_eq!(printed("--sort --printf-kind buffered"), sorted);

    let flood = "load @gfx1100 launch lines 1 32 7 100 sync";
    let finished = script(
        exec_on("gfx1100", "--printf-kind buffered --buffer 4K"),
        flood,
    )
    .ends_with(0);
    let dropped = 3200 - finished.stdout.lines().count();
    assert_holds(&finished.stderr, &[&format!("{dropped} "), "dropped"]);
    wavelibc("exec --buffer 1 -- true").is_refused(&["at least 4096"]);
    wavelibc("exec -- no-such-program").is_refused(&["no-such-program"]);
}

/// Each thread's lines must be whole and in order.
#[track_caller]
fn assert_lines(text: &str, tag: u32, threads: usize, count: u32) {
    let (mut next, prefix) = (vec![0; threads], format!("first {tag} "));
    for rest in text.lines().filter_map(|line| line.strip_prefix(&prefix)) {
        let (thread, line) = rest.split_once(' ').unwrap();
        let expected = &mut next[thread.parse::<usize>().unwrap()];
        assert_eq!(line.parse(), Ok(*expected));
        *expected += 1;
    }
    assert_eq!(next, vec![count; threads]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn two_gpus_print_a_million_lines_through_4_kib() {
    if !is_ready() {
        return;
    }
    let words = "load @gfx1100 gpu 1 load @gfx942 launch lines 4 250 2 500 gpu 0 launch lines 4 250 1 500 sync gpu 1 sync";
    let finished = script(exec_on("gfx1100,gfx942", "--buffer 4K"), words).ends_with(0);
    assert_eq!(
        (finished.stdout.lines().count(), &*finished.stderr),
        (1_000_000, "")
    );
    assert_lines(&finished.stdout, 1, 1000, 500);
    assert_lines(&finished.stdout, 2, 1000, 500);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_thousand_loads_lose_no_line_and_leak_no_thread() {
    if !is_ready() {
        return;
    }
    let cycle = "load @gfx1100 launch lines 1 1 7 1 sync unload";
    // One thread waits for an abort, one takes the lock of standard output, and one serves each code object that is loaded.
    let words =
        format!("repeat 1000 {cycle} end threads wavelibc 2 load @gfx1100 threads wavelibc 3");
    let printed = script(exec_on("gfx1100", "--buffer 4K"), &words).prints();
    assert_eq!(
        printed,
        "first 7 0 0\n".repeat(1000) + "threads 2\nthreads 3\n"
    );
}

#[test]
fn forks_children_and_other_tools_do_no_harm() {
    if !is_ready() {
        return;
    }
    let launch = "launch lines 1 1 7 1 sync";
    let words = format!("load @gfx1100 {launch} fork exit {launch} fork abort {launch}");
    let finished = script(exec_on("gfx1100", ""), &words).ends_with(0);
    assert_eq!(
        finished.stdout + &finished.stderr,
        "first 7 0 0\n".repeat(3)
    );

    let mut shell = exec_on("gfx1100", "");
    shell.args(["sh", "-c", r#""$1" gpu 0 && "$@" && "$@""#, "sh"]);
    shell.env(
        "HSA_TOOLS_LIB",
        compile("cc", &source("other_tool.c"), "-shared -fPIC"),
    );
    let finished = script(shell, &format!("load @gfx1100 {launch}")).ends_with(0);
    assert_eq!(finished.stdout, "first 7 0 0\n".repeat(2));
    assert_eq!(finished.stderr, "the other tool is loaded\n".repeat(3));
}

#[test]
fn an_earlier_wire_version_is_not_served() {
    if is_ready() {
        let finished = script(
            exec_on("gfx1100", ""),
            "load old.elf launch lines 1 1 7 1 sync",
        )
        .current_dir(old_code().path())
        .ends_with(0);
        assert_eq!(finished.stdout, "");
        assert_holds(&finished.stderr, &OLD_CODE_REFUSED);
    }
}

#[test]
fn foreign_code_is_left_alone_and_that_is_said_once() {
    if !is_ready() {
        return;
    }
    let dir = folder(&[("k.cl", b"kernel void nothing(int a, int b) {}")]);
    let mut clang = Command::new("clang++-22");
    clang.args("-x cl --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -mcode-object-version=5 -O2 k.cl -o k.elf".split(' '));
    clang.current_dir(&dir).prints();
    let (mut twice, mut by_hand) = (exec_on("gfx1100", ""), on("gfx1100"));
    twice.args(["sh", "-c", r#""$@" && "$@""#, "sh"]);
    by_hand.env("HSA_TOOLS_LIB", flags("--tool"));
    for launcher in [twice, by_hand] {
        let finished = script(launcher, "load k.elf launch nothing 1 1 0 0 sync unload")
            .current_dir(&dir)
            .ends_with(0);
        assert_eq!(finished.stderr.lines().count(), 1, "{finished:?}");
        assert_holds(&finished.stderr, &[NOTHING]);
    }
}

#[test]
fn the_variables_can_be_set_by_hand() {
    if !is_ready() {
        return;
    }
    // ROCr splits its list at spaces.
    let dir = folder(&[]);
    let library = PathBuf::from(flags("--library"));
    let cache = library.ancestors().nth(3).unwrap();
    std::os::unix::fs::symlink(cache, dir.path().join("link")).unwrap();
    let mut ask = wavelibc("flags --tool");
    ask.env("WAVELIBC_TARGET_DIR", dir.path().join("link"));
    let Finished {
        stdout: tool,
        stderr,
        ..
    } = ask.ends_with(0);
    assert_holds(
        &stderr,
        &["HSA_TOOLS_ROCPROFILER_V1_TOOLS=1", "nothing is served"],
    );
    assert_eq!(
        ask.env("HSA_TOOLS_ROCPROFILER_V1_TOOLS", "1")
            .ends_with(0)
            .stderr,
        ""
    );
    let by_hand = |flags| {
        let mut command = script(on("gfx1100"), "load @gfx1100 launch lines 1 2 7 1 sync");
        command
            .env("HSA_TOOLS_LIB", tool.trim_end())
            .env("WAVELIBC_FLAGS", flags)
            .ends_with(0)
    };
    assert_eq!(by_hand("--only-thread '1'").stdout, "first 7 1 0\n");
    assert_holds(&by_hand("--srot").stderr, &["WAVELIBC_FLAGS", "--srot"]);
}

#[test]
fn a_rust_launchers_own_server_comes_before_the_tool() {
    if !is_ready() {
        return;
    }
    for backend in ["hsa", "hip"] {
        let mut command = exec_on("gfx1100", "--prefix");
        command.args([
            env!("CARGO_BIN_EXE_wavelibc"),
            "run",
            &code_for("gfx1100"),
            "--backend",
            backend,
        ]);
        let finished = command
            .args("--kernel lines --arg u32:7 --arg u32:1".split(' '))
            .ends_with(0);
        assert_eq!(finished.stdout + &finished.stderr, "first 7 0 0\n");
    }
}

#[test]
fn the_status_signals_and_input_are_the_programs() {
    let shell = |text| {
        let mut command = wavelibc("exec -- sh -c");
        command.arg(text);
        command
    };
    let dir = folder(&[("input", b"typed\n")]);
    let input = dir.path().join("input");
    let finished = shell("cat; exit 42")
        .stdin(File::open(&input).unwrap())
        .ends_with(42);
    assert_eq!(finished.stdout, fs::read_to_string(input).unwrap());
    assert_holds(&finished.stderr, &[NOTHING]);
    assert_eq!(
        shell("kill -USR1 $$").output().unwrap().status.signal(),
        Some(::libc::SIGUSR1)
    );

    let mut trapping = shell("trap 'exit 7' TERM; echo ready; while :; do sleep 0.05; done");
    let mut child = trapping
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    // SAFETY: the child has not been waited for, so its id is its own.
    unsafe { ::libc::kill(child.id() as i32, ::libc::SIGTERM) };
    assert_eq!(child.wait().unwrap().code(), Some(7));
}
