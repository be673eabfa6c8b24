//! OpenMP's `target` regions, under LLVM's runtime and ROCr, against gcc on the CPU.

use super::*;
use crate::faults;

static DEVICE_RUNTIME: LazyLock<String> = LazyLock::new(|| {
    let package = Command::new(repository("tests/debian"))
        .args(["alone", "liboffload-21-dev"])
        .prints();
    format!(
        "-L{}/usr/lib/llvm-21/lib/amdgcn-amd-amdhsa",
        package.trim_end()
    )
});

fn compiler(gpu: &str) -> Command {
    let mut command = wavelibc(&format!(
        "cc -fopenmp --offload-arch={gpu} -Wno-unused-command-line-argument -lm"
    ));
    command.args(["-Xoffload-linker", &DEVICE_RUNTIME]);
    command
}

fn on_device(gpu: &str, flags: &str, program: &Path) -> Finished {
    exec_on(gpu, flags)
        .arg(program)
        .env("OMP_TARGET_OFFLOAD", "mandatory")
        .ends_with(0)
}

fn assert_as_with_gcc(file: &str, gpu: &str) -> Finished {
    let (ours, gccs) = (
        scratch(format!("{file}-{gpu}")),
        scratch(format!("{file}-{gpu}-gcc")),
    );
    compiler(gpu)
        .arg(source(file))
        .arg("-o")
        .arg(&ours)
        .prints();
    Command::new("gcc")
        .arg(source(file))
        .args(["-fopenmp", "-lm", "-o"])
        .arg(&gccs)
        .prints();
    let finished = on_device(gpu, "", &ours);
    assert_eq!(finished.stdout, Command::new(gccs).prints());
    finished
}

#[test]
fn a_reduction_prints_allocates_and_formats() {
    if is_ready() {
        let said = assert_as_with_gcc("reduction.c", "gfx1100").stderr;
        assert!(said.lines().any(|line| line == "0 on the host"), "{said}");
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn regions_that_start_in_one_thread_have_the_libc() {
    for gpu in ["gfx1100", "gfx942"].into_iter().filter(|_| is_ready()) {
        assert_as_with_gcc("regions.c", gpu);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn it_has_every_cure() {
    for gpu in ["gfx1100", "gfx942"].into_iter().filter(|_| is_ready()) {
        let program = faults::whole_program(|| compiler(gpu), "c");
        faults::assert_all_right(&on_device(gpu, "--json", &program.path().join("a.out")).stdout);
    }
}

#[test]
fn a_missing_device_runtime_is_named() {
    if is_ready() {
        let dir = folder(&[("empty.c", b"int main(void) {\n#pragma omp target\n;\n}")]);
        let refused = wavelibc("cc -fopenmp --offload-arch=gfx1100 empty.c")
            .current_dir(&dir)
            .ends_with(1);
        assert_holds(&refused.stderr, &["libompdevice.a", "liboffload-21-dev"]);
    }
}
