//! Cuts and joins each thread's calls into whole lines.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::Arc;

use super::{Call, Sink, Site, forward};
use crate::output::{Origin, Stream};

/// Passes on one line at a time. A line comes from the site of the call that began it.
pub struct Lines {
    next: Box<dyn Sink>,
    memory_limit: usize,
    /// Calls come thread by thread, so a thread's open line ends when the next thread begins.
    sorted: bool,
    open: BTreeMap<(Origin, Stream), Open>,
    sites: HashMap<u64, Arc<Site>>,
    memory: usize,
    overflowed: bool,
}

struct Open {
    site: Option<Arc<Site>>,
    format: Option<Box<[u8]>>,
    text: Vec<u8>,
}

impl Open {
    fn memory(&self) -> usize {
        /// A map entry, with the slack of its node and its allocations.
        const ENTRY_COST: usize = 192;
        ENTRY_COST + self.text.len() + self.format.as_ref().map_or(0, |format| format.len())
    }
}

impl Lines {
    pub fn new(next: Box<dyn Sink>, memory_limit: usize, sorted: bool) -> Lines {
        Lines {
            next,
            memory_limit,
            sorted,
            open: BTreeMap::new(),
            sites: HashMap::new(),
            memory: 0,
            overflowed: false,
        }
    }

    fn add(&mut self, piece: Call<'_>) -> io::Result<()> {
        let key = (piece.origin, piece.stream);
        let ends = piece.text.ends_with(b"\n");
        let mut line = match self.open.remove(&key) {
            Some(line) => {
                self.memory -= line.memory();
                line
            }
            None if ends => return self.next.write(&piece),
            None => Open {
                site: piece.site.map(|site| self.share(site)),
                format: piece.format.map(Box::from),
                text: Vec::new(),
            },
        };
        line.text.extend_from_slice(piece.text);
        if ends {
            return self.pass(key, &line);
        }
        self.memory += line.memory();
        self.open.insert(key, line);
        Ok(())
    }

    fn share(&mut self, site: &Site) -> Arc<Site> {
        Arc::clone(
            self.sites
                .entry(site.id())
                .or_insert_with(|| Arc::new(site.clone())),
        )
    }

    fn pass(&mut self, (origin, stream): (Origin, Stream), line: &Open) -> io::Result<()> {
        let (site, format) = (line.site.as_deref(), line.format.as_deref());
        self.next.write(&Call {
            site,
            format,
            ..Call::new(stream, origin, &line.text)
        })
    }

    fn release(&mut self) -> io::Result<()> {
        self.memory = 0;
        let open = std::mem::take(&mut self.open);
        open.into_iter()
            .try_for_each(|(key, line)| self.pass(key, &line))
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
        if self.memory <= self.memory_limit {
            return Ok(());
        }
        if !std::mem::replace(&mut self.overflowed, true) {
            self.next.report(&format!(
                "unfinished lines need more than their {} bytes: some are shown in parts",
                self.memory_limit
            ))?;
        }
        self.release()
    }

    fn finish(&mut self) -> io::Result<()> {
        self.overflowed = false;
        self.release()?;
        self.next.finish()
    }

    forward!(flush, report);
}
