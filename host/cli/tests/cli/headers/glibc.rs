//! Each header shows each of its names when the machine's glibc does, and the most common ones only then.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use crate::support::*;

const CHOICES: [&str; 27] = [
    "-std=c89",
    "-std=c99",
    "-std=c11",
    "-std=c17",
    "-std=c2x",
    "-std=gnu89",
    "-std=gnu17",
    "-std=c89 -D_ISOC99_SOURCE",
    "-std=c89 -D_ISOC11_SOURCE",
    "-std=c89 -D_ISOC2X_SOURCE",
    "-std=c89 -D_POSIX_SOURCE",
    "-std=c89 -D_POSIX_C_SOURCE=199309L",
    "-std=c89 -D_POSIX_C_SOURCE=200112L",
    "-std=c89 -D_POSIX_C_SOURCE=200809L",
    "-std=c89 -D_XOPEN_SOURCE=",
    "-std=c89 -D_XOPEN_SOURCE -D_XOPEN_SOURCE_EXTENDED",
    "-std=c89 -D_XOPEN_SOURCE=500",
    "-std=c89 -D_XOPEN_SOURCE=600",
    "-std=c89 -D_XOPEN_SOURCE=700",
    "-std=c89 -D_XOPEN_SOURCE=600 -D_POSIX_C_SOURCE=2",
    "-std=c89 -D_DEFAULT_SOURCE",
    "-std=c89 -D_BSD_SOURCE -w",
    "-std=c89 -D_GNU_SOURCE",
    "-std=gnu17 -D_ISOC99_SOURCE",
    "-std=gnu17 -D_POSIX_C_SOURCE=2",
    "-std=gnu17 -D_XOPEN_SOURCE",
    "-std=gnu17 -D_XOPEN_SOURCE=500",
];

/// Programs that know no POSIX include these, and may use its names for their own things.
const EXACT: &str = "assert ctype errno inttypes math setjmp stdio stdlib string strings time";

/// Words of C itself, and macros of the processor or the compiler.
const NOT_COMPARED: &str = "char const double extern float int long return short signed static struct \
    typedef unsigned void FP_FAST_FMA FP_FAST_FMAF FP_FAST_FMAL LONG_LONG_MAX LONG_LONG_MIN ULONG_LONG_MAX";

/// The names that this glibc shows under other conditions than other releases and we do.
fn moved_names() -> &'static [&'static str] {
    // SAFETY: it gives a static C string.
    let version = unsafe { std::ffi::CStr::from_ptr(::libc::gnu_get_libc_version()) };
    let minor = version.to_str().unwrap().split('.').nth(1).unwrap();
    match minor.parse().unwrap() {
        // C23 adopted the first later, and release 2.38 the others.
        ..37u32 => &["timegm", "strlcpy", "strlcat"],
        37 => &["strlcpy", "strlcat"],
        // These became part of the default.
        _ => &["asprintf", "vasprintf", "memmem"],
    }
}

/// For each file, the macros that it defines and the names in its declarations.
fn visible(dir: &Path, files: &[String], flags: &str, ours: bool) -> Vec<BTreeSet<String>> {
    let mut command = Command::new("cc");
    command.args(["-E", "-P", "-dD"]).args(flags.split(' '));
    if ours {
        command
            .args(["-ffreestanding", "-I"])
            .arg(repository("host/build/c"));
    }
    let text = command.args(files).current_dir(dir).prints();
    let names = |file: &str| {
        let mut names = BTreeSet::new();
        for line in file.lines() {
            let mut words = (line.split(|c: char| !c.is_alphanumeric() && c != '_'))
                .filter(|word| !word.is_empty())
                .map(String::from);
            match line.split(' ').next() {
                Some("#define") => names.extend(words.nth(1)),
                Some("#undef") => _ = names.remove(&words.nth(1).unwrap()),
                _ => names.extend(words),
            }
        }
        names
    };
    text.split("\n@").take(files.len()).map(names).collect()
}

fn is_compared(name: &str) -> bool {
    let is_public = name.starts_with(char::is_alphabetic) && !name.starts_with("WAVELIBC_");
    (is_public || name == "_Exit" || name.starts_with("_IO"))
        && !NOT_COMPARED
            .split(' ')
            .chain(moved_names().iter().copied())
            .any(|word| word == name)
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn names_are_visible_when_glibcs_are() {
    if !has_tools("names_are_visible_when_glibcs_are", &["cc"]) {
        return;
    }
    let dir = folder(&[]);
    let mut files = Vec::new();
    // No standard has these two, and glibc ignores the macros in them.
    for name in super::headers().filter(|name| name != "malloc.h" && name != "sys/param.h") {
        let file = format!("{}.c", name.replace('/', "_"));
        std::fs::write(dir.path().join(&file), format!("#include <{name}>\n@\n")).unwrap();
        files.push(file);
    }
    let declared = visible(dir.path(), &files, "-D_GNU_SOURCE", true);
    assert!(declared.iter().flatten().any(|name| name == "asprintf"));
    let mut wrong = Vec::new();
    for flags in CHOICES {
        let [ours, glibcs] = [true, false].map(|ours| visible(dir.path(), &files, flags, ours));
        for (at, file) in files.iter().enumerate() {
            let is_exact = EXACT.split(' ').any(|name| *file == format!("{name}.h.c"));
            let differing = (ours[at].symmetric_difference(&glibcs[at]))
                .filter(|name| declared[at].contains(*name) && is_compared(name))
                // POSIX lets any header declare any type whose name ends so.
                .filter(|name| !ours[at].contains(*name) || is_exact && !name.ends_with("_t"));
            let differing = Vec::from_iter(differing.map(|name| (name, ours[at].contains(name))));
            if !differing.is_empty() {
                wrong.push(format!("{file} {flags}: {differing:?}"));
            }
        }
    }
    assert!(
        wrong.is_empty(),
        "true where only we show a name:\n{}",
        wrong.join("\n")
    );
}
