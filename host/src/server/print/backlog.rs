//! Formats a flood of prints on several threads, and writes their text in ticket order.
//!
//! The serving thread copies runs of lanes into batches, and formats one itself whenever enough are
//! waiting. Only it touches the ring and the sink.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use wavelibc_format::Sites;
use wavelibc_wire::record::Header;

use super::pipeline::{Pipeline, Task};
use super::rendered::Rendered;
use super::site_call::MacroCall;
use crate::server::io::streams::Streams;
use crate::server::ring::records::Run;

/// A batch is full at this many lanes, or bytes of their words. That many lanes in a row are a flood.
const BATCH_LANES: usize = 2048;
const BATCH_BYTES: usize = 64 << 10;

pub(crate) struct Backlog {
    pipeline: Pipeline<Batch>,
    filling: Batch,
    /// Emptied batches, kept for their allocations.
    spare: Vec<Batch>,
    /// The lanes that have come since everything was last written.
    streak: usize,
}

struct Batch {
    sites: Arc<Sites>,
    entries: Vec<Entry>,
    words: Vec<u8>,
    lanes: usize,
    rendered: Rendered,
}

struct Entry {
    header: Header,
    /// Its bytes lie in the batch's words, from `start` on.
    run: Run<'static>,
    start: usize,
    /// Its lanes among the batch's rendered ones.
    ready: Range<usize>,
}

impl Backlog {
    /// `threads` counts the serving thread too.
    pub(crate) fn new(sites: &Arc<Sites>, threads: usize) -> Self {
        Self {
            pipeline: Pipeline::new(threads),
            filling: Batch::new(sites),
            spare: Vec::new(),
            streak: 0,
        }
    }

    /// Prints the lanes of a site's record, now or later.
    #[inline]
    pub(crate) fn print(
        &mut self,
        streams: &mut Streams,
        call: &MacroCall,
        header: &Header,
        run: Run,
    ) {
        self.streak += run.count();
        if self.streak < BATCH_LANES || !self.pipeline.has_helpers() {
            return call.print(streams, header, run);
        }
        let Some(bytes) = run.bytes().filter(|bytes| bytes.len() <= BATCH_BYTES) else {
            self.settle(streams);
            return call.print(streams, header, run);
        };
        let batch = &mut self.filling;
        batch.entries.push(Entry {
            header: *header,
            run: run.moved_to(&[]),
            start: batch.words.len(),
            ready: 0..0,
        });
        batch.words.extend_from_slice(bytes);
        batch.lanes += run.count();
        if batch.lanes >= BATCH_LANES || batch.words.len() >= BATCH_BYTES {
            self.hand_over();
            while let Some(batch) = self.pipeline.next_unless_room() {
                self.deliver(streams, batch);
            }
        }
    }

    /// Writes all that is held. This comes before anything that must follow the prints so far.
    #[inline]
    pub(crate) fn settle(&mut self, streams: &mut Streams) {
        if mem::take(&mut self.streak) < BATCH_LANES {
            return;
        }
        if !self.filling.entries.is_empty() {
            self.hand_over();
        }
        while let Some(batch) = self.pipeline.next() {
            self.deliver(streams, batch);
        }
    }

    fn hand_over(&mut self) {
        let empty = (self.spare.pop()).unwrap_or_else(|| Batch::new(&self.filling.sites));
        self.pipeline.push(mem::replace(&mut self.filling, empty));
    }

    fn deliver(&mut self, streams: &mut Streams, mut batch: Batch) {
        for entry in &batch.entries {
            let (call, run) = entry.open(&batch.sites, &batch.words);
            let ready = batch.rendered.get(entry.ready.clone());
            call.deliver(streams, &entry.header, run, ready);
        }
        batch.entries.clear();
        batch.words.clear();
        batch.rendered.clear();
        batch.lanes = 0;
        self.spare.push(batch);
    }
}

impl Batch {
    fn new(sites: &Arc<Sites>) -> Self {
        Self {
            sites: Arc::clone(sites),
            entries: Vec::new(),
            words: Vec::new(),
            lanes: 0,
            rendered: Rendered::default(),
        }
    }
}

impl Task for Batch {
    /// A lane that this leaves out is formatted when it is delivered.
    fn run(&mut self) {
        for entry in &mut self.entries {
            let (call, run) = entry.open(&self.sites, &self.words);
            entry.ready = self.rendered.add(&call, run);
        }
    }
}

impl Entry {
    fn open<'a>(&self, sites: &'a Sites, words: &'a [u8]) -> (MacroCall<'a>, Run<'a>) {
        let call = MacroCall::of(sites, &self.header).expect("the site was found before");
        (call, self.run.moved_to(&words[self.start..]))
    }
}
