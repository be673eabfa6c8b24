//! Cuts and joins each thread's calls into whole lines.

use std::collections::BTreeMap;
use std::io;

use super::{Call, Sink, Sources, forward};
use crate::output::{Origin, Stream};

/// Passes on one line at a time. A line comes from the site of the call that began it.
pub struct Lines {
    next: Box<dyn Sink>,
    memory_limit: usize,
    /// Calls come thread by thread, so a thread's open line ends when the next thread begins.
    sorted: bool,
    open: BTreeMap<(Origin, Stream), Open>,
    sources: Sources,
    memory: usize,
    overflowed: bool,
}

struct Open {
    source: u32,
    text: Vec<u8>,
}

/// A map entry, with the slack of its node and its allocation.
const ENTRY_COST: usize = 128;

impl Lines {
    pub fn new(next: Box<dyn Sink>, memory_limit: usize, sorted: bool) -> Lines {
        Lines {
            next,
            memory_limit,
            sorted,
            open: BTreeMap::new(),
            sources: Sources::default(),
            memory: 0,
            overflowed: false,
        }
    }

    fn add(&mut self, piece: Call<'_>) -> io::Result<()> {
        let key = (piece.origin, piece.stream);
        let ends = piece.text.ends_with(b"\n");
        let mut line = match self.open.remove(&key) {
            Some(line) => line,
            None if ends => return self.next.write(&piece),
            None => {
                self.memory += ENTRY_COST;
                Open {
                    source: self.sources.number(&piece),
                    text: Vec::new(),
                }
            }
        };
        line.text.extend_from_slice(piece.text);
        self.memory += piece.text.len();
        if ends {
            return self.pass(key, &line);
        }
        self.open.insert(key, line);
        Ok(())
    }

    fn pass(&mut self, (origin, stream): (Origin, Stream), line: &Open) -> io::Result<()> {
        self.memory -= ENTRY_COST + line.text.len();
        self.next.write(
            &self
                .sources
                .attribute(line.source, Call::new(stream, origin, &line.text)),
        )
    }

    fn release(&mut self) -> io::Result<()> {
        while let Some((key, line)) = self.open.pop_first() {
            self.pass(key, &line)?;
        }
        self.sources = Sources::default();
        Ok(())
    }
}

impl Sink for Lines {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        if self.sorted && self.open.keys().any(|(origin, _)| *origin != call.origin) {
            self.release()?;
        }
        for text in call.text.split_inclusive(|&byte| byte == b'\n') {
            self.add(Call {
                text,
                more: false,
                arguments: None,
                ..*call
            })?;
        }
        if self.memory + self.sources.memory > self.memory_limit {
            if !self.open.is_empty() && !std::mem::replace(&mut self.overflowed, true) {
                self.next.report(&format!(
                    "unfinished lines need more than their {} bytes: some are shown in parts",
                    self.memory_limit
                ))?;
            }
            self.release()?;
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.overflowed = false;
        self.release()?;
        self.next.finish()
    }

    forward!(flush, report);
}
