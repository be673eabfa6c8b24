//! The README's kernel prints the README's output.

use std::fs;
use std::path::Path;

use wavelibc_build::Builder;
use wavelibc_gpu_tests::run_on;
use wavelibc_host::{CodeObject, Launch, Options};

use crate::emulated;

fn block(language: &str) -> &'static str {
    let (_, rest) = include_str!("../../../../README.md")
        .split_once(&format!("```{language}\n"))
        .unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_first_screen_is_true() {
    let folder = tempfile::tempdir().unwrap();
    let device = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../device");
    let manifest = format!(
        "package = {{ name = 'readme', edition = '2024' }}\nlib.path = 'lib.rs'\ndependencies.wavelibc.path = {device:?}"
    );
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.path().join("lib.rs"), block("rust")).unwrap();
    let code = CodeObject::parse(Builder::new(folder.path()).build().unwrap().bytes()).unwrap();
    let finished = run_on(
        &emulated("gfx1100", |_| {}),
        &code,
        Options::new(),
        Launch::new().block(2),
    );
    assert_eq!(finished.output.stdout(), block("text"));
}
