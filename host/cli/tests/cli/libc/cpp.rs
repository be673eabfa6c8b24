//! C++'s library, against g++ with its own.

use std::os::unix::fs::PermissionsExt;

use super::*;

fn has_libcxx(test: &str) -> bool {
    let headers = Path::new("/usr/lib/llvm-22/include/c++/v1");
    has_tools(test, &["clang-22", "g++"]) && is_present(test, "libc++-22-dev", headers.is_dir())
}

/// `library` is a folder of `/usr/include`.
fn assert_prints_as_gxx(name: &str, library: &str, gpus: &[&str], input: &str) {
    if !has_libcxx(name)
        || !is_present(
            name,
            library,
            Path::new("/usr/include").join(library).is_dir(),
        )
    {
        return;
    }
    let program = Program { dir: folder(&[]) };
    let build = |mut compiler: Command, output: &str| {
        compiler.args(["-std=c++20", "-O2", "-I/usr/include", "-o", output]);
        compiler
            .arg(repository("host/cli/tests/c/cpp").join(name))
            .current_dir(&program.dir)
            .prints();
    };
    build(Command::new("g++"), "on-cpu");
    for gpu in gpus {
        build(wavelibc(&format!("c++ -mcpu={gpu}")), "on-gpu");
        seeds().for_each(|seed| program.assert_agrees(&[&seed], &[("input", input.as_bytes())]));
    }
}

fn run_cpp(source: &str, flags: &str) -> (TempDir, Command) {
    let dir = folder(&[("k.cpp", source.as_bytes())]);
    let mut command = wavelibc(&format!("run k.cpp --backend emulator {flags}"));
    command.current_dir(&dir);
    (dir, command)
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn containers_and_algorithms() {
    assert_prints_as_gxx("containers.cpp", "", &processors()[..2], "");
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn streams() {
    let input = "1 2 -30 +4 wo\"rd  next a=12; bb=3;\nlast x=9.\n";
    assert_prints_as_gxx("streams.cpp", "", &processors()[..2], input);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn nlohmann_json() {
    let input = r#"{"planets":[{"name":"Earth","mass":5.972e24,"moons":[1]},{"name":"Mars","mass":0.1,"moons":[1,2]}]}"#;
    assert_prints_as_gxx("json.cpp", "nlohmann", &processors()[..2], input);
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn glm() {
    assert_prints_as_gxx("glm.cpp", "glm", &processors()[..2], "");
}

#[test]
fn a_throw_ends_the_kernel_with_its_text() {
    if !has_libcxx("a_throw_ends_the_kernel_with_its_text") {
        return;
    }
    let source = r#"#include <cstdio>
        #include <stdexcept>
        #include <string>
        #include <vector>
        struct Mine : std::exception { const char *what() const noexcept override { return "my own"; } };
        int main(int argc, char **argv) {
            std::vector<int> numbers{1, 2};
            try {
                if (argc == 2) throw std::runtime_error(std::string("no ") + argv[1]);
                if (argc == 3) throw Mine();
                std::printf("%d", numbers.at(argc));
            } catch (...) { std::puts("caught"); }
        }"#;
    let dir = folder(&[("k.cpp", source.as_bytes())]);
    wavelibc("c++ k.cpp -o k").current_dir(&dir).prints();
    let run = |arguments: &str, status| {
        wavelibc(&format!("run k --backend emulator -- {arguments}"))
            .current_dir(&dir)
            .ends_with(status)
    };
    assert_eq!(run("", 0).stdout, "2");
    for (arguments, text) in [("luck", "no luck"), ("a b", "my own"), ("a b c", "vector")] {
        let finished = run(arguments, 1);
        assert_holds(&finished.stderr, &[text]);
        assert_eq!(finished.stdout, "");
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn threads_share_the_console_and_call_once() {
    if !has_libcxx("threads_share_the_console_and_call_once") {
        return;
    }
    let source = r#"#include <iostream>
        #include <mutex>
        static std::once_flag once;
        int main() {
            std::call_once(once, [] { std::cout << "once\n"; });
            std::cout << "each\n";
        }"#;
    let stdout = run_cpp(source, "--block 40 --grid 2").1.prints();
    assert_eq!(stdout, format!("once\n{}", "each\n".repeat(80)));
}

#[test]
fn a_missing_libcxx_is_named() {
    if !has_clang("a_missing_libcxx_is_named") {
        return;
    }
    let (dir, mut run) = run_cpp("#include <vector>\nint main() {}", "");
    // A clang with nothing installed beside it.
    let clang = dir.path().join("clang");
    fs::write(&clang, "#!/bin/sh\nexec clang-22 \"$@\"").unwrap();
    fs::set_permissions(&clang, fs::Permissions::from_mode(0o755)).unwrap();
    let stderr = run.env("WAVELIBC_CLANG", clang).output().unwrap().stderr;
    assert_holds(
        &String::from_utf8_lossy(&stderr),
        &["<vector>", "install libc++-22-dev"],
    );
}
