//! The `wprintf` family. Its widths count characters, so texts are padded here. `snprintf` does the numbers.

use core::ffi::{VaList, c_char, c_int};
use core::ptr::null_mut;
use core::{iter, slice};

use wavelibc_wire::c_format::{ArgType, Conversion, Count, Flags, Piece, Pieces};
use wavelibc_wire::call::errno::{EILSEQ, EINVAL};
use wavelibc_wire::varargs::Plan;

use crate::arch::VARARGS;
use crate::errno::fail;
use crate::libc::buffer::Buffer;
use crate::libc::host::block;
use crate::libc::text::Text;
use crate::libc::wchar::characters;
use crate::libc::wchar::streams::{narrowed, put};
use crate::libc::writer::Writer;
use crate::libc::{Stream, snprintf, stdout, utf8, wchar_t, wmemcpy};

struct Printer<'a> {
    out: Buffer<wchar_t>,
    block: *const u8,
    offsets: &'a [u16],
}

impl Printer<'_> {
    /// # Safety
    /// The argument has this type.
    unsafe fn argument<T>(&self, index: u16) -> T {
        let offset = self.offsets.get(usize::from(index)).copied().unwrap_or(0);
        // SAFETY: the caller's promise, and the plan has its place.
        unsafe { self.block.add(offset.into()).cast::<T>().read_unaligned() }
    }

    fn widen(&mut self, bytes: impl Iterator<Item = u8>, most: usize) -> Option<()> {
        let mut bytes = bytes.peekable();
        for _ in 0..most {
            if bytes.peek().is_none() {
                break;
            }
            self.out.extend([utf8::decode(&mut bytes)
                .map_err(|_| fail(EILSEQ, ()))
                .ok()?])?;
        }
        Some(())
    }

    /// # Safety
    /// The arguments are those that the conversion names.
    unsafe fn convert(&mut self, conversion: Conversion) -> Option<()> {
        // SAFETY: the caller's promise, and the list has room for the padding after the text.
        unsafe {
            let count = |count, none| match count {
                Count::None => none,
                Count::Fixed(number) => number as c_int,
                Count::Argument(index) => self.argument(index),
            };
            let (width, precision) = (count(conversion.width, 0), count(conversion.precision, -1));
            let (index, start, most) = (
                conversion.argument,
                self.out.len(),
                usize::try_from(precision).unwrap_or(usize::MAX),
            );
            match conversion.arg_type {
                ArgType::String | ArgType::WideString if self.argument::<usize>(index) == 0 => {
                    self.widen(b"(null)".iter().copied(), if most < 6 { 0 } else { 6 })
                }
                ArgType::String => self.widen(Text::new(self.argument(index)), most),
                ArgType::WideString => self.out.extend(characters(self.argument(index)).take(most)),
                ArgType::Char => self.widen(iter::once(self.argument::<c_int>(index) as u8), 1),
                ArgType::WideChar => self.out.extend([self.argument(index)]),
                _ => return self.number(conversion, width, precision),
            }?;
            let len = self.out.len() - start;
            let spaces = (width.unsigned_abs() as usize).saturating_sub(len);
            self.out.extend(iter::repeat_n(b' '.into(), spaces))?;
            if width > 0 && !conversion.flags.contains(Flags::LEFT) {
                let field = self.out.start().add(start);
                field.add(spaces).copy_from(field, len);
                (0..spaces).for_each(|at| *field.add(at) = b' '.into());
            }
            Some(())
        }
    }

    /// # Safety
    /// As for [`Self::convert`].
    unsafe fn number(
        &mut self,
        conversion: Conversion,
        width: c_int,
        precision: c_int,
    ) -> Option<()> {
        let mut format = [0; 16];
        let mut out = Writer::new(&mut format);
        out.byte(b'%');
        let flags = (b"-+ #0".iter().enumerate())
            .filter(|(bit, _)| conversion.flags.bits() >> bit & 1 != 0);
        flags.for_each(|(_, &flag)| out.byte(flag));
        out.text(match (conversion.arg_type, conversion.integer_bytes) {
            (ArgType::Int, 1) => b"*.*hh",
            (ArgType::Int, 2) => b"*.*h",
            (ArgType::Long, _) => b"*.*l",
            _ => b"*.*",
        });
        out.byte(conversion.letter);
        let (format, index) = (format.as_ptr().cast(), conversion.argument);
        let (mut text, mut room) = (Buffer::<c_char>::new(), 64);
        // SAFETY: the caller's promise, and the list has that room. A `double` travels as its bits do.
        unsafe {
            loop {
                let place = text.reserve(room)?;
                let len = match conversion.arg_type {
                    ArgType::Int => snprintf(
                        place,
                        room,
                        format,
                        width,
                        precision,
                        self.argument::<c_int>(index),
                    ),
                    ArgType::Vector(..) => fail(EINVAL, -1),
                    _ => snprintf(
                        place,
                        room,
                        format,
                        width,
                        precision,
                        self.argument::<u64>(index),
                    ),
                };
                match usize::try_from(len).ok()? {
                    len if len < room => return self.widen(Text::new(place), len),
                    len => room = len + 1,
                }
            }
        }
    }
}

/// # Safety
/// `format` is a wide string, and the arguments are those that it names.
#[cold]
#[optimize(size)]
unsafe fn print(format: *const wchar_t, block: *const u8) -> Option<Buffer<wchar_t>> {
    // SAFETY: the caller's promise, and the list outlives the slice.
    unsafe {
        let bytes = narrowed(characters(format))?;
        let format = slice::from_raw_parts(bytes.start(), bytes.len() - 1);
        let Ok(plan) = Plan::new(format, VARARGS) else {
            // The host says what is wrong with it, and reads no argument.
            snprintf(null_mut(), 0, bytes.start().cast());
            return None;
        };
        let mut printer = Printer {
            out: Buffer::new(),
            block,
            offsets: plan.offsets(),
        };
        for piece in Pieces::new(format) {
            match piece.ok()? {
                Piece::Text(text) => printer.widen(text.iter().copied(), usize::MAX),
                Piece::Conversion(conversion) => printer.convert(conversion),
            }?;
        }
        Some(printer.out)
    }
}

/// As `printf`. It returns the number of characters.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub unsafe extern "C" fn wprintf(format: *const wchar_t, arguments: ...) -> c_int {
    // SAFETY: the caller passes a format with its arguments.
    unsafe { vwprintf(format, arguments) }
}

/// As `wprintf`, to a stream.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub unsafe extern "C" fn fwprintf(stream: Stream, format: *const wchar_t, arguments: ...) -> c_int {
    // SAFETY: the caller passes a format with its arguments.
    unsafe { vfwprintf(stream, format, arguments) }
}

/// As `snprintf`, but it returns -1 if the text does not fit.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub unsafe extern "C" fn swprintf(
    to: *mut wchar_t,
    room: usize,
    format: *const wchar_t,
    arguments: ...
) -> c_int {
    // SAFETY: the caller passes that room, and a format with its arguments.
    unsafe { vswprintf(to, room, format, arguments) }
}

/// `wprintf` with a `va_list`.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub unsafe extern "C" fn vwprintf(format: *const wchar_t, arguments: VaList) -> c_int {
    // SAFETY: the caller passes a format with its arguments.
    unsafe { vfwprintf(stdout(), format, arguments) }
}

/// `fwprintf` with a `va_list`.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub unsafe extern "C" fn vfwprintf(
    stream: Stream,
    format: *const wchar_t,
    arguments: VaList,
) -> c_int {
    // SAFETY: the caller passes a format with its arguments, and the list has these characters.
    unsafe {
        let Some(text) = print(format, block(arguments)) else {
            return -1;
        };
        put((0..text.len()).map(|at| *text.start().add(at)), stream)
            .map_or(-1, |()| text.len() as c_int)
    }
}

/// `swprintf` with a `va_list`.
/// Declared if `C >= 1999 || XOPEN >= 500`.
pub unsafe extern "C" fn vswprintf(
    to: *mut wchar_t,
    room: usize,
    format: *const wchar_t,
    arguments: VaList,
) -> c_int {
    // SAFETY: the caller passes that room, and a format with its arguments.
    unsafe {
        let Some(text) = print(format, block(arguments)).filter(|_| room > 0) else {
            return -1;
        };
        let len = text.len().min(room - 1);
        *wmemcpy(to, text.start(), len).add(len) = 0;
        if len == text.len() { len as c_int } else { -1 }
    }
}
