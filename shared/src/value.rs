//! The markers inside the payload of a macro call, and the values that Rust has no type for.

/// The length that stands for a null string in a C-style call.
pub const NULL_STRING: u32 = u32::MAX;

/// Set in the word of a `%c` argument that is a Rust `char`, to be printed as UTF-8.
pub const UNICODE_CHAR: u32 = 1 << 31;

/// Ends a [`Tag::Text`]. No UTF-8 has this byte.
pub const END_OF_TEXT: u8 = 0xff;

/// Shapes that need no descriptor, so that only a kernel which prints one pays for it. The index is
/// the id, so new ones go last.
pub const KNOWN_SHAPES: &[&str] = &[
    "Dim3{x,y,z}",
    "Less",
    "Equal",
    "Greater",
    "Reverse(_)",
    "Included(_)",
    "Excluded(_)",
    "Unbounded",
    "Continue(_)",
    "Break(_)",
    "Ready(_)",
    "Pending",
    "Cell{value}",
    "Nan",
    "Infinite",
    "Zero",
    "Subnormal",
    "Normal",
    "Complex{re,im}",
];

/// The id of one of [`KNOWN_SHAPES`].
///
/// # Panics
/// If it is not among them.
pub const fn known_shape(text: &str) -> u64 {
    let mut id = 0;
    while crate::site::hash(KNOWN_SHAPES[id].as_bytes()) != crate::site::hash(text.as_bytes()) {
        id += 1;
    }
    id as u64
}

/// The value of a 16-bit float.
#[inline]
pub fn widen_half(bits: u16) -> f32 {
    let (exponent, fraction) = (u32::from(bits >> 10 & 31), u32::from(bits & 1023));
    let magnitude = match exponent {
        0 => (fraction as f32 / (1 << 24) as f32).to_bits(),
        31 => 255 << 23 | fraction << 13,
        _ => (exponent + 127 - 15) << 23 | fraction << 13,
    };
    f32::from_bits(u32::from(bits >> 15) << 31 | magnitude)
}

/// The bytes that one character prints as.
#[derive(Clone, Copy, Debug)]
pub struct Utf8 {
    bytes: [u8; 6],
    len: usize,
}

impl Utf8 {
    /// One byte, valid or not.
    #[inline]
    pub fn byte(byte: u8) -> Self {
        Self {
            bytes: [byte; 6],
            len: 1,
        }
    }

    /// UTF-8 as glibc has it: anything of 31 bits but a surrogate, so more than a Rust `char`.
    #[inline]
    pub fn new(code: u32) -> Option<Self> {
        let len = match code {
            0..0x80 => return Some(Self::byte(code as u8)),
            0xd800..0xe000 | 0x8000_0000.. => return None,
            _ => code.ilog2().div_ceil(5) as usize,
        };
        let group = |index: usize| (code >> (6 * len.saturating_sub(index + 1))) as u8;
        let byte = |index| {
            if index == 0 {
                !(0xff >> len) | group(0)
            } else {
                0x80 | group(index) & 0x3f
            }
        };
        Some(Self {
            bytes: core::array::from_fn(byte),
            len,
        })
    }

    /// The bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.bytes.get(..self.len).unwrap_or_default()
    }
}

macro_rules! tags {
    ($($(#[$doc:meta])* $name:ident = $byte:literal,)*) => {
        /// The byte before each value of a Rust-style call. Zero bytes before a tag are padding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Tag {
            $($(#[$doc])* $name = $byte,)*
        }

        impl Tag {
            /// The tag that `byte` stands for.
            pub const fn from_byte(byte: u8) -> Option<Self> {
                match byte {
                    $($byte => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

tags! {
    /// 1 byte follows.
    U8 = 1,
    /// 2 bytes follow.
    U16 = 2,
    /// 4 bytes follow.
    U32 = 3,
    /// 8 bytes follow.
    U64 = 4,
    /// 16 bytes follow.
    U128 = 5,
    /// 1 byte follows.
    I8 = 6,
    /// 2 bytes follow.
    I16 = 7,
    /// 4 bytes follow.
    I32 = 8,
    /// 8 bytes follow.
    I64 = 9,
    /// 16 bytes follow.
    I128 = 10,
    /// 4 bytes follow.
    F32 = 11,
    /// 8 bytes follow.
    F64 = 12,
    /// 0 or 1 follows.
    Bool = 13,
    /// A 4-byte code point follows.
    Char = 14,
    /// An 8-byte address follows.
    Pointer = 15,
    /// A tagged address and a tagged length follow.
    SlicePointer = 16,
    /// A 4-byte length, padding to a word and that many bytes of UTF-8 follow.
    Str = 17,
    /// A 4-byte count and that many tagged values follow.
    List = 18,
    /// A scalar's tag, a 4-byte count, padding to a word and that many untagged scalars follow.
    Scalars = 19,
    /// A 1-byte count and that many tagged values follow.
    Tuple = 20,
    /// The 5-byte id of a shape and a tagged value for each of its fields follow.
    Shape = 21,
    /// Nothing follows.
    None = 22,
    /// A tagged value follows.
    Some = 23,
    /// A tagged value follows.
    Ok = 24,
    /// A tagged value follows.
    Err = 25,
    /// 2 bytes follow.
    F16 = 26,
    /// UTF-8 follows, up to [`END_OF_TEXT`]. It is printed as it is.
    Text = 27,
    /// A 1-byte count and that many tagged values follow, to be printed with nothing between them.
    Joined = 28,
    /// A tagged value follows, to be printed with none of the options but the precision.
    Plain = 29,
    /// 8 bytes of seconds and 4 of nanoseconds follow.
    Duration = 30,
    /// As for `Str`, but any bytes, and the last is a NUL.
    CStr = 31,
    /// Two tagged floats follow, to be printed as `a+bi`.
    Complex = 32,
}
