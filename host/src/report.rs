//! What a server did between two drains.

/// How a kernel ended itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// A panic or a failed Rust assertion.
    Panic,
    /// `abort`, or a failed C assertion.
    Abort,
    /// `exit`, with its status.
    Exit(i32),
    /// A call or a local for which the stack had no room.
    StackOverflow,
}

/// What happened since the last drain. Every loss here has also been reported to the sink.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Output calls that were delivered, counted per lane.
    pub calls: u64,
    /// Calls that were lost to a full buffer, a stopped server or a failed sink, counted per lane.
    pub dropped: u64,
    /// Calls that were wrong in themselves, such as a malformed format, counted per lane.
    pub refused: u64,
    /// Times that a wave waited for the host's answer.
    pub round_trips: u64,
    /// Bytes of records that were read.
    pub ring_bytes: u64,
    /// Bytes of records that a wave had reserved and not finished when it was killed.
    pub unfinished_bytes: u64,
    /// The buffer size with which a buffered server would have dropped nothing.
    pub needed_buffer: Option<u64>,
    /// Whether the kernel wrote over the ring or the client.
    pub damaged: bool,
    /// Threads that were seen to panic, abort or fail an assertion.
    pub panics: u64,
    /// Why the kernel ended itself, if it did. A failure outranks an `exit`.
    pub ending: Option<Ending>,
    /// The first failure of the sink or of a file.
    pub output_error: Option<String>,
}

/// As in `1 call was dropped` and `2 posted calls were dropped`.
pub(crate) fn dropped(count: u64, noun: &str) -> String {
    let verb = if count == 1 { " was" } else { "s were" };
    format!("{count} {noun}{verb} dropped")
}
