//! Rust has no `long double`, so a C file calls glibc's functions for it.

fn main() {
    println!("cargo::rerun-if-changed=src/truth.c");
    cc::Build::new().file("src/truth.c").compile("truth");
}
