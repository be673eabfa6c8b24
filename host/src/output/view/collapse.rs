//! Shows each distinct line once, at once, and counts its repeats.

use std::collections::HashMap;
use std::io;

use super::{Call, Sink, forward, quote};
use crate::output::{Origin, Stream};

pub struct Collapse {
    next: Box<dyn Sink>,
    memory_limit: usize,
    /// The lines of each stream.
    seen: [HashMap<Box<[u8]>, Seen>; 2],
    memory: usize,
    huge: Huge,
    overflowed: bool,
}

/// A call that comes in pieces.
#[derive(Default)]
enum Huge {
    #[default]
    None,
    Gathering(Stream, Origin, Vec<u8>),
    /// It does not fit the limit, so its pieces are passed on.
    Passing,
}

struct Seen {
    /// Grows with each new line, so it gives their order.
    position: usize,
    repeats: u64,
}

/// A table entry, with the slack of the table and of its allocation.
const ENTRY_COST: usize = 80;

impl Collapse {
    pub fn new(next: Box<dyn Sink>, memory_limit: usize) -> Collapse {
        Collapse {
            next,
            memory_limit,
            seen: Default::default(),
            memory: 0,
            huge: Huge::None,
            overflowed: false,
        }
    }

    fn gather(&mut self, piece: &Call<'_>, mut text: Vec<u8>) -> io::Result<()> {
        text.extend_from_slice(piece.text);
        let call = Call {
            text: &text,
            ..*piece
        };
        if !call.more {
            return self.count(&call);
        }
        if text.len() > self.memory_limit {
            (self.huge, self.overflowed) = (Huge::Passing, true);
            return self.next.write(&call);
        }
        self.huge = Huge::Gathering(piece.stream, piece.origin, text);
        Ok(())
    }

    fn count(&mut self, call: &Call<'_>) -> io::Result<()> {
        let seen = &mut self.seen[call.stream as usize];
        if let Some(line) = seen.get_mut(call.text) {
            line.repeats += 1;
            return Ok(());
        }
        let memory = self.memory + ENTRY_COST + call.text.len();
        if memory <= self.memory_limit {
            self.memory = memory;
            seen.insert(
                call.text.into(),
                Seen {
                    position: memory,
                    repeats: 0,
                },
            );
        } else {
            self.overflowed = true;
        }
        self.next.write(call)
    }
}

impl Sink for Collapse {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        match std::mem::take(&mut self.huge) {
            Huge::None if !call.more => self.count(call),
            Huge::None => self.gather(call, Vec::new()),
            Huge::Gathering(_, origin, text) if origin == call.origin => self.gather(call, text),
            // The rest of that call never came.
            Huge::Gathering(stream, origin, text) => {
                self.next.write(&Call::new(stream, origin, &text))?;
                self.write(call)
            }
            Huge::Passing => {
                if call.more {
                    self.huge = Huge::Passing;
                }
                self.next.write(call)
            }
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        if let Huge::Gathering(stream, origin, text) = std::mem::take(&mut self.huge) {
            self.next.write(&Call::new(stream, origin, &text))?;
        }
        self.memory = 0;
        let seen = std::mem::take(&mut self.seen).into_iter().flatten();
        let mut repeated: Vec<_> = seen.filter(|(_, line)| line.repeats > 0).collect();
        repeated.sort_unstable_by_key(|(_, line)| line.position);
        for (text, line) in repeated {
            let text = quote(text.strip_suffix(b"\n").unwrap_or(&text));
            self.next
                .report(&format!("{} times: {text}", line.repeats + 1))?;
        }
        if std::mem::take(&mut self.overflowed) {
            self.next.report(&format!(
                "the distinct lines need more than their {} bytes: later ones were not collapsed",
                self.memory_limit
            ))?;
        }
        self.next.finish()
    }

    forward!(flush, report, wants_arguments);
}
