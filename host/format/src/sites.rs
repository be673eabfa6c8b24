//! The call sites of a code object.

use std::collections::BTreeSet;

use wavelibc_wire::site::{DOUBLES, Descriptor, Kind, UPLOADED};
use wavelibc_wire::value::KNOWN_SHAPES;
use wavelibc_wire::varargs::Layout;

use crate::c::{CFormat, Columns, MacroFormat};
use crate::rust::{RustFormat, Shape};
use crate::{Error, Out, Value};

/// One macro call in a kernel's source.
#[derive(Clone, Debug)]
pub struct Site {
    id: u64,
    format: Box<[u8]>,
    file: Box<str>,
    line: u32,
    formats_on_device: bool,
    parsed: Parsed,
}

#[derive(Clone, Debug)]
enum Parsed {
    C(MacroFormat),
    Rust(RustFormat),
    Variadic(CFormat),
}

impl Site {
    fn parse(id: u64, descriptor: &Descriptor, formats_on_device: bool) -> Result<Self, Error> {
        let Descriptor {
            kind,
            text,
            file,
            line,
            column,
        } = *descriptor;
        let parsed = match kind {
            Kind::C => Parsed::C(MacroFormat::parse(text)?),
            Kind::Variadic => Parsed::Variadic(CFormat::parse(text, Layout::Packed)?),
            Kind::Located => Parsed::Rust(RustFormat::parse(
                &format!("[{file}:{line}:{column}]"),
                text,
            )?),
            _ => Parsed::Rust(RustFormat::parse("", text)?),
        };
        Ok(Self {
            id,
            format: text.into(),
            file: file.into(),
            line,
            formats_on_device,
            parsed,
        })
    }

    /// The id, which is unique within a code object.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The format, in C's or Rust's syntax.
    pub fn format(&self) -> &[u8] {
        &self.format
    }

    /// The source file, as `file!()` names it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line in that file.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Whether it has a value that the kernel formats itself, with `core::fmt`.
    pub fn formats_on_device(&self) -> bool {
        self.formats_on_device
    }

    /// Whether it stands for calls of a C function, and so has no place in the source.
    #[doc(hidden)]
    #[inline]
    pub fn is_variadic(&self) -> bool {
        matches!(self.parsed, Parsed::Variadic(_))
    }

    /// Whether a record with this `id` has a payload that starts with an upload.
    #[doc(hidden)]
    #[inline]
    pub fn is_uploaded(&self, id: u64) -> bool {
        id & UPLOADED != 0 && matches!(self.parsed, Parsed::Rust(_))
    }
}

/// The call sites of one code object, with their formats parsed.
#[derive(Clone, Debug, Default)]
pub struct Sites {
    /// The macros', ordered by file and line, and then the C functions'.
    sites: Vec<Site>,
    macros: usize,
    /// Each id with its index in `sites`, ordered by id.
    by_id: Vec<(u64, usize)>,
    /// Ordered by id.
    shapes: Vec<Shape>,
}

impl Sites {
    /// Reads a run of descriptors, which may be repeated or have zero bytes between them.
    pub fn parse(section: &[u8]) -> Result<Self, Error> {
        let mut descriptors = Vec::new();
        let mut offset = 0;
        while let Some(padding) = section[offset..].iter().position(|&byte| byte != 0) {
            offset += padding;
            let (id, descriptor) =
                Descriptor::decode(&section[offset..]).ok_or(Error::Descriptor(offset))?;
            descriptors.push((id, descriptor, offset));
            offset += descriptor.encoded_len();
        }
        descriptors.sort_by_key(|&(id, ..)| id);
        descriptors.dedup_by_key(|&mut (id, descriptor, _)| (id, descriptor));
        if let Some(pair) = descriptors
            .array_windows()
            .find(|[first, second]| first.0 == second.0)
        {
            return Err(Error::SameId(Box::new(pair.map(|(_, at, _)| {
                format!("{}:{}", at.file.escape_debug(), at.line)
            }))));
        }

        let marks = descriptors.extract_if(.., |(_, at, _)| at.kind == Kind::OnDevice);
        let marked: BTreeSet<_> = marks.map(|(_, at, _)| at.text).collect();
        let (shapes, mut calls): (Vec<_>, _) = descriptors
            .into_iter()
            .partition(|(_, at, _)| at.kind == Kind::Shape);
        let known = (0..)
            .zip(KNOWN_SHAPES)
            .map(|(id, text)| (id, text.as_bytes(), 0));
        let shapes = known
            .chain(shapes.iter().map(|&(id, at, offset)| (id, at.text, offset)))
            .map(|(id, text, offset)| Shape::parse(id, text).ok_or(Error::Descriptor(offset)))
            .collect::<Result<_, _>>()?;
        calls.sort_by_key(|(_, at, _)| (at.kind == Kind::Variadic, at.file, at.line, at.column));
        let sites: Vec<_> = calls
            .iter()
            .map(|(id, at, _)| Site::parse(*id, at, marked.contains(&id.to_le_bytes()[..])))
            .collect::<Result<_, _>>()?;
        let mut by_id: Vec<_> = sites.iter().map(Site::id).zip(0..).collect();
        by_id.sort_unstable();
        Ok(Self {
            macros: sites.partition_point(|site| !site.is_variadic()),
            sites,
            by_id,
            shapes,
        })
    }

    /// The site of every macro, ordered by file and line.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Site> {
        self.sites[..self.macros].iter()
    }

    /// The site that a record's `id` names.
    #[inline]
    pub fn get(&self, id: u64) -> Option<&Site> {
        let found = self
            .by_id
            .binary_search_by_key(&(id & !DOUBLES), |&(id, _)| id)
            .ok()?;
        Some(&self.sites[self.by_id[found].1])
    }

    /// Appends the text of one lane's call to `out` and returns its length, or appends nothing.
    ///
    /// `id` is the record's. Bytes of `payload` after the last argument are ignored.
    #[inline(always)]
    pub fn render(
        &self,
        site: &Site,
        id: u64,
        payload: &[u8],
        out: &mut dyn Out,
    ) -> Result<usize, Error> {
        match &site.parsed {
            Parsed::C(format) => format.render(id & DOUBLES != 0, payload, out),
            Parsed::Rust(format) => format.render(&self.shapes, payload, out),
            Parsed::Variadic(format) => format.render_payload(payload, out),
        }
    }

    /// Formats several lanes' calls together, which is faster than [rendering](Self::render) each.
    ///
    /// Only common conversions of numbers allow it, so `columns` may hold some of the calls, or none.
    pub fn prepare(&self, site: &Site, id: u64, payloads: &[&[u8]], columns: &mut Columns) {
        columns.clear();
        match &site.parsed {
            Parsed::C(format) => format.prepare(id & DOUBLES != 0, payloads, columns),
            Parsed::Variadic(format) => format.prepare(payloads, columns),
            Parsed::Rust(_) => {}
        }
    }

    /// The values of one lane's call: one per argument of a C format, or per placeholder of a Rust one.
    pub fn arguments(&self, site: &Site, id: u64, payload: &[u8]) -> Result<Vec<Value>, Error> {
        match &site.parsed {
            Parsed::C(format) => format.arguments(id & DOUBLES != 0, payload),
            Parsed::Rust(format) => format.arguments(&self.shapes, payload),
            Parsed::Variadic(format) => format.arguments_in_payload(payload),
        }
    }
}
