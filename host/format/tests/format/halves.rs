//! Every `f16`, against `std`'s own formatting of it, which only an unstable program can call.

use std::process::Command;
use std::{env, fs};

use wavelibc_format::Sites;
use wavelibc_wire::site::{Descriptor, Kind};
use wavelibc_wire::value::Tag;

const FORMAT: &str = "{0} {0:?} {0:e} {0:+012.3} {0:>9.1E} {0:.30?}\n";

#[test]
fn every_half_equals_std() {
    let folder = tempfile::tempdir().unwrap();
    let source = format!(
        "#![feature(f16)] fn main() {{ for bits in 0..=u16::MAX {{ print!({FORMAT:?}, f16::from_bits(bits)) }} }}"
    );
    fs::write(folder.path().join("halves.rs"), source).unwrap();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc
        .env("RUSTC_BOOTSTRAP", "1")
        .arg("--out-dir")
        .arg(folder.path());
    assert!(
        rustc
            .arg(folder.path().join("halves.rs"))
            .status()
            .unwrap()
            .success()
    );
    let expected = Command::new(folder.path().join("halves"))
        .output()
        .unwrap()
        .stdout;
    let expected: Vec<_> = expected.split_inclusive(|&byte| byte == b'\n').collect();

    let descriptor = Descriptor {
        kind: Kind::Rust,
        text: FORMAT.as_bytes(),
        file: "",
        line: 0,
        column: 0,
    };
    let sites = Sites::parse(&descriptor.encode::<128>()).unwrap();
    let site = sites.get(descriptor.id()).unwrap();
    for bits in 0..=u16::MAX {
        let ([low, high], mut text) = (bits.to_le_bytes(), Vec::new());
        let payload = [Tag::F16 as u8, low, high].repeat(6);
        sites.render(site, site.id(), &payload, &mut text).unwrap();
        assert_eq!(
            str::from_utf8(&text),
            str::from_utf8(expected[usize::from(bits)]),
            "{bits:#06x}"
        );
    }
}
