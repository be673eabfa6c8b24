//! `%s` and `%ls`

use super::arguments::wide;
use super::field::Field;
use crate::Error;
use crate::writer::Writer;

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
        let encoded = wide(u32::from_le_bytes(code))?;
        if len + encoded.bytes().len() > limit {
            break;
        }
        len += encoded.bytes().len();
        visit(encoded.bytes())?;
    }
    Ok(len)
}
