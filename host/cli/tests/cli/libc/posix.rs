//! Descriptors, folders, jumps, wide characters and the rest of C17 and POSIX, against glibc.

use std::os::unix::fs::{MetadataExt, symlink};

use super::*;

fn assert_seeds_agree(name: &str, gpu: &str, files: &[(&str, &[u8])]) -> Option<Program> {
    has_clang(name).then(|| {
        let program = Program::build(name, gpu, &[]);
        seeds().for_each(|seed| program.assert_agrees(&[&seed], files));
        program
    })
}

#[test]
fn descriptors_folders_and_mappings_are_glibcs() {
    let input = "some text\n".repeat(600);
    assert_seeds_agree("descriptors.c", "gfx1100", &[("input", input.as_bytes())]);
}

#[test]
fn options_variables_signals_and_memory_streams_are_glibcs() {
    assert_seeds_agree("posix.c", "gfx942", &[]);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn programs_agree_without_optimisation() {
    if has_clang("programs_agree_without_optimisation") {
        for (name, gpu) in [
            ("posix.c", "gfx1100"),
            ("posix.c", "gfx942"),
            ("jumps.c", "gfx942"),
        ] {
            let program = Program::build(name, gpu, &["-O0"]);
            seeds().for_each(|seed| program.assert_agrees(&[&seed], &[]));
        }
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn wide_characters_are_glibcs() {
    if let Some(program) = assert_seeds_agree("wide.c", "gfx1100", &[]) {
        program.assert_agrees(&["1", "console"], &[("input", "1é2x".as_bytes())]);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn complex_functions_are_glibcs() {
    assert_seeds_agree("complex.c", "gfx942", &[]);
}

#[test]
fn each_lane_jumps_as_the_cpu_does() {
    for gpu in processors() {
        let Some(program) = assert_seeds_agree("jumps.c", gpu, &[]) else {
            return;
        };
        let together = program
            .on_gpu(wavelibc("run --backend emulator --block 40"), &["3"])
            .prints();
        let mut lines = Vec::from_iter(together.split_inclusive('\n'));
        lines.sort_unstable();
        assert_eq!(lines.concat(), program.on_cpu(&["3"]).prints());
    }
}

#[test]
fn a_jump_to_a_function_that_has_returned_is_reported() {
    if has_clang("a_jump_to_a_function_that_has_returned_is_reported") {
        let source = "#include <setjmp.h>
            static jmp_buf place;
            __attribute__((noinline)) static int mark(void) { if (setjmp(place)) return 1; return 0; }
            int main(void) { if (!mark()) longjmp(place, 1); }";
        assert_holds(&run_c(source, "").1.ends_with(1).stderr, &["longjmp"]);
    }
}

#[test]
fn what_a_gpu_cannot_do_fails_with_one_message() {
    if !has_clang("what_a_gpu_cannot_do_fails_with_one_message") {
        return;
    }
    let finished = wavelibc("run --backend emulator")
        .arg(source("refused.c"))
        .ends_with(0);
    for name in [
        "system",
        "popen",
        "fork",
        "pipe",
        "starting a thread",
        "dlopen",
        "ioctl",
        "fesetround",
    ] {
        assert_eq!(
            finished.stderr.matches(name).count(),
            1,
            "{name}: {}",
            finished.stderr
        );
    }
}

/// Name, permissions, times and contents of all under `dir`.
fn state(dir: &Path) -> Vec<(PathBuf, [i64; 5], Vec<u8>)> {
    let seen = fs::symlink_metadata(dir).unwrap();
    let facts = [
        seen.mode().into(),
        seen.mtime(),
        seen.mtime_nsec(),
        seen.ctime(),
        seen.ctime_nsec(),
    ];
    let mut all = vec![(dir.to_owned(), facts, fs::read(dir).unwrap_or_default())];
    if seen.is_dir() {
        all.extend(
            fs::read_dir(dir)
                .unwrap()
                .flat_map(|entry| state(&entry.unwrap().path())),
        );
    }
    all.sort();
    all
}

#[test]
fn no_operation_reaches_what_was_not_granted() {
    if !has_clang("no_operation_reaches_what_was_not_granted") {
        return;
    }
    let names = [
        "private/file",
        "private/folder/file",
        "shown/file",
        "shown/folder/file",
        "out/file",
    ];
    let dir = folder(&names.map(|name| (name, name.as_bytes())));
    let at = |name: &str| dir.path().join(name);
    for place in ["private", "shown"] {
        fs::create_dir(at(place).join("empty")).unwrap();
        symlink("file", at(place).join("link")).unwrap();
        symlink(format!("../{place}"), at(&format!("out/to_{place}"))).unwrap();
        symlink(at(place), at(&format!("out/whole_to_{place}"))).unwrap();
        for name in ["file", "absent", "empty"] {
            symlink(at(place).join(name), at(&format!("out/{place}_{name}"))).unwrap();
        }
    }
    let before = ["private", "shown"].map(|place| state(&at(place)));
    let mut run =
        wavelibc("run --backend emulator --allow-read shown --allow-read out --allow-dir out");
    run.arg(source("grants.c")).arg("--").arg(dir.path());
    assert_eq!(run.current_dir(&dir).prints(), "all refused\n");
    assert_eq!(["private", "shown"].map(|place| state(&at(place))), before);
}
