//! Lets each call site show only its first lines.

use std::io;

use super::{Call, Sink, Source, Sources, forward, quote};

pub struct Limit {
    next: Box<dyn Sink>,
    limit: u64,
    memory_limit: usize,
    sources: Sources,
    /// How many lines each source has printed.
    counts: Vec<u64>,
    /// Whether the call whose next piece is due is being shown.
    continuing: Option<bool>,
    overflowed: bool,
}

impl Limit {
    pub fn new(next: Box<dyn Sink>, limit: u64, memory_limit: usize) -> Limit {
        Limit {
            next,
            limit,
            memory_limit,
            sources: Sources::default(),
            counts: Vec::new(),
            continuing: None,
            overflowed: false,
        }
    }

    fn admits(&mut self, call: &Call<'_>) -> bool {
        if self.sources.memory > self.memory_limit && self.sources.find(call).is_none() {
            self.overflowed = true;
            return true;
        }
        let source = self.sources.number(call) as usize;
        self.counts.resize(self.sources.list.len(), 0);
        self.counts[source] += 1;
        self.counts[source] <= self.limit
    }
}

impl Sink for Limit {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        let shown = self.continuing.unwrap_or_else(|| self.admits(call));
        self.continuing = call.more.then_some(shown);
        if shown { self.next.write(call) } else { Ok(()) }
    }

    fn finish(&mut self) -> io::Result<()> {
        self.continuing = None;
        let sources = std::mem::take(&mut self.sources).list;
        for (source, count) in sources.iter().zip(std::mem::take(&mut self.counts)) {
            let place = match source {
                _ if count <= self.limit => continue,
                Source {
                    site: Some(site), ..
                } => format!("{}:{}", site.file(), site.line()),
                Source {
                    format: Some(format),
                    ..
                } => format!("the format {}", quote(format)),
                Source { .. } => "calls without a format".to_owned(),
            };
            self.next
                .report(&format!("{} more from {place}", count - self.limit))?;
        }
        if std::mem::take(&mut self.overflowed) {
            self.next.report(&format!(
                "the formats need more than their {} bytes: later ones were not limited",
                self.memory_limit
            ))?;
        }
        self.next.finish()
    }

    forward!(flush, report, wants_arguments);
}
