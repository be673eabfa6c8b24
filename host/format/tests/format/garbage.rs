//! Whatever a kernel with a wild pointer sends, the host answers in bounded time and memory.

use fastrand::Rng;
use wavelibc_format::{CFormat, Columns, Error, Sites};
use wavelibc_wire::varargs::Layout;

use crate::cases;
use crate::encode::{ID, descriptor};
use crate::limits::Drain;

fn soup(rng: &mut Rng, parts: &str) -> Vec<u8> {
    let parts: Vec<_> = parts.split('|').collect();
    let mut bytes: Vec<_> = (0..rng.u8(..6))
        .flat_map(|_| parts[rng.usize(..parts.len())].bytes())
        .collect();
    if !bytes.is_empty() && rng.u8(..8) == 0 {
        let at = rng.usize(..bytes.len());
        bytes[at] = rng.u8(..);
    }
    bytes
}

/// Any word may become a width, so none is one that is valid but takes a second to print.
fn words(rng: &mut Rng) -> Vec<u8> {
    let count = rng.u8(..40);
    let mut word = || match rng.u8(..50) {
        0 => i32::MIN,
        1 => rng.i32(-100_000..100_000),
        _ => rng.i32(-2..12),
    };
    let mut bytes: Vec<_> = (0..count).flat_map(|_| word().to_le_bytes()).collect();
    bytes.truncate(bytes.len().saturating_sub(rng.usize(..4)));
    bytes
}

/// Counts the calls that succeed, so that a test can show that it got past the parser.
#[derive(Default)]
struct Tally {
    printed: u64,
}

impl Tally {
    fn check(&mut self, render: impl FnOnce(&mut Drain) -> Result<usize, Error>) {
        let mut drain = Drain::default();
        match render(&mut drain) {
            Ok(len) => {
                assert_eq!(drain.len(), len);
                self.printed += 1;
            }
            Err(error) => assert!(
                drain.len() == 0 && !error.to_string().contains('\n'),
                "{error}"
            ),
        }
        drain.assert_bounded();
    }

    fn check_macro(&mut self, section: &[u8], id: u64, payload: &[u8]) {
        self.check(|drain| {
            let sites = Sites::parse(section)?;
            let site = sites.get(id).ok_or(Error::Descriptor(0))?;
            let (mut columns, mut together, mut alone) = (Columns::default(), vec![], vec![]);
            sites.prepare(site, id, &[payload], &mut columns);
            if let Some(len) = columns.append(0, &mut together) {
                assert_eq!(sites.render(site, id, payload, &mut alone).ok(), Some(len));
                assert_eq!(together, alone);
            }
            let (values, len) = (
                sites.arguments(site, id, payload),
                sites.render(site, id, payload, drain)?,
            );
            assert!(values.is_ok(), "a call that prints has values: {values:?}");
            Ok(len)
        });
    }
}

#[test]
fn c_formats_with_any_arguments() {
    let parts = "%|%|%1$|%2$|%*|%.*|%#0|%v3|*1$|.|9|70000|hh|l|hl|d|s|c|f|g|a|p|%s|%ls|%lc|%c|%e|%.*g|%v16hf|%1$s|%ld|%%|é";
    let mut tally = Tally::default();
    for seed in 0..cases() / 4 {
        let rng = &mut Rng::with_seed(seed);
        let (format, payload) = (soup(rng, parts), words(rng));
        tally.check_macro(&descriptor(1, ID, &format), ID | rng.u64(..2), &payload);
        let strings: Vec<_> = (0..rng.u8(..4))
            .map(|_| payload.get(rng.usize(..100)..))
            .collect();
        tally.check(|drain| {
            let format = CFormat::parse(
                &format,
                if rng.bool() {
                    Layout::Packed
                } else {
                    Layout::Natural
                },
            )?;
            let (values, len) = (
                format.arguments(&payload, &strings),
                format.render(&payload, &strings, drain)?,
            );
            assert!(values.is_ok(), "a call that prints has values: {values:?}");
            Ok(len)
        });
    }
    assert!(tally.printed > cases() / 10);
}

#[test]
fn rust_formats_with_any_arguments() {
    let parts = "{|}|{:|{{|é|>|#|0|9|$|.|?}|{}|{}|{:?}|{:?}|{:#?}|{:\n^#9?}|{:é>65535x?}|{:.65535e}|{:.*}|{:+0w$b}|{:#p}|{:E}";
    let shapes = [descriptor(4, 256, b"A{x,y}"), descriptor(4, 512, b"B(_)")].concat();
    let mut tally = Tally::default();
    for seed in 0..cases() / 4 {
        let rng = &mut Rng::with_seed(seed);
        let mut section = [
            descriptor(rng.u8(2..4), ID, &soup(rng, parts)),
            shapes.clone(),
        ]
        .concat();
        if rng.u8(..10) == 0 {
            let at = rng.usize(..section.len());
            section[at] = rng.u8(..);
        }
        let payload: Vec<_> = (0..rng.u8(..40))
            .flat_map(|_| match rng.u8(..8) {
                0 => vec![0x15, 0, rng.u8(1..3), 0, 0, 0],
                1 => vec![rng.u8(..)],
                2..=4 => vec![rng.u8(..27)],
                _ => vec![rng.u8(..27), rng.u8(..4), 0, 0, 0],
            })
            .collect();
        tally.check_macro(&section, ID, &payload);
    }
    assert!(tally.printed > cases() / 20);
}
