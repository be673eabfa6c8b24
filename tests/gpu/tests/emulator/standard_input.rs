//! A Rust program and its kernels share the process's standard input.

use std::io::{self, Seek, Write};
use std::process::{Command, Stdio};
use std::{env, fs};

use wavelibc_gpu_tests::{Variant, load};
use wavelibc_host::{Launch, Options};

use crate::{build, emulated};

const NAME: &str = "standard_input::the_host_and_two_modules_take_turns";

fn take_turns() -> String {
    let (gpu, code) = (emulated("gfx1100", |_| {}), build(Variant::LIBC, "gfx1100"));
    let mut text = String::new();
    for _ in 0..2 {
        io::stdin().read_line(&mut text).unwrap();
        let (mut module, output) = load(&gpu, &code, Options::new());
        module.launch(&Launch::kernel("echo_line")).unwrap();
        text += &output.stdout();
    }
    io::stdin().read_line(&mut text).unwrap();
    text
}

#[test]
fn the_host_and_two_modules_take_turns() {
    if let Some(path) = env::var_os("RESULT_FILE") {
        return fs::write(path, take_turns()).unwrap();
    }
    let input = b"a\nb\nc\nd\ne\nf\n";
    let (pipe, mut writer) = io::pipe().unwrap();
    writer.write_all(input).map(|()| drop(writer)).unwrap();
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).and_then(|()| file.rewind()).unwrap();
    for input in [Stdio::from(pipe), file.into()] {
        let result = tempfile::NamedTempFile::new().unwrap();
        let mut child = Command::new(env::current_exe().unwrap());
        child
            .args(["--exact", NAME])
            .env("RESULT_FILE", result.path());
        assert!(child.stdin(input).output().unwrap().status.success());
        assert_eq!(fs::read_to_string(result).unwrap(), "a\nB\nc\nD\ne\n");
    }
}
