//! Descriptors: what a macro call leaves in the code object, so that only an id has to travel.

/// The ELF section that holds the descriptors, one after another.
///
/// LLVM marks a section with this prefix as not loaded, and the linker collects only loaded ones.
/// `#[used]` alone does not keep a static in an amdgcn link.
pub const SECTION: &str = ".AMDGPU.comment.wavelibc";

/// The first bytes of a descriptor. In PTX, which has no sections, they mark the arrays to read.
pub const MAGIC: [u8; 8] = *b"\x7fWLCsite";

/// The width of an id.
pub const ID_BITS: u32 = 40;

/// The lowest id of a descriptor. Lower ones belong to the transport.
pub const FIRST_ID: u64 = 256;

/// Clear in a descriptor's id. A C-style call sets it when its floats travel as `f64`.
pub const DOUBLES: u64 = 1;

/// The same bit in a Rust-style call: its payload starts with an [upload](crate::call::Op::Upload).
pub const UPLOADED: u64 = 1;

const ID_LEN: usize = ID_BITS as usize / 8;
const HEADER_LEN: usize = MAGIC.len() + 1 + ID_LEN + 4 * 4;

/// The size of a descriptor of the kind [`Kind::OnDevice`].
pub const MARK_LEN: usize = HEADER_LEN + 8;

/// What a descriptor's text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A C format.
    C = 1,
    /// A Rust format.
    Rust = 2,
    /// A Rust format that is printed after `[file:line:column]`, as by `dbg!`.
    Located = 3,
    /// A struct or enum variant: `Name`, `Name(_,_)` or `Name{x,y}`.
    Shape = 4,
    /// The 8-byte id of a site that formats on the device.
    OnDevice = 5,
    /// The format of a C function's call that does not wait, which the builder has rewritten.
    Variadic = 6,
}

/// One call site, or one shape of a derived type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor<'a> {
    /// What `text` is.
    pub kind: Kind,
    /// The format or shape.
    pub text: &'a [u8],
    /// The source file.
    pub file: &'a str,
    /// The line in it, from 1.
    pub line: u32,
    /// The column in that line, from 1.
    pub column: u32,
}

impl<'a> Descriptor<'a> {
    /// A hash of every field: even, at least [`FIRST_ID`], and [`ID_BITS`] wide.
    pub const fn id(&self) -> u64 {
        let mut hash = hash(&[self.kind as u8]);
        hash = fnv1a(hash, &self.line.to_le_bytes());
        hash = fnv1a(hash, &self.column.to_le_bytes());
        hash = fnv1a(hash, &(self.file.len() as u32).to_le_bytes());
        hash = fnv1a(hash, self.file.as_bytes());
        hash = fnv1a(hash, self.text);
        // The shift keeps the hash's lowest bit, in which two texts may differ alone.
        let id = ((hash ^ (hash >> (ID_BITS - 1))) << 1) & ((1 << ID_BITS) - 1);
        if id < FIRST_ID { id + FIRST_ID } else { id }
    }

    /// The encoded descriptor which says that this site formats on the device.
    pub const fn on_device_mark(&self) -> [u8; MARK_LEN] {
        let (kind, text) = (Kind::OnDevice, &self.id().to_le_bytes());
        Descriptor {
            kind,
            text,
            file: "",
            line: 0,
            column: 0,
        }
        .encode()
    }

    /// The size of the encoded descriptor.
    pub const fn encoded_len(&self) -> usize {
        HEADER_LEN + self.file.len() + self.text.len()
    }

    /// The encoded descriptor, followed by zeros if `N` exceeds [`Self::encoded_len`].
    ///
    /// # Panics
    /// If `N` is too small.
    pub const fn encode<const N: usize>(&self) -> [u8; N] {
        let mut bytes = [0; N];
        self.encode_into(&mut bytes);
        bytes
    }

    /// Encodes it at the start of `bytes`.
    ///
    /// # Panics
    /// If they are fewer than [`Self::encoded_len`].
    pub const fn encode_into(&self, bytes: &mut [u8]) {
        let rest = put(bytes, &MAGIC);
        let rest = put(rest, &[self.kind as u8]);
        let rest = put(rest, self.id().to_le_bytes().split_at(ID_LEN).0);
        let rest = put(rest, &self.line.to_le_bytes());
        let rest = put(rest, &self.column.to_le_bytes());
        let rest = put(rest, &(self.file.len() as u32).to_le_bytes());
        let rest = put(rest, &(self.text.len() as u32).to_le_bytes());
        let rest = put(rest, self.file.as_bytes());
        put(rest, self.text);
    }

    /// Reads the descriptor at the start of `bytes`, with the id stored in it.
    pub fn decode(mut bytes: &'a [u8]) -> Option<(u64, Self)> {
        let mut take = |len: usize| bytes.split_off(..len);
        if take(MAGIC.len())? != MAGIC {
            return None;
        }
        let kind = take(1)?;
        let kind = [
            Kind::C,
            Kind::Rust,
            Kind::Located,
            Kind::Shape,
            Kind::OnDevice,
            Kind::Variadic,
        ]
        .into_iter()
        .find(|&known| kind == [known as u8])?;
        let id = little_endian(take(ID_LEN)?);
        let line = little_endian(take(4)?) as u32;
        let column = little_endian(take(4)?) as u32;
        let file_len = little_endian(take(4)?) as usize;
        let text_len = little_endian(take(4)?) as usize;
        let file = core::str::from_utf8(take(file_len)?).ok()?;
        let text = take(text_len)?;
        (id >= FIRST_ID && id & DOUBLES == 0).then_some((
            id,
            Self {
                kind,
                text,
                file,
                line,
                column,
            },
        ))
    }
}

/// The 64-bit FNV-1a hash.
pub const fn hash(bytes: &[u8]) -> u64 {
    fnv1a(0xcbf2_9ce4_8422_2325, bytes)
}

const fn fnv1a(mut hash: u64, mut bytes: &[u8]) -> u64 {
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
        bytes = rest;
    }
    hash
}

const fn put<'b>(out: &'b mut [u8], bytes: &[u8]) -> &'b mut [u8] {
    let (head, rest) = out.split_at_mut(bytes.len());
    head.copy_from_slice(bytes);
    rest
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |number, &byte| number << 8 | u64::from(byte))
}
