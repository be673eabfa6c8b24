//! The C headers, `wavelibc::libc` and the manual's table are derived from the functions' source.

mod c;
mod cpp;
mod glibc;
mod source;
mod standards;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use self::source::{Function, Source};
use crate::support::*;

/// In a header, this starts a line that names files under `device`. What they define follows.
const START: &str = "/* Generated from ";
const END: &str = "/* End of what is generated. */";

/// Each header's name and text, but for `features.h`, which declares nothing.
fn headers() -> Vec<(String, String)> {
    let entries = fs::read_dir(repository("host/build/c"))
        .unwrap()
        .map(Result::unwrap);
    let mut all: Vec<_> = entries
        .filter(|entry| entry.path().extension().is_some_and(|ending| ending == "h"))
        .filter(|entry| entry.file_name() != "features.h")
        .map(|entry| {
            (
                entry.file_name().into_string().unwrap(),
                fs::read_to_string(entry.path()).unwrap(),
            )
        })
        .collect();
    all.sort();
    all
}

fn sources(header: &str) -> impl Iterator<Item = Source> {
    let lists = header
        .split(START)
        .skip(1)
        .map(|rest| rest.split_once(" */").unwrap().0);
    lists.flat_map(|files| files.split(' ')).map(Source::read)
}

/// Every function that the headers declare, but for the `float` and `long double` forms.
pub fn functions() -> Vec<String> {
    let sources: Vec<_> = headers()
        .iter()
        .flat_map(|(_, text)| sources(text))
        .collect();
    let functions = sources.into_iter().flat_map(|source| source.functions);
    functions
        .filter(|function| !function.is_variant)
        .map(|function| function.name)
        .collect()
}

fn keep_in_step(path: &Path, wanted: String) {
    match env::var_os("WAVELIBC_UPDATE") {
        Some(_) => fs::write(path, wanted).unwrap(),
        None => assert!(
            fs::read_to_string(path).unwrap() == wanted,
            "set WAVELIBC_UPDATE=1 to rewrite {path:?}"
        ),
    }
}

#[test]
fn the_derived_headers_declare_what_is_defined() {
    for (name, header) in headers() {
        let mut parts = header.split(START);
        let mut wanted = parts.next().unwrap().to_owned();
        for part in parts {
            let (files, rest) = part.split_once(" */\n").unwrap();
            let list = c::declarations(&Vec::from_iter(files.split(' ').map(Source::read)));
            wanted += &format!(
                "{START}{files} */\n{list}{END}{}",
                rest.split_once(END).unwrap().1
            );
        }
        keep_in_step(&repository("host/build/c").join(name), wanted);
    }
}

#[test]
fn the_derived_cpp_headers_have_the_same_names() {
    let folder = repository("host/build/c");
    for (name, header) in headers()
        .into_iter()
        .filter(|(name, _)| name != "strings.h")
    {
        let functions: Vec<_> = sources(&header)
            .flat_map(|source| source.functions)
            .collect();
        if name == "math.h" {
            keep_in_step(
                &folder.join("wavelibc/float_overloads.h"),
                cpp::float_overloads(&functions),
            );
        }
        let wrapper = format!("c{}", name.trim_end_matches(".h"));
        keep_in_step(
            &folder.join(wrapper),
            cpp::in_std(&name, &header, &functions),
        );
    }
}

#[test]
fn the_derived_header_of_the_c_api_declares_what_is_defined() {
    let path = repository("host/c-api/src/wavelibc.h");
    let header = fs::read_to_string(&path).unwrap();
    let (before, rest) = header.split_once(START).unwrap();
    let functions = Source::read("../host/c-api/src/api.rs").functions;
    let list: String = functions.iter().map(c::documented).collect();
    keep_in_step(
        &path,
        format!(
            "{before}{START}api.rs */\n{list}{END}{}",
            rest.split_once(END).unwrap().1
        ),
    );
}

#[test]
fn the_derived_rust_module_declares_the_same() {
    let mut constants = String::new();
    let mut functions = String::new();
    for source in headers().iter().flat_map(|(_, text)| sources(text)) {
        for (name, number, text) in &source.errors {
            constants += &format!("/// {text}.\npub const {name}: c_int = {number};\n");
        }
        // Rust has no `long double`, and has the device crate's own functions already.
        let wanted = |function: &&Function| source.is_builtin && !function.has_type("LongDouble");
        for function in source.functions.iter().filter(wanted) {
            let on_gpu = if source.is_stdio {
                "    #[cfg(gpu)]\n"
            } else {
                ""
            };
            functions += &format!(
                "    /// {}\n{on_gpu}    {};\n",
                function.doc,
                function.in_rust()
            );
        }
    }
    let wanted = format!(
        "//! Generated from `device/builtins` by the test `the_derived_rust_module_declares_the_same`.\n\n\
         use core::ffi::*;\n\nuse super::types::*;\n#[cfg(gpu)]\nuse crate::Stream;\n\n\
         {constants}\ndeclare! {{\n{functions}}}\n"
    );
    keep_in_step(&repository("device/src/libc/generated.rs"), wanted);
}

#[test]
fn the_derived_table_lists_every_function() {
    const HEAD: &str = "| Header | Functions |\n|---|---|\n";
    let path = repository("docs/libc.md");
    let page = fs::read_to_string(&path).unwrap();
    let (before, rest) = page.split_once(HEAD).unwrap();
    let mut rows = String::new();
    for (name, header) in headers() {
        let functions = sources(&header).flat_map(|source| source.functions);
        let listed =
            functions.filter(|function| !function.is_variant && !function.name.starts_with("__"));
        let inline = header.lines().filter_map(|line| {
            line.strip_prefix("static __inline__ ")?
                .split([' ', '('])
                .nth(1)
        });
        let mut names: Vec<String> = listed
            .map(|function| function.name)
            .chain(inline.map(String::from))
            .collect();
        names.sort();
        if names.is_empty() {
            names.push(name.trim_end_matches(".h").to_owned());
        }
        rows += &format!("| `{name}` | `{}` |\n", names.join("` `"));
    }
    keep_in_step(
        &path,
        format!(
            "{before}{HEAD}{rows}\n{}",
            rest.split_once("\n\n").unwrap().1
        ),
    );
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
    let mut files: Vec<_> = (headers().into_iter())
        .map(|(name, _)| {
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
