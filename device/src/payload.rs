//! What a transport needs to know about one lane's arguments.

/// Receives one lane's arguments as 32-bit words.
pub trait Words {
    /// Whether it takes all words in one pass and holds no ticket, so that the user's code may run.
    const MAY_FORMAT: bool = false;

    /// Appends one word.
    fn word(&mut self, word: u32);

    /// Appends `bytes`, padded with zeros to a whole word.
    fn bytes(&mut self, bytes: &[u8]);

    /// Steps over the next `words` words if none of them is wanted, and says whether it did.
    fn skip(&mut self, words: u32) -> bool;

    /// Appends the text of `value`, if it knows the options of the placeholder.
    #[inline(always)]
    fn format(&mut self, _value: &dyn core::fmt::Debug) {}
}

/// One lane's arguments.
pub trait Payload {
    /// The number of words, if it is the same for every value of the type.
    const WORDS: Option<u32>;

    /// Whether they are those of a C format, with floats as `f64`.
    #[inline(always)]
    fn has_doubles(&self) -> bool {
        false
    }

    /// Writes the words. A long record runs this once to count and once for each piece, so it
    /// must be pure, and free of wave operations and panics.
    fn encode<W: Words>(&self, out: &mut W);
}
