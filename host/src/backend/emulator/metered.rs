//! A reader of DWARF that fails once it has done too much work.
//!
//! Any number of entries may point at one table or string, so a small damaged file could otherwise
//! take time and memory that grow with the square of its size.

use std::borrow::Cow;
use std::cell::Cell;

use addr2line::gimli::{EndianSlice, Error, LittleEndian, Reader, ReaderOffsetId, Result};

#[derive(Clone, Debug)]
pub(super) struct Metered<'a> {
    bytes: EndianSlice<'a, LittleEndian>,
    /// How many more bytes all readers of the file may look at.
    budget: &'a Cell<usize>,
}

impl<'a> Metered<'a> {
    pub fn new(bytes: &'a [u8], budget: &'a Cell<usize>) -> Self {
        let bytes = EndianSlice::new(bytes, LittleEndian);
        Self { bytes, budget }
    }

    pub fn spend(&self, work: usize) -> Result<()> {
        let left = self.budget.get().checked_sub(work);
        self.budget.set(left.unwrap_or(0));
        left.map(drop).ok_or(Error::Io)
    }
}

impl Reader for Metered<'_> {
    type Endian = LittleEndian;
    type Offset = usize;

    fn endian(&self) -> LittleEndian {
        LittleEndian
    }

    fn len(&self) -> usize {
        self.bytes.len()
    }

    fn empty(&mut self) {
        self.bytes.empty();
    }

    fn truncate(&mut self, len: usize) -> Result<()> {
        self.bytes.truncate(len)
    }

    fn offset_from(&self, base: &Self) -> usize {
        Reader::offset_from(&self.bytes, &base.bytes)
    }

    fn offset_id(&self) -> ReaderOffsetId {
        self.bytes.offset_id()
    }

    fn lookup_offset_id(&self, id: ReaderOffsetId) -> Option<usize> {
        self.bytes.lookup_offset_id(id)
    }

    fn find(&self, byte: u8) -> Result<usize> {
        self.spend(1)?;
        let found = Reader::find(&self.bytes, byte);
        self.spend(found.unwrap_or(self.len()))?;
        found
    }

    fn skip(&mut self, len: usize) -> Result<()> {
        self.spend(1)?;
        self.bytes.skip(len)
    }

    fn split(&mut self, len: usize) -> Result<Self> {
        let (bytes, budget) = (self.bytes.split(len)?, self.budget);
        Ok(Self { bytes, budget })
    }

    fn to_slice(&self) -> Result<Cow<'_, [u8]>> {
        self.spend(self.len())?;
        self.bytes.to_slice()
    }

    fn to_string(&self) -> Result<Cow<'_, str>> {
        self.spend(self.len())?;
        Reader::to_string(&self.bytes)
    }

    fn to_string_lossy(&self) -> Result<Cow<'_, str>> {
        self.spend(self.len())?;
        Reader::to_string_lossy(&self.bytes)
    }

    fn read_slice(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.spend(bytes.len())?;
        self.bytes.read_slice(bytes)
    }
}
