//! Completes a macro call in the calling process, with the encoding and formatter that a GPU's get.

use std::io::{self, Write};
use std::vec::Vec;

use wavelibc_format::{Error, Out, Sites};
use wavelibc_wire::site::DOUBLES;

use super::Encode;
use super::encoder::Encoder;
use super::fields::Fields;
use crate::payload::Words;
use crate::{Stream, stderr, stdout};

/// A descriptor and its id.
#[derive(Clone, Copy)]
pub struct Site {
    /// The id.
    pub id: u64,
    /// The encoded descriptor.
    pub descriptor: &'static [u8],
}

/// A Rust-style call.
pub trait Call {
    /// Its site and its values.
    fn parts(self) -> (Site, impl Encode);
}

impl<V: Encode> Call for (Site, V) {
    fn parts(self) -> (Site, impl Encode) {
        self
    }
}

impl Words for Vec<u8> {
    const MAY_FORMAT: bool = true;

    fn word(&mut self, word: u32) {
        self.extend(word.to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.extend(bytes);
        self.resize(self.len().next_multiple_of(4), 0);
    }

    fn skip(&mut self, _: u32) -> bool {
        false
    }
}

/// What a GPU would send for one call, and the descriptors that its code object would hold.
pub struct Record {
    /// The id.
    pub id: u64,
    /// The arguments.
    pub payload: Vec<u8>,
    /// The descriptors of the call and of the shapes in it.
    pub section: Vec<u8>,
}

impl Record {
    fn new(id: u64, site: Site, encode: impl FnOnce(&mut Encoder<'_, Vec<u8>>)) -> Self {
        let mut payload = Vec::new();
        let mut encoder = Encoder::new(&mut payload);
        encode(&mut encoder);
        encoder.align();
        let mut descriptors = encoder.shapes;
        descriptors.push(site.descriptor);
        descriptors.sort_unstable();
        descriptors.dedup();
        Self {
            id,
            payload,
            section: descriptors.concat(),
        }
    }

    /// Encodes a C-style call.
    pub fn c<T: Fields>(site: Site, fields: T) -> Self {
        let id = if T::DOUBLES {
            site.id | DOUBLES
        } else {
            site.id
        };
        Self::new(id, site, |out| fields.encode(T::DOUBLES, out))
    }

    /// Encodes a Rust-style call.
    pub fn rust(call: impl Call) -> Self {
        let (site, values) = call.parts();
        Self::new(site.id, site, |out| values.encode(out))
    }

    /// Formats the call as the host would.
    pub fn render(&self, out: &mut dyn Out) -> Result<usize, Error> {
        let sites = Sites::parse(&self.section)?;
        let site = sites.get(self.id).ok_or(Error::Descriptor(0))?;
        sites.render(site, self.id, &self.payload, out)
    }

    fn print(&self, stream: Stream) {
        if cfg!(feature = "no-print") {
            return;
        }
        if stream != stdout() && stream != stderr() {
            return std::eprintln!(
                "wavelibc: on the CPU, the only streams are stdout() and stderr()"
            );
        }
        let mut out = Standard {
            is_error: stream == stderr(),
            text: Vec::new(),
        };
        match self.render(&mut out) {
            Ok(_) => out.spill(),
            Err(error) => std::eprintln!("wavelibc: {error}"),
        }
    }
}

struct Standard {
    is_error: bool,
    text: Vec<u8>,
}

impl Out for Standard {
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.text
    }

    /// The test harness captures only what passes through `std`'s macros, and they take only UTF-8.
    fn spill(&mut self) {
        // As on the GPU, the caller has no result in which to learn of a failed write.
        match (str::from_utf8(&self.text), self.is_error) {
            (Ok(text), false) => std::print!("{text}"),
            (Ok(text), true) => std::eprint!("{text}"),
            (Err(_), false) => _ = io::stdout().write_all(&self.text),
            (Err(_), true) => _ = io::stderr().write_all(&self.text),
        }
        self.text.clear();
    }
}

/// Completes `printf!` and `fprintf!`.
pub fn print_c(site: Site, stream: Stream, fields: impl Fields) {
    Record::c(site, fields).print(stream);
}

/// Completes a Rust-style call.
pub fn print_to(stream: Stream, call: impl Call) {
    Record::rust(call).print(stream);
}

/// Completes a failed assertion.
#[track_caller]
pub fn fail_with(call: impl Call) -> ! {
    let mut text = Vec::new();
    match Record::rust(call).render(&mut text) {
        Ok(_) => panic!("{}", std::string::String::from_utf8_lossy(&text)),
        Err(error) => panic!("assertion failed, and its message cannot be printed: {error}"),
    }
}
