//! Rewrites a call into one that LLVM's server prints as glibc would print the original.
//!
//! That server has no vectors, numbered arguments, wide characters or `'` flag, spells null
//! pointers its own way, and ends a string at a NUL. So arguments are put in order, vectors become
//! their elements, and the rest becomes text of the format. A call that needs none of this comes
//! out as it went in, but for a `*` in the place of each width and precision.

use wavelibc_wire::c_format::{ArgType, Conversion, Count, Element, Flags, Piece, Pieces};
use wavelibc_wire::value::{UNICODE_CHAR, Utf8, widen_half};

use super::arguments::{Call, Encoding, Place, next_piece};
use super::port::Window;

/// The server counts in an `int`, and holds a call's whole text.
const MAX_TEXT: u64 = 1 << 30;

/// The strings that the server will ask for. The pointer to each is its number, from 1.
pub struct Strings<'a> {
    pub count: u32,
    pub wanted: &'a [u8],
}

pub struct Translation<'a, 'w> {
    call: Call<'a>,
    format: &'w mut Window,
    block: &'w mut Window,
    wanted: u32,
    strings: Strings<'a>,
    /// The length of the format, and of the widths, precisions and strings so far.
    bulk: u64,
}

/// A conversion's options, with every `*` replaced by its argument.
struct Field {
    flags: Flags,
    width: u32,
    precision: Option<u32>,
}

impl<'a> Translation<'a, '_> {
    /// Writes the new format and its packed arguments, and finds string number `wanted`.
    /// `None` if the call must be refused.
    #[cold]
    #[inline(never)]
    #[optimize(size)]
    pub fn run(
        call: &Call<'a>,
        format: &mut Window,
        block: &mut Window,
        wanted: u32,
    ) -> Option<Strings<'a>> {
        let strings = Strings {
            count: 0,
            wanted: &[],
        };
        let mut translation = Translation {
            call: *call,
            format,
            block,
            wanted,
            strings,
            bulk: call.format.len() as u64,
        };
        let mut pieces = Pieces::new(call.format);
        while let Some(piece) = next_piece(&mut pieces) {
            match piece? {
                Piece::Text(text) => translation.text(text),
                Piece::Conversion(conversion) => translation.conversion(&conversion)?,
            }
        }
        (translation.bulk <= MAX_TEXT).then_some(translation.strings)
    }

    fn int(&mut self, value: u32) {
        self.block.put(&value.to_le_bytes());
    }

    fn long(&mut self, value: u64) {
        self.block.put(&value.to_le_bytes());
    }

    /// Has no path that panics: a panic's report comes back here.
    #[cold]
    #[optimize(size)]
    fn text(&mut self, mut text: &[u8]) {
        loop {
            let plain = text.iter().position(|&byte| byte == b'%' || byte == 0);
            let Some((plain, [special, rest @ ..])) =
                plain.and_then(|len| text.split_at_checked(len))
            else {
                return self.format.put(text);
            };
            self.format.put(plain);
            self.format.put(if *special == 0 { b"%c" } else { b"%%" });
            self.block.put(if *special == 0 { &[0; 4] } else { &[] });
            text = rest;
        }
    }

    /// Writes the padding of a value of `len` bytes, if it belongs on this side.
    #[cold]
    fn pad(&mut self, field: &Field, len: u32, after: bool) {
        if field.width > len && field.flags.contains(Flags::LEFT) == after {
            self.format.put(b"%*c");
            self.int(field.width - len);
            self.int(b' '.into());
        }
    }

    /// Writes a conversion up to its length and letter.
    #[cold]
    #[optimize(size)]
    fn options(&mut self, field: &Field) {
        self.format.put(b"%");
        // In the order of their bits, which leaves out `'`.
        for (bit, flag) in b"-+ #0".iter().enumerate() {
            if field.flags.bits() >> bit & 1 != 0 {
                self.format.put(core::slice::from_ref(flag));
            }
        }
        if field.width > 0 {
            self.format.put(b"*");
            self.int(field.width);
        }
        if let Some(precision) = field.precision {
            self.format.put(b".*");
            self.int(precision);
        }
    }

    fn count(&mut self, count: Count) -> Option<Option<i32>> {
        Some(match count {
            Count::None => None,
            Count::Fixed(number) => Some(number as i32),
            Count::Argument(index) => {
                // SAFETY: the format says that this argument is an `int`.
                Some(unsafe { self.call.locate(index, ArgType::Int)?.read(0) })
            }
        })
    }

    fn conversion(&mut self, conversion: &Conversion) -> Option<()> {
        let width = self.count(conversion.width)?.unwrap_or(0);
        let precision = self
            .count(conversion.precision)?
            .and_then(|precision| precision.try_into().ok());
        let flags = if width < 0 {
            conversion.flags | Flags::LEFT
        } else {
            conversion.flags
        };
        let field = &Field {
            flags,
            width: width.unsigned_abs(),
            precision,
        };
        let place = self.call.locate(conversion.argument, conversion.arg_type)?;
        let (element, lanes) = match conversion.arg_type {
            ArgType::Int => (Element::Int, 1),
            ArgType::Long => (Element::Long, 1),
            ArgType::Double => (Element::Double, 1),
            ArgType::Vector(element, lanes) => (element, lanes),
            _ => {
                self.bulk += u64::from(field.width);
                // SAFETY: `place` is that conversion's argument.
                return unsafe { self.not_a_number(conversion, field, place) };
            }
        };
        for lane in 0..usize::from(lanes) {
            self.bulk += u64::from(field.width) + u64::from(precision.unwrap_or(0));
            self.format.put(if lane > 0 { b"," } else { b"" });
            self.options(field);
            let at = lane * element.size();
            // SAFETY: the format says that the argument has this element.
            let bits: u64 = unsafe {
                match element {
                    Element::Char => place.read::<u8>(at).into(),
                    Element::Short => place.read::<u16>(at).into(),
                    Element::Int => place.read::<u32>(at).into(),
                    Element::Long | Element::Double => place.read(at),
                    Element::Half => f64::from(widen_half(place.read(at))).to_bits(),
                    Element::Float => f64::from(place.read::<f32>(at)).to_bits(),
                }
            };
            self.format
                .put(if element == Element::Long { b"ll" } else { b"" });
            self.format.put(&[conversion.letter]);
            if matches!(element, Element::Char | Element::Short | Element::Int) {
                // The server prints `%hhd` of -1 as 255, so the narrowing is done here.
                let unused = 32 - 8 * u32::from(conversion.integer_bytes);
                let top = (bits as u32).wrapping_shl(unused);
                let signed = matches!(conversion.letter, b'd' | b'i');
                self.int(if signed {
                    (top as i32).wrapping_shr(unused) as u32
                } else {
                    top.wrapping_shr(unused)
                });
            } else {
                self.long(bits);
            }
        }
        Some(())
    }

    /// # Safety
    /// `place` is the argument of `conversion`.
    unsafe fn not_a_number(
        &mut self,
        conversion: &Conversion,
        field: &Field,
        place: Place,
    ) -> Option<()> {
        let limit = field.precision.unwrap_or(u32::MAX);
        let null: &[u8] = if limit >= 6 { b"(null)" } else { b"" };
        let character;
        // SAFETY: the caller's promise, and each arm reads the conversion's type.
        let text = unsafe {
            match conversion.arg_type {
                ArgType::Pointer => match place.read(0) {
                    0 => b"(nil)",
                    address => return self.pointer(field, address),
                },
                ArgType::String => match self.call.string(place, limit) {
                    Some(text) if self.call.encoding == Encoding::Varargs || !has_nul(text) => {
                        return self.string(field, text);
                    }
                    text => text.unwrap_or(null),
                },
                ArgType::WideString => match self.call.characters(place) {
                    Some((start, len)) => return self.wide_string(field, start.cast(), len),
                    None => null,
                },
                arg_type => {
                    let word: u32 = place.read(0);
                    let is_rust_char = arg_type == ArgType::Char
                        && self.call.encoding == Encoding::Macro
                        && word & UNICODE_CHAR != 0
                        && self
                            .call
                            .first_use(conversion.argument, Some(ArgType::Char))
                            .is_none();
                    character = if is_rust_char || arg_type == ArgType::WideChar {
                        Utf8::new(if is_rust_char {
                            word & !UNICODE_CHAR
                        } else {
                            word
                        })?
                    } else {
                        Utf8::byte(word as u8)
                    };
                    character.bytes()
                }
            }
        };
        self.bulk += text.len() as u64;
        self.pad(field, text.len() as u32, false);
        self.text(text);
        self.pad(field, text.len() as u32, true);
        Some(())
    }

    fn pointer(&mut self, field: &Field, address: u64) -> Option<()> {
        let top_bit = address.checked_ilog2()?;
        let prefix: &[u8] = match field.flags {
            flags if flags.contains(Flags::PLUS) => b"+0x",
            flags if flags.contains(Flags::SPACE) => b" 0x",
            _ => b"0x",
        };
        let zero_padded = field.flags & (Flags::ZERO | Flags::LEFT) == Flags::ZERO;
        let least = if zero_padded {
            field.width.saturating_sub(prefix.len() as u32)
        } else {
            0
        };
        let digits = field.precision.unwrap_or(least).max(top_bit / 4 + 1);
        self.bulk += u64::from(digits);
        self.pad(field, prefix.len() as u32 + digits, false);
        self.format.put(prefix);
        self.format.put(b"%.*llx");
        self.int(digits);
        self.long(address);
        self.pad(field, prefix.len() as u32 + digits, true);
        Some(())
    }

    fn string(&mut self, field: &Field, text: &'a [u8]) -> Option<()> {
        self.bulk += text.len() as u64;
        self.options(&Field {
            flags: field.flags & Flags::LEFT,
            precision: None,
            ..*field
        });
        self.format.put(b"s");
        self.strings.count += 1;
        self.long(self.strings.count.into());
        if self.strings.count == self.wanted {
            self.strings.wanted = text;
        }
        Some(())
    }

    /// # Safety
    /// `start` has `len` bytes. With no `len`, it has a NUL or the characters for the precision.
    unsafe fn wide_string(
        &mut self,
        field: &Field,
        start: *const u32,
        len: Option<u32>,
    ) -> Option<()> {
        let limit = field.precision.unwrap_or(u32::MAX).min(MAX_TEXT as u32);
        // The first pass measures, for the padding.
        for write in [false, true] {
            let (mut index, mut bytes) = (0, 0);
            while bytes < limit && len.is_none_or(|len| index < len / 4) {
                // SAFETY: the caller's promise.
                let code = unsafe { start.add(index as usize).read() };
                let character = Utf8::new(code)?;
                if (code == 0 && len.is_none()) || bytes + character.bytes().len() as u32 > limit {
                    break;
                }
                if write {
                    self.text(character.bytes());
                }
                bytes += character.bytes().len() as u32;
                index += 1;
            }
            self.bulk += u64::from(bytes);
            self.pad(field, bytes, write);
        }
        Some(())
    }
}

/// `contains` would link a `memchr` that can panic.
fn has_nul(text: &[u8]) -> bool {
    text.iter().min() == Some(&0)
}
