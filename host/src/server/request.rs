//! One lane's request, read from its words.

use wavelibc_wire::call::{NULL_STRING, Op};

pub(super) struct Request<'a> {
    pub(super) op: Op,
    pub(super) stream: u32,
    pub(super) number: u32,
    strings: &'a [u8],
}

impl<'a> Request<'a> {
    /// `None` if no wave can have written these words.
    pub(super) fn parse(mut words: &'a [u8]) -> Option<Self> {
        Some(Self {
            op: Op::from_code(take_word(&mut words)?)?,
            stream: take_word(&mut words)?,
            number: take_word(&mut words)?,
            strings: words,
        })
    }

    /// The strings that are whole; `None` stands for a null pointer.
    pub(super) fn strings(&self) -> impl Iterator<Item = Option<&'a [u8]>> + use<'a> {
        let mut rest = self.strings;
        std::iter::from_fn(move || match take_word(&mut rest)? {
            NULL_STRING => Some(None),
            len => {
                let padded = rest.split_off(..(len as usize).next_multiple_of(4))?;
                Some(Some(&padded[..len as usize]))
            }
        })
    }

    /// A string, unless it is null or missing.
    pub(super) fn string(&self, index: usize) -> Option<&'a [u8]> {
        self.strings().nth(index).flatten()
    }
}

fn take_word(words: &mut &[u8]) -> Option<u32> {
    let (word, rest) = words.split_first_chunk()?;
    *words = rest;
    Some(u32::from_le_bytes(*word))
}
