//! `--arg TYPE:VALUE`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use wavelibc_c_api::flags::parse;
use wavelibc_host::{Arg, Buffer, Gpu};

use crate::error::{Error, Result, check_writable};
use crate::save::save;

pub const HELP: &str = "\
A kernel argument; repeat it in order.
  i32:-7  u64:0xff  f32:1.5  bool:true  a scalar (i8 to i128, u8 to u128, isize, usize, f64)
  buf:SIZE                              a buffer of zeros
  str:TEXT                              a buffer with a C string
  in:FILE                               a buffer with a file's bytes
  out:SIZE:FILE                         a buffer of zeros, saved afterwards
  inout:FILE[:OTHER]                    a file's bytes, saved afterwards to it or to OTHER
  struct:u8:1,[f32:2,f32:3],buf:4K      a structure of these, laid out as in C; [...] nests";

/// How much is read from a pipe or a device, which may have no end.
const MAX_STREAM_SIZE: u64 = 1 << 30;

#[derive(Clone)]
pub enum Argument {
    Scalar(Arg<'static>),
    Buffer {
        contents: Contents,
        save: Option<PathBuf>,
    },
    Structure(Vec<Argument>),
}

#[derive(Clone)]
pub enum Contents {
    Zeros(usize),
    Text(String),
    File(PathBuf),
}

/// An argument that is ready for a launch.
pub enum Placed {
    Scalar(Arg<'static>),
    Buffer(Buffer<u8>, Option<PathBuf>),
    Structure(Vec<Placed>),
}

impl FromStr for Argument {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Argument, String> {
        let (kind, value) = text
            .split_once(':')
            .ok_or("expected TYPE:VALUE, such as u32:7 or buf:4K")?;
        let (contents, save) = match kind {
            "buf" | "buffer" | "zeros" => (Contents::Zeros(parse::size(value)?), None),
            "str" => (Contents::Text(format!("{value}\0")), None),
            "in" => (Contents::File(value.into()), None),
            "out" => {
                let (size, file) = value.split_once(':').ok_or("expected out:SIZE:FILE")?;
                (Contents::Zeros(parse::size(size)?), Some(file.into()))
            }
            "inout" => {
                let (from, to) = value.split_once(':').unwrap_or((value, value));
                (Contents::File(from.into()), Some(to.into()))
            }
            "struct" => return structure(value),
            _ => return scalar(kind, value.trim()).map(Argument::Scalar),
        };
        Ok(Argument::Buffer { contents, save })
    }
}

/// Fields with commas between them. A list in square brackets is one field.
fn structure(list: &str) -> std::result::Result<Argument, String> {
    const MAX_DEPTH: i32 = 32;
    let (mut depth, mut is_balanced) = (0, true);
    let ends_a_field = |letter| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        is_balanced &= (0..=MAX_DEPTH).contains(&depth);
        letter == ',' && depth == 0
    };
    let fields: Vec<&str> = list.split(ends_a_field).map(str::trim_start).collect();
    if depth != 0 || !is_balanced {
        return Err(format!(
            "square brackets must pair up, at most {MAX_DEPTH} deep"
        ));
    }
    let field = |text: &str| match text
        .strip_prefix('[')
        .and_then(|rest| rest.trim_end().strip_suffix(']'))
    {
        Some(inner) => structure(inner),
        None if text.starts_with("struct:") => {
            Err("put a nested structure in square brackets".into())
        }
        None => text.parse().map_err(|why| format!("field {text:?}: {why}")),
    };
    let fields = fields
        .into_iter()
        .map(field)
        .collect::<std::result::Result<_, _>>();
    fields.map(Argument::Structure)
}

fn scalar(kind: &str, value: &str) -> std::result::Result<Arg<'static>, String> {
    let plain = value.replace('_', "").to_ascii_lowercase();
    let (sign, magnitude) = plain.split_at(usize::from(plain.starts_with(['-', '+'])));
    let (radix, digits) = match magnitude.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, magnitude),
    };
    macro_rules! by_type {
        ($($integer:ident)*; $($float:ident)*) => {
            match kind {
                $(stringify!($integer) => $integer::from_str_radix(&format!("{sign}{digits}"), radix)
                    .map(Arg::from)
                    .map_err(|_| format!("expected a whole number from {} to {}", $integer::MIN, $integer::MAX)),)*
                $(stringify!($float) => (plain.parse::<$float>().ok())
                    .filter(|number| !number.is_infinite() || magnitude.starts_with("inf"))
                    .map(Arg::from)
                    .ok_or_else(|| format!("expected a number within the range of {kind}, such as 1.5")),)*
                "bool" => match plain.as_str() {
                    "true" | "1" => Ok(true.into()),
                    "false" | "0" => Ok(false.into()),
                    _ => Err("expected true or false".into()),
                },
                _ => Err(format!(
                    "unknown type {kind:?}: expected i8 to i128, u8 to u128, isize, usize, f32, f64, bool, buf, str, in, out, inout or struct"
                )),
            }
        };
    }
    by_type!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize; f32 f64)
}

impl Argument {
    /// Refuses files that are not there, before anything is built.
    pub fn check(&self) -> Result {
        let (contents, save) = match self {
            Argument::Scalar(_) => return Ok(()),
            Argument::Structure(fields) => return fields.iter().try_for_each(Argument::check),
            Argument::Buffer { contents, save } => (contents, save),
        };
        if let Contents::File(path) = contents {
            fs::metadata(path).map_err(Error::cannot("read", path))?;
        }
        save.as_deref().map_or(Ok(()), check_writable)
    }

    pub fn place(&self, gpu: &Gpu) -> Result<Placed> {
        let (contents, save) = match self {
            Argument::Scalar(value) => return Ok(Placed::Scalar(value.clone())),
            Argument::Structure(fields) => {
                let placed = fields.iter().map(|field| field.place(gpu));
                return placed.collect::<Result<_>>().map(Placed::Structure);
            }
            Argument::Buffer { contents, save } => (contents, save.clone()),
        };
        let buffer = match contents {
            Contents::Zeros(size) => gpu.buffer(*size),
            Contents::Text(text) => gpu.buffer_from(text.as_bytes()),
            Contents::File(path) => {
                gpu.buffer_from(&read(path).map_err(Error::cannot("read", path))?)
            }
        };
        let buffer = buffer.map_err(|error| {
            Error::wrong(format!("cannot make the buffer of an --arg: {error}"))
        })?;
        Ok(Placed::Buffer(buffer, save))
    }
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let limit = file.metadata()?.len().max(MAX_STREAM_SIZE);
    let mut bytes = Vec::new();
    if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(std::io::Error::other(
            "a pipe or a device may give at most 1 GiB",
        ));
    }
    Ok(bytes)
}

impl Placed {
    pub fn arg(&self) -> Arg<'_> {
        match self {
            Placed::Scalar(value) => value.clone(),
            Placed::Buffer(buffer, _) => buffer.into(),
            Placed::Structure(fields) => {
                let mut bytes = Vec::new();
                for field in fields {
                    bytes.resize(bytes.len().next_multiple_of(field.alignment()), 0);
                    bytes.extend(field.arg().as_bytes());
                }
                bytes.resize(bytes.len().next_multiple_of(self.alignment()), 0);
                Arg::bytes(&bytes)
            }
        }
    }

    fn alignment(&self) -> usize {
        match self {
            Placed::Structure(fields) => fields.iter().map(Placed::alignment).fold(1, usize::max),
            _ => self.arg().as_bytes().len(),
        }
    }

    pub fn save(&self) -> Result {
        let (buffer, path) = match self {
            Placed::Buffer(buffer, Some(path)) => (buffer, path),
            Placed::Structure(fields) => return fields.iter().try_for_each(Placed::save),
            _ => return Ok(()),
        };
        let bytes = buffer.to_vec().map_err(Error::unsaved(path))?;
        save(path, &bytes).map_err(Error::unsaved(path))
    }
}
