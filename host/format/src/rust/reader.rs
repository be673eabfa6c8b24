//! Reads the tagged values of a Rust-style payload.

use std::ffi::CStr;
use std::sync::LazyLock;
use std::time::Duration;

use wavelibc_wire::rust_format::Count;
use wavelibc_wire::value::{END_OF_TEXT, Tag, widen_half};

use super::Shape;
use crate::{Error, Value};

/// Bounds the recursion that a payload can cause.
const MAX_DEPTH: usize = 128;

pub(super) enum Node<'a> {
    Integer(Integer),
    F16(u16),
    F32(f32),
    F64(f64),
    Bool(bool),
    Char(char),
    Pointer(u64),
    Str(&'a str),
    CStr(&'a CStr),
    /// What the device has formatted.
    Text(&'a str),
    Duration(Duration),
    /// The next value, with only the precision.
    Plain,
    /// The next two values are its parts.
    Complex,
    /// Its members are the next values.
    Group(Group<'a>),
}

#[derive(Clone, Copy)]
pub(super) struct Integer {
    /// Zero-extended, also if it is negative.
    pub(super) bits: u128,
    pub(super) magnitude: u128,
    pub(super) negative: bool,
    signed: bool,
}

pub(super) struct Group<'a> {
    pub(super) kind: GroupKind<'a>,
    pub(super) len: usize,
    /// The type of members that have no tag of their own.
    pub(super) element: Option<Tag>,
}

#[derive(Clone, Copy)]
pub(super) enum GroupKind<'a> {
    List,
    Tuple,
    /// With nothing around or between the members.
    Joined,
    /// `field_names` is empty if the fields are numbered.
    Named {
        name: &'a str,
        field_names: &'a [String],
    },
}

pub(super) struct Reader<'a> {
    payload: &'a [u8],
    at: usize,
    shapes: &'a [Shape],
}

impl<'a> Reader<'a> {
    pub(super) fn new(payload: &'a [u8], shapes: &'a [Shape]) -> Self {
        Self {
            payload,
            at: 0,
            shapes,
        }
    }

    #[inline]
    fn slice(&mut self, len: usize) -> Result<&'a [u8], Error> {
        let Some(bytes) = self.payload.get(self.at..self.at + len) else {
            return Err(Error::TRUNCATED);
        };
        self.at += len;
        Ok(bytes)
    }

    /// A little-endian number of `N` bytes.
    #[inline]
    fn number<const N: usize>(&mut self) -> Result<u128, Error> {
        let mut bytes = [0; 16];
        bytes[..N].copy_from_slice(self.slice(N)?);
        Ok(u128::from_le_bytes(bytes))
    }

    #[inline]
    fn integer<const N: usize>(&mut self, signed: bool) -> Result<Node<'a>, Error> {
        let bits = self.number::<N>()?;
        let extended = (bits << (128 - 8 * N)) as i128 >> (128 - 8 * N);
        let negative = signed && extended < 0;
        let magnitude = if negative {
            extended.unsigned_abs()
        } else {
            bits
        };
        Ok(Node::Integer(Integer {
            bits,
            magnitude,
            negative,
            signed,
        }))
    }

    #[inline]
    fn tag(&mut self) -> Result<Tag, Error> {
        loop {
            match self.number::<1>()? as u8 {
                0 => {}
                byte => {
                    return Tag::from_byte(byte)
                        .ok_or(Error::Arguments("a value has an unknown type"));
                }
            }
        }
    }

    /// The length of a run that starts at the next word.
    fn run_len(&mut self) -> Result<usize, Error> {
        let len = self.number::<4>()? as usize;
        self.at = self.at.next_multiple_of(4);
        Ok(len)
    }

    fn text(&mut self) -> Result<&'a str, Error> {
        let rest = self.payload.get(self.at..).unwrap_or_default();
        let len = rest
            .iter()
            .position(|&byte| byte == END_OF_TEXT)
            .ok_or(Error::TRUNCATED)?;
        self.at += len + 1;
        str::from_utf8(&rest[..len]).map_err(|_| Error::Arguments("a text is not UTF-8"))
    }

    /// The next value, which lies in `depth` groups. It has a tag unless `known` is its type.
    #[inline]
    pub(super) fn node(&mut self, known: Option<Tag>, depth: usize) -> Result<Node<'a>, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::Arguments("a value is nested more than 128 deep"));
        }
        let group = |kind, len| {
            Node::Group(Group {
                kind,
                len,
                element: None,
            })
        };
        let named = |name, len, field_names| group(GroupKind::Named { name, field_names }, len);
        Ok(match known.map_or_else(|| self.tag(), Ok)? {
            tag @ (Tag::U8 | Tag::I8) => self.integer::<1>(tag == Tag::I8)?,
            tag @ (Tag::U16 | Tag::I16) => self.integer::<2>(tag == Tag::I16)?,
            tag @ (Tag::U32 | Tag::I32) => self.integer::<4>(tag == Tag::I32)?,
            tag @ (Tag::U64 | Tag::I64) => self.integer::<8>(tag == Tag::I64)?,
            tag @ (Tag::U128 | Tag::I128) => self.integer::<16>(tag == Tag::I128)?,
            Tag::F16 => Node::F16(self.number::<2>()? as u16),
            Tag::F32 => Node::F32(f32::from_bits(self.number::<4>()? as u32)),
            Tag::F64 => Node::F64(f64::from_bits(self.number::<8>()? as u64)),
            Tag::Bool => Node::Bool(self.number::<1>()? != 0),
            Tag::Char => Node::Char(
                char::from_u32(self.number::<4>()? as u32)
                    .ok_or(Error::Arguments("a char is not Unicode"))?,
            ),
            Tag::Pointer => Node::Pointer(self.number::<8>()? as u64),
            _ if known.is_some() => {
                return Err(Error::Arguments("a list of scalars holds something else"));
            }
            Tag::Str => {
                let len = self.run_len()?;
                Node::Str(
                    str::from_utf8(self.slice(len)?)
                        .map_err(|_| Error::Arguments("a str is not UTF-8"))?,
                )
            }
            Tag::CStr => {
                let len = self.run_len()?;
                let text = CStr::from_bytes_with_nul(self.slice(len)?);
                Node::CStr(text.map_err(|_| Error::Arguments("a CStr does not end at its NUL"))?)
            }
            Tag::Text => Node::Text(self.text()?),
            Tag::Duration => match (self.number::<8>()?, self.number::<4>()?) {
                (seconds, nanos @ ..1_000_000_000) => {
                    Node::Duration(Duration::new(seconds as u64, nanos as u32))
                }
                _ => return Err(Error::Arguments("a duration has too many nanoseconds")),
            },
            Tag::Plain => Node::Plain,
            Tag::Complex => Node::Complex,
            Tag::Joined => group(GroupKind::Joined, self.number::<1>()? as usize),
            Tag::SlicePointer => {
                static FIELDS: LazyLock<[String; 2]> =
                    LazyLock::new(|| ["addr", "metadata"].map(String::from));
                named("Pointer", 2, &*FIELDS)
            }
            Tag::List => group(GroupKind::List, self.number::<4>()? as usize),
            Tag::Scalars => Node::Group(Group {
                kind: GroupKind::List,
                element: Some(self.tag()?),
                len: self.run_len()?,
            }),
            Tag::Tuple => group(GroupKind::Tuple, self.number::<1>()? as usize),
            Tag::Shape => {
                let id = self.number::<5>()? as u64;
                let found = self.shapes.binary_search_by_key(&id, |shape| shape.id);
                let shape = &self.shapes
                    [found.map_err(|_| Error::Arguments("a struct or variant is unknown"))?];
                named(&shape.name, shape.len, &shape.field_names)
            }
            Tag::None => named("None", 0, &[]),
            Tag::Some => named("Some", 1, &[]),
            Tag::Ok => named("Ok", 1, &[]),
            Tag::Err => named("Err", 1, &[]),
        })
    }

    #[inline]
    pub(super) fn count(&mut self, count: Count) -> Result<Option<usize>, Error> {
        match count {
            Count::None => Ok(None),
            Count::Fixed(number) => Ok(Some(number.into())),
            Count::Argument(_) => match self.node(None, 0)? {
                Node::Integer(Integer {
                    bits: bits @ ..=0xffff,
                    ..
                }) => Ok(Some(bits as usize)),
                _ => Err(Error::Arguments("a width or precision is at most 65535")),
            },
        }
    }

    pub(super) fn value(&mut self, known: Option<Tag>, depth: usize) -> Result<Value, Error> {
        Ok(match self.node(known, depth)? {
            Node::Integer(Integer {
                magnitude,
                negative: true,
                ..
            }) => Value::Signed((magnitude as i128).wrapping_neg()),
            Node::Integer(Integer {
                magnitude,
                signed: true,
                ..
            }) => Value::Signed(magnitude as i128),
            Node::Integer(Integer { magnitude, .. }) => Value::Unsigned(magnitude),
            Node::F16(bits) => Value::F32(widen_half(bits)),
            Node::F32(value) => Value::F32(value),
            Node::F64(value) => Value::F64(value),
            Node::Bool(value) => Value::Bool(value),
            Node::Char(value) => Value::Text(value.to_string().into()),
            Node::Pointer(address) => Value::Pointer(address),
            Node::Str(text) | Node::Text(text) => Value::Text(text.into()),
            Node::CStr(text) => Value::Text(text.to_bytes().into()),
            Node::Duration(duration) => Value::F64(duration.as_secs_f64()),
            Node::Plain => self.value(None, depth + 1)?,
            Node::Complex => Value::List(vec![
                self.value(None, depth + 1)?,
                self.value(None, depth + 1)?,
            ]),
            Node::Group(group) => {
                let members: Vec<_> = (0..group.len)
                    .map(|_| self.value(group.element, depth + 1))
                    .collect::<Result<_, _>>()?;
                match group.kind {
                    GroupKind::List | GroupKind::Tuple | GroupKind::Joined => Value::List(members),
                    GroupKind::Named { name, field_names } => Value::Named {
                        name: name.into(),
                        fields: (0..)
                            .map(|i| field_names.get(i).cloned())
                            .zip(members)
                            .collect(),
                    },
                }
            }
        })
    }
}
