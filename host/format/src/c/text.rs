//! `%c %s %lc %ls`

use super::arguments::Character;
use super::field::Field;
use crate::Error;
use crate::writer::Writer;

/// The bytes of one character.
pub(super) struct Encoded {
    bytes: [u8; 6],
    len: usize,
}

impl Encoded {
    pub(super) fn new(character: Character) -> Result<Self, Error> {
        match character {
            Character::Byte(byte) => Ok(Self {
                bytes: [byte; 6],
                len: 1,
            }),
            Character::Wide(code) => Self::utf8(code),
        }
    }

    /// UTF-8 as glibc has it: anything of 31 bits but a surrogate, so more than a Rust `char`.
    #[inline]
    fn utf8(mut code: u32) -> Result<Self, Error> {
        let len = match code {
            0..0x80 => {
                return Ok(Self {
                    bytes: [code as u8; 6],
                    len: 1,
                });
            }
            0xd800..0xe000 | 0x8000_0000.. => return Err(Error::WideCharacter(code)),
            _ => code.ilog2().div_ceil(5) as usize,
        };
        let mut bytes = [0; 6];
        for byte in bytes[1..len].iter_mut().rev() {
            *byte = 0x80 | (code & 0x3f) as u8;
            code >>= 6;
        }
        bytes[0] = !(0xff >> len) | code as u8;
        Ok(Self { bytes, len })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

#[inline]
pub(super) fn write_string(writer: &mut Writer, field: &Field, string: Option<&[u8]>) {
    const NULL: &[u8] = b"(null)";
    let limit = field.precision.unwrap_or(usize::MAX);
    let shown = match string {
        Some(bytes) => &bytes[..bytes.len().min(limit)],
        None if limit >= NULL.len() => NULL,
        None => b"",
    };
    field.text(writer, None, shown);
}

pub(super) fn write_wide_string(
    writer: &mut Writer,
    field: &Field,
    string: Option<&[u8]>,
) -> Result<(), Error> {
    let Some(string) = string else {
        write_string(writer, field, None);
        return Ok(());
    };
    let len = if field.width == 0 {
        0
    } else {
        each_wide(string, field.precision, |_| Ok(()))?
    };
    let after = field.open(writer, None, b"", len, false);
    each_wide(string, field.precision, |bytes| {
        bytes.iter().for_each(|&byte| writer.buffer.push(byte));
        writer.checkpoint()
    })?;
    writer.fill(b' ', after);
    Ok(())
}

/// Visits the UTF-8 of each whole character within `precision` bytes, and returns their length.
pub(super) fn each_wide(
    string: &[u8],
    precision: Option<usize>,
    mut visit: impl FnMut(&[u8]) -> Result<(), Error>,
) -> Result<usize, Error> {
    let limit = precision.unwrap_or(usize::MAX);
    let mut len = 0;
    for &code in string.as_chunks().0 {
        if len == limit {
            break;
        }
        let encoded = Encoded::utf8(u32::from_le_bytes(code))?;
        if len + encoded.len > limit {
            break;
        }
        len += encoded.len;
        visit(encoded.bytes())?;
    }
    Ok(len)
}
