//! Holds a launch's calls, and releases them thread by thread.

use std::io;
use std::ops::Range;

use super::{Call, Sink, Sources, forward};
use crate::output::{Origin, Stream, Value};

pub struct Sort {
    next: Box<dyn Sink>,
    memory_limit: usize,
    sources: Sources,
    held: Vec<Held>,
    text: Vec<u8>,
    arguments: Vec<Vec<Value>>,
    memory: usize,
    within_call: bool,
    overflowed: bool,
}

struct Held {
    origin: Origin,
    source: u32,
    arguments: Option<u32>,
    stream: Stream,
    more: bool,
    text: Range<usize>,
}

impl Sort {
    pub fn new(next: Box<dyn Sink>, memory_limit: usize) -> Sort {
        Sort {
            next,
            memory_limit,
            sources: Sources::default(),
            held: Vec::new(),
            text: Vec::new(),
            arguments: Vec::new(),
            memory: 0,
            within_call: false,
            overflowed: false,
        }
    }

    fn hold(&mut self, call: &Call<'_>) {
        let start = self.text.len();
        self.text.extend_from_slice(call.text);
        // Every piece of a huge call brings all of the call's arguments.
        let earlier_piece =
            (self.held.last()).filter(|held| held.more && held.origin == call.origin);
        let arguments = call.arguments.map(|values| {
            if let Some(index) = earlier_piece.and_then(|piece| piece.arguments) {
                return index;
            }
            self.memory += size_of::<Vec<Value>>() + values.iter().map(memory_of).sum::<usize>();
            self.arguments.push(values.to_vec());
            self.arguments.len() as u32 - 1
        });
        self.memory += size_of::<Held>() + call.text.len();
        self.held.push(Held {
            origin: call.origin,
            source: self.sources.number(call),
            arguments,
            stream: call.stream,
            more: call.more,
            text: start..self.text.len(),
        });
    }

    fn release(&mut self) -> io::Result<()> {
        let mut held = std::mem::take(&mut self.held);
        let text = std::mem::take(&mut self.text);
        let arguments = std::mem::take(&mut self.arguments);
        let sources = std::mem::take(&mut self.sources);
        self.memory = 0;
        // The start of an unfinished call stays last, next to its rest.
        let whole = held
            .iter()
            .rposition(|held| !held.more)
            .map_or(0, |last| last + 1);
        // Text is stored in order of arrival, which makes this stable with no second buffer.
        held[..whole].sort_unstable_by_key(|held| (held.origin, held.text.start, held.text.end));
        held.into_iter().try_for_each(|held| {
            let mut call = Call::new(held.stream, held.origin, &text[held.text]);
            call.more = held.more;
            call.arguments = held.arguments.map(|index| &arguments[index as usize][..]);
            self.next.write(&sources.attribute(held.source, call))
        })
    }
}

impl Sink for Sort {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        let continues = std::mem::replace(&mut self.within_call, call.more);
        if self.memory + self.sources.memory + call.text.len() > self.memory_limit {
            if !std::mem::replace(&mut self.overflowed, true) {
                self.next.report(&format!(
                    "sorting needs more than its {} bytes: the output comes in several sorted parts",
                    self.memory_limit
                ))?;
            }
            self.release()?;
        }
        if continues && self.held.is_empty() || call.text.len() > self.memory_limit {
            return self.next.write(call);
        }
        self.hold(call);
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        (self.overflowed, self.within_call) = (false, false);
        self.release()?;
        self.next.finish()
    }

    forward!(flush, report, wants_arguments);
}

fn memory_of(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::Text(text) => text.len(),
            Value::List(items) => items.iter().map(memory_of).sum(),
            Value::Named { name, fields } => {
                let field = |(name, value): &(Option<String>, Value)| {
                    size_of::<String>() + name.as_ref().map_or(0, String::len) + memory_of(value)
                };
                name.len() + fields.iter().map(field).sum::<usize>()
            }
            _ => 0,
        }
}
