//! Each mistake gets one line that names it, and status 2.

use crate::support::*;

#[track_caller]
fn file_is_refused(bytes: &[u8], words: &[&str]) {
    let dir = folder(&[("k.elf", bytes)]);
    for subcommand in ["inspect", "run --backend emulator --kernel ids"] {
        wavelibc(&format!("{subcommand} k.elf"))
            .current_dir(&dir)
            .is_refused(&[&["k.elf"], words].concat());
    }
}

fn patched(offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut elf = KERNELS.bytes().to_vec();
    elf[offset..][..bytes.len()].copy_from_slice(bytes);
    elf
}

#[test]
fn files_that_are_no_code_objects() {
    file_is_refused(b"", &["empty"]);
    file_is_refused(b"hello\n", &["not an ELF"]);
    file_is_refused(b"CCOB\x03\0", &["compressed"]);
    file_is_refused(b"BC\xc0\xde", &["bitcode"]);
    file_is_refused(&patched(18, &[62, 0]), &["x86-64"]);
    file_is_refused(&patched(16, &[1, 0]), &["not linked"]);
    file_is_refused(&patched(8, &[5]), &["version 7"]);
    file_is_refused(&patched(48, &[0xfe]), &["processor 0xfe"]);
    for length in [4, 63, 64, 1000, KERNELS.bytes().len() - 1] {
        file_is_refused(&KERNELS.bytes()[..length], &["truncated"]);
    }
    wavelibc("inspect /bin/sh").is_refused(&["not for an AMD GPU"]);
    wavelibc("inspect /dev/zero").is_refused(&["256 MiB"]);
    wavelibc("inspect .").is_refused(&["folder"]);
    wavelibc("run missing.elf").is_refused(&["missing.elf", "No such file"]);
}

#[test]
fn another_wire_version() {
    for (version, words) in [
        (1, ["wire version 1 ", "rebuild it"]),
        (99, ["wire version 99", "same release"]),
    ] {
        let bytes = with_wire_version(KERNELS.bytes(), version);
        file_is_refused(&bytes, &words);
        // `Gpu::load` and `attach` take only what this gives.
        let error = wavelibc_host::CodeObject::parse(bytes).unwrap_err();
        assert_holds(&error.to_string(), &words);
    }
}

#[test]
fn launches_that_cannot_be() {
    wavelibc("run --backend emulator")
        .arg(KERNELS.path())
        .is_refused(&["--kernel", "add, ", "volume"]);
    for (flags, words) in [
        ("idz", &["\"idz\"", "ids, "][..]),
        ("ids --arg u32:1", &["no arguments"]),
        ("add --arg buf:4", &["2 arguments"]),
        ("add --arg buf:4 --arg u32:1", &["argument 2", "buffer"]),
        ("ending --arg i64:1", &["argument 1", "32"]),
        ("ids --block 1025", &["1025", "1024"]),
        ("ids --block 32x32x2", &["1024"]),
        ("ids --block 0", &["--block", "at least 1"]),
        ("ids --grid 4294967295 --block 2", &["grid"]),
        ("ids --grid 1,2,3,4", &["--grid", "three"]),
        ("ids --dynamic-lds 1M", &["LDS"]),
        ("ids --stack 1G", &["stack"]),
        ("ids --device 3", &["device 3"]),
        ("ids --buffer 4095", &["4096"]),
        ("ids --buffer 100T", &["buffer"]),
        ("ids --timeout 0", &["--timeout"]),
        ("ids --printf-kind live", &["live", "hostcall"]),
        ("ids --grdi 2", &["--grdi", "--grid"]),
        ("ids --json --prefix", &["--json", "--prefix"]),
        ("ids --grid 4 --only-block 4", &["--only-block", "3,0,0"]),
        ("ids --features loud", &["--features", "built already"]),
        ("ids --allow-dir missing", &["missing"]),
        ("ids --stats missing/s.json", &["no folder missing"]),
        ("ending --arg 7", &["TYPE:VALUE"]),
        ("ending --arg int:7", &["\"int\"", "i8 to i128"]),
        ("ending --arg i32:2147483648", &["2147483647"]),
        ("ending --arg u32:-1", &["from 0"]),
        ("ending --arg f32:1e40", &["range of f32"]),
        ("ending --arg f32:1,5", &["1.5"]),
        ("forever --arg in:missing.bin", &["missing.bin"]),
        ("forever --arg buf:1000T", &["buffer"]),
    ] {
        run(flags).is_refused(words);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn targets_that_do_not_fit() {
    run("ids --gpu gfx942").is_refused(&["for gfx1100", "is gfx942", "--gpu gfx942"]);
    run("ids --gpu gfx1100:xnack+").is_refused(&["gfx1100 has no xnack"]);
    run("ids --gpu gfx942:xnack").is_refused(&["xnack+ or xnack-"]);
    run("ids --gpu gfx9999").is_refused(&["unknown processor", "gfx9999"]);
    let xnack = kernels().gpu("gfx942:xnack+").build().unwrap();
    let mut command = wavelibc("run --backend emulator --kernel ids --gpu gfx942:sramecc+:xnack-");
    command.arg(xnack.path()).is_refused(&[
        "gfx942:xnack+",
        "is gfx942:sramecc+:xnack-",
        "--gpu gfx942)",
        "HSA_XNACK=1",
    ]);
}

#[test]
fn things_that_cannot_be_built() {
    let program = b"[package]\nname = 'program'\nedition = '2024'";
    let dir = folder(&[
        ("empty/notes.txt", b""),
        ("broken/Cargo.toml", b"[package"),
        ("program/Cargo.toml", program),
        ("program/src/main.rs", b"fn main() {}"),
        ("program/src/bin/other.rs", b"fn main() {}"),
        (
            "workspace/Cargo.toml",
            b"[workspace]\nmembers = ['program']",
        ),
        ("workspace/program/Cargo.toml", program),
        ("workspace/program/src/lib.rs", b""),
    ]);
    for (arguments, word) in [
        ("missing -o k", "No such file"),
        ("empty -o k", "no Cargo.toml"),
        ("broken -o k", "Cargo.toml"),
        ("program -o k", "choose one with --bin: other, program"),
        ("program/src/main.rs -o k", "not a kernel crate"),
        ("workspace -o k", "one member"),
        ("program", "--output"),
        ("program -o empty", "is a folder"),
        ("program -o k --code-object-version 4", "5 and 6"),
    ] {
        wavelibc(&format!("build --gpu gfx1100 {arguments}"))
            .current_dir(&dir)
            .is_refused(&[word]);
    }
    wavelibc("new empty")
        .current_dir(&dir)
        .is_refused(&["not empty"]);
    wavelibc("new empty/notes.txt")
        .current_dir(&dir)
        .is_refused(&["notes.txt"]);
}

#[test]
fn a_missing_toolchain() {
    let dir = folder(&[]);
    let build = || {
        let mut command = wavelibc("build --gpu gfx1100 -o k.elf");
        command.arg(repository("examples/hello")).current_dir(&dir);
        command
    };
    build()
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", dir.path())
        .is_refused(&["rustup component add rust-src"]);
    build()
        .env("PATH", dir.path())
        .env_remove("RUSTC")
        .is_refused(&["cannot run rustc"]);
}
