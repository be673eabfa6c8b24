//! Wrong calls are compile errors that point at the culprit.

use std::fs;

use wavelibc_build::{Builder, Error};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A line that ends in `//~ CULPRIT => TEXT` has one error, which starts at the last `CULPRIT` and says `TEXT`.
const SOURCE: &str = include_str!("calls.txt");

#[test]
fn each_mistake_has_one_error_at_its_culprit() {
    let dir = tempfile::tempdir().unwrap();
    let manifest = format!(
        "package = {{ name = 'mistakes', edition = '2024' }}\n\
         lib = {{ path = 'lib.rs', crate-type = ['cdylib'] }}\n\
         dependencies.wavelibc.path = '{ROOT}/device'\n\
         [workspace]\n"
    );
    fs::write(dir.path().join("Cargo.toml"), manifest).unwrap();
    fs::write(dir.path().join("lib.rs"), SOURCE).unwrap();
    fs::copy(
        format!("{ROOT}/examples/hello/Cargo.lock"),
        dir.path().join("Cargo.lock"),
    )
    .unwrap();
    let diagnostics = match Builder::new(dir.path()).build() {
        Err(Error::Compile { diagnostics, .. }) => format!("\n{diagnostics}"),
        other => panic!("expected compile errors, got {:?}", other.map(|_| ())),
    };

    let mut errors: Vec<_> = diagnostics
        .split("\nerror")
        .filter(|error| error.contains("-->"))
        .collect();
    for (line, source) in (1..).zip(SOURCE.lines()) {
        let Some((code, note)) = source.split_once("//~ ") else {
            continue;
        };
        let (culprit, text) = note.split_once(" => ").unwrap();
        let place = format!("lib.rs:{line}:{}", code.rfind(culprit).unwrap() + 1);
        let matches = |error: &&str| {
            error.lines().nth(1).is_some_and(|at| at.ends_with(&place)) && error.contains(text)
        };
        let found = errors.iter().position(matches);
        errors.remove(
            found.unwrap_or_else(|| panic!("no error at {place} says {text:?}:{diagnostics}")),
        );
    }
    assert!(
        errors.is_empty(),
        "unexpected errors:\n{}",
        errors.join("\n")
    );
}
