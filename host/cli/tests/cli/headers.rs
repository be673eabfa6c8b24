//! The C headers, as compilers read them.

mod glibc;

use std::process::Command;

use crate::support::*;

/// Such as `stdio.h`.
fn headers() -> impl Iterator<Item = String> {
    wavelibc_headers::headers()
        .into_iter()
        .map(|header| header.name + ".h")
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn c_and_cpp_accept_each_header_alone_and_all_together() {
    if !has_tools(
        "c_and_cpp_accept_each_header_alone_and_all_together",
        &["clang-22"],
    ) {
        return;
    }
    let mut files: Vec<_> = headers()
        .map(|name| {
            (
                format!("{name}.c"),
                format!("#include <{name}>\nint something;\n"),
            )
        })
        .collect();
    files.push((
        "all.c".into(),
        files
            .iter()
            .map(|(_, text)| text.replace("int something;", ""))
            .collect::<String>()
            .repeat(2),
    ));
    let dir = folder(
        &files
            .iter()
            .map(|(name, text)| (&**name, text.as_bytes()))
            .collect::<Vec<_>>(),
    );
    for (language, standard) in [
        ("c", "c89"),
        ("c", "gnu89"),
        ("c", "c99"),
        ("c", "c11"),
        ("c", "gnu23"),
        ("c", "c17"),
        ("c", "c23"),
        ("c++", "c++11"),
        ("c++", "c++20"),
    ] {
        Command::new("clang-22")
            .args(
                "--target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -nostdlibinc -fsyntax-only"
                    .split(' '),
            )
            .args([
                "-Wall",
                "-Wextra",
                "-Wpedantic",
                "-Wundef",
                "-Werror",
                "-x",
                language,
                &format!("-std={standard}"),
                "-I",
            ])
            .arg(repository("host/build/c"))
            .args(files.iter().map(|(name, _)| name))
            .current_dir(&dir)
            .prints();
    }
}
