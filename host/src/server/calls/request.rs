//! One lane's request, read from its words.

use wavelibc_wire::call::{MAX_NUMBERS, NULL_INPUT, Op};

/// The fields that the operation's row does not list are 0.
pub(crate) struct Request<'a> {
    pub(crate) op: Op,
    /// The most bytes of output.
    pub(crate) room: usize,
    pub(crate) stream: u32,
    pub(crate) numbers: [u32; MAX_NUMBERS],
    inputs: &'a [u8],
}

/// Why words are no request.
pub(crate) enum Unreadable {
    /// The code of an operation that this host does not have.
    Unknown(u32),
    /// No wave can have written them.
    Damaged,
}

impl<'a> Request<'a> {
    pub(crate) fn parse(mut words: &'a [u8]) -> Result<Self, Unreadable> {
        let mut next = || take_word(&mut words).ok_or(Unreadable::Damaged);
        let code = next()?;
        let op = Op::from_code(code).ok_or(Unreadable::Unknown(code))?;
        let (mut room, mut stream, mut numbers) = (0, 0, [0; MAX_NUMBERS]);
        if op.has_output() {
            room = next()?;
        }
        if op.has_stream() {
            stream = next()?;
        }
        for number in &mut numbers[..op.numbers() as usize] {
            *number = next()?;
        }
        Ok(Self {
            op,
            room: room as usize,
            stream,
            numbers,
            inputs: words,
        })
    }

    /// The inputs that are whole; `None` stands for a null pointer.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = Option<&'a [u8]>> + use<'a> {
        let mut rest = self.inputs;
        std::iter::from_fn(move || match take_word(&mut rest)? {
            NULL_INPUT => Some(None),
            len => {
                let padded = rest.split_off(..(len as usize).next_multiple_of(4))?;
                Some(Some(&padded[..len as usize]))
            }
        })
    }

    /// Such a lane leaves out its inputs.
    pub(crate) fn is_too_long(&self) -> bool {
        self.op.inputs() > 0 && self.inputs.is_empty()
    }

    /// The first two numbers, as the halves of one.
    pub(crate) fn wide_number(&self) -> u64 {
        u64::from(self.numbers[0]) | u64::from(self.numbers[1]) << 32
    }

    /// An input, unless it is null or missing.
    pub(crate) fn input(&self, index: usize) -> Option<&'a [u8]> {
        self.inputs().nth(index).flatten()
    }
}

fn take_word(words: &mut &[u8]) -> Option<u32> {
    let (word, rest) = words.split_first_chunk()?;
    *words = rest;
    Some(u32::from_le_bytes(*word))
}
