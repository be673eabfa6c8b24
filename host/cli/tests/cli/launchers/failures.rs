//! Kernels that end badly, or need more than HIP gives, in a program under `exec`.

use super::*;

fn failed(mut command: Command) -> Finished {
    // A trap or fault may leave a dump of the GPU's memory there.
    let dir = folder(&[]);
    let finished = Finished::from(command.current_dir(&dir).output().unwrap());
    assert_ne!(finished.status, Some(0), "{finished:?}");
    finished
}

#[test]
fn lines_come_before_the_program_hears_of_a_trap_or_a_fault() {
    if !is_ready() {
        return;
    }
    let lines: String = (0..3)
        .map(|thread| format!("first 7 {thread} 0\n"))
        .collect();
    // A buffered server reads nothing until it is told to.
    for flags in ["", "--printf-kind buffered"] {
        for kernel in ["print_then_trap", "print_then_store"] {
            let words = format!("load @gfx1100 launch {kernel} 1 3 7 4096 sync");
            let finished = failed(script(exec_on("gfx1100", flags), &words));
            let before = without_hips_text(&finished.stdout).trim_end_matches("failed\n");
            assert_eq!(before, lines, "{kernel} {flags}: {}", finished.stderr);
        }
    }
}

#[test]
fn a_kernels_exit_is_reported() {
    if !is_ready() {
        return;
    }
    for flags in ["", "--printf-kind buffered"] {
        let words = "load @gfx1100 launch print_then_exit 1 1 7 0 sync";
        let finished = failed(script(exec_on("gfx1100", flags), words));
        assert_eq!(
            finished
                .stderr
                .matches("wavelibc: the kernel called exit(7)")
                .count(),
            1,
            "{finished:?}"
        );
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn a_kernel_gets_its_stack_with_no_call_by_the_program() {
    if !is_ready() {
        return;
    }
    let launch = |depth| {
        let words = format!(
            "load {} launch mutual_kernel 1 1 {depth} 0 sync",
            with_c("stacks.c")
        );
        script(exec_on("gfx1100", ""), &words)
    };
    assert_eq!(launch(100).prints(), "100\n");
    assert_holds(
        &failed(launch(10_000)).stderr,
        &["thread 0,0,0 had a stack overflow"],
    );

    let formatted = Builder::new(repository("kernels/formatted"))
        .gpu("gfx1100")
        .build()
        .unwrap();
    let file = formatted.path().display();
    let own = wavelibc("run --backend emulator --kernel from_core")
        .arg(formatted.path())
        .prints();
    let words = format!("load {file} launch from_core 1 1 0 0 sync");
    assert_eq!(script(exec_on("gfx1100", ""), &words).prints(), own);
}

#[test]
fn constructors_and_destructors_are_served() {
    if is_ready() {
        let words = format!(
            "load {} launch use 1 1 0 0 sync unload",
            with_c("lifetime.c")
        );
        assert_eq!(
            script(exec_on("gfx1100", ""), &words).prints(),
            "made\nused: kept\ndropped: kept\n"
        );
    }
}
