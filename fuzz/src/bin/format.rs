//! Any bytes as a format in C's syntax and in Rust's, with any bytes as its arguments.

#![no_main]

use wavelibc_format::{CFormat, Out, Sites};
use wavelibc_wire::site::{Descriptor, Kind};
use wavelibc_wire::varargs::Layout;

#[derive(Default)]
struct Counter {
    buffer: Vec<u8>,
    spilled: usize,
}

impl Out for Counter {
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.buffer
    }

    fn spill(&mut self) {
        self.spilled += self.buffer.drain(..).len();
    }
}

/// A call writes as many bytes as it says, and none if it fails.
fn check(render: impl FnOnce(&mut Counter) -> Result<usize, wavelibc_format::Error>) {
    let mut out = Counter::default();
    let len = render(&mut out).unwrap_or(0);
    assert_eq!(out.spilled + out.buffer.len(), len);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&len, rest)) = input.split_first() else {
        return;
    };
    let (text, arguments) = rest.split_at(rest.len().min(len.into()));
    for layout in [Layout::Packed, Layout::Natural] {
        if let Ok(format) = CFormat::parse(text, layout) {
            let strings: Vec<_> = (0..format.strings().len())
                .map(|index| arguments.get(4 * index..))
                .collect();
            check(|out| format.render(arguments, &strings, out));
            let _ = format.arguments(arguments, &strings);
        }
    }
    for kind in [Kind::C, Kind::Rust] {
        let descriptor = Descriptor {
            kind,
            text,
            file: "k.rs",
            line: 1,
            column: 1,
        };
        let Ok(sites) = Sites::parse(&descriptor.encode::<320>()) else {
            continue;
        };
        let site = sites.get(descriptor.id()).unwrap();
        let id = descriptor.id() | u64::from(len & 1);
        check(|out| sites.render(site, id, arguments, out));
        let _ = sites.arguments(site, id, arguments);
    }
});
