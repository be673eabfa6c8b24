//! Shows each distinct line once, at once, and counts its repeats.

use std::collections::HashMap;
use std::io;

use super::{Call, Sink, forward, quote};

pub struct Collapse {
    next: Box<dyn Sink>,
    memory_limit: usize,
    /// The lines of each stream.
    seen: [HashMap<Box<[u8]>, Seen>; 2],
    memory: usize,
    within_call: bool,
    overflowed: bool,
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
            within_call: false,
            overflowed: false,
        }
    }
}

impl Sink for Collapse {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        if std::mem::replace(&mut self.within_call, call.more) || call.more {
            return self.next.write(call);
        }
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

    fn finish(&mut self) -> io::Result<()> {
        (self.memory, self.within_call) = (0, false);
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
