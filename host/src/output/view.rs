//! Ways to read the output of many threads.

mod collapse;
mod filter;
mod json;
mod limit;
mod lines;
mod prefix;
mod selection;
mod sort;

use std::collections::HashMap;

use super::{Call, Sink, Site};
pub use selection::Selection;

/// How much a view may hold back, unless [`View::memory_limit`] says otherwise.
const DEFAULT_MEMORY_LIMIT: usize = 256 << 20;

/// Filters, sorts and labels output on its way to a sink.
///
/// Whatever the order of the calls here, the steps are: filter, sort, limit, collapse, then prefix
/// or JSON. Counts start again with each launch, and go to [`Sink::report`] at its end.
///
/// ```
/// use wavelibc_host::output::{Stdio, View};
///
/// let sink = View::new().threads("0-3".parse()?).sort().prefix().to(Stdio::new());
/// # Ok::<(), wavelibc_host::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct View {
    blocks: Vec<Selection>,
    threads: Vec<Selection>,
    sort: bool,
    limit: Option<u64>,
    collapse: bool,
    prefix: bool,
    json: bool,
    memory_limit: Option<usize>,
}

impl View {
    /// A view that changes nothing.
    pub fn new() -> View {
        View::default()
    }

    /// Shows only these workgroups. Call it again to add more.
    pub fn blocks(mut self, selection: Selection) -> View {
        self.blocks.push(selection);
        self
    }

    /// Shows only these threads of each workgroup. Call it again to add more.
    pub fn threads(mut self, selection: Selection) -> View {
        self.threads.push(selection);
        self
    }

    /// Holds output until the launch ends, then gives it thread by thread, each in its own order.
    pub fn sort(mut self) -> View {
        self.sort = true;
        self
    }

    /// Shows this many lines from each call site, and counts the rest. Calls to the C functions
    /// are told apart by their format.
    pub fn limit(mut self, lines: u64) -> View {
        self.limit = Some(lines);
        self
    }

    /// Shows each distinct line once, and counts its repeats.
    pub fn collapse(mut self) -> View {
        self.collapse = true;
        self
    }

    /// Starts each line with its workgroup, thread and source line.
    pub fn prefix(mut self) -> View {
        self.prefix = true;
        self
    }

    /// Writes one JSON object per call to standard output, with typed arguments. A limit and
    /// collapsing then count calls, not lines, and there is no prefix.
    pub fn json(mut self) -> View {
        self.json = true;
        self
    }

    /// Sets how many bytes each step may hold; the default is 256 MiB. A step that reaches the
    /// limit reports it and goes on with less order, but loses nothing.
    pub fn memory_limit(mut self, bytes: usize) -> View {
        self.memory_limit = Some(bytes);
        self
    }

    /// Puts the view in front of `sink`.
    pub fn to(self, sink: impl Sink + 'static) -> Box<dyn Sink> {
        let memory = self.memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT);
        let mut sink: Box<dyn Sink> = Box::new(sink);
        if self.json {
            sink = Box::new(json::Json::new(sink));
        } else if self.prefix {
            sink = Box::new(prefix::Prefix::new(sink));
        }
        if self.collapse {
            sink = Box::new(collapse::Collapse::new(sink, memory));
        }
        if let Some(lines) = self.limit {
            sink = Box::new(limit::Limit::new(sink, lines, memory));
        }
        if !self.json && (self.prefix || self.collapse || self.limit.is_some()) {
            sink = Box::new(lines::Lines::new(sink, memory, self.sort));
        }
        if self.sort {
            sink = Box::new(sort::Sort::new(sink, memory));
        }
        if !self.blocks.is_empty() || !self.threads.is_empty() {
            sink = Box::new(filter::Filter::new(sink, self.blocks, self.threads));
        }
        sink
    }
}

/// Implements the named methods of [`Sink`] by passing them to `self.next`.
macro_rules! forward {
    (flush) => {
        fn flush(&mut self) -> std::io::Result<()> {
            self.next.flush()
        }
    };
    (report) => {
        fn report(&mut self, message: &str) -> std::io::Result<()> {
            self.next.report(message)
        }
    };
    (finish) => {
        fn finish(&mut self) -> std::io::Result<()> {
            self.next.finish()
        }
    };
    (wants_arguments) => {
        fn wants_arguments(&self) -> bool {
            self.next.wants_arguments()
        }
    };
    ($($method:ident),+) => { $(forward!($method);)+ };
}
use forward;

/// Numbers the places that calls come from, and keeps a copy of each for calls that are held back.
#[derive(Default)]
struct Sources {
    sites: HashMap<u64, u32>,
    formats: HashMap<Vec<u8>, u32>,
    unnamed: Option<u32>,
    list: Vec<Source>,
    /// Roughly, the bytes in use. Run-time formats can all differ.
    memory: usize,
}

struct Source {
    site: Option<Site>,
    format: Option<Vec<u8>>,
}

impl Sources {
    fn find(&self, call: &Call<'_>) -> Option<u32> {
        match (call.site, call.format) {
            (Some(site), _) => self.sites.get(&site.id()).copied(),
            (None, Some(format)) => self.formats.get(format).copied(),
            (None, None) => self.unnamed,
        }
    }

    fn number(&mut self, call: &Call<'_>) -> u32 {
        if let Some(number) = self.find(call) {
            return number;
        }
        let number = self.list.len() as u32;
        match (call.site, call.format) {
            (Some(site), _) => self.sites.insert(site.id(), number),
            (None, Some(format)) => self.formats.insert(format.to_vec(), number),
            (None, None) => self.unnamed.replace(number),
        };
        self.memory += 2 * (size_of::<Source>() + call.format.map_or(0, <[u8]>::len));
        self.list.push(Source {
            site: call.site.cloned(),
            format: call.format.map(<[u8]>::to_vec),
        });
        number
    }

    /// `call`, as coming from the source with this number.
    fn attribute<'a>(&'a self, number: u32, call: Call<'a>) -> Call<'a> {
        let source = &self.list[number as usize];
        Call {
            site: source.site.as_ref(),
            format: source.format.as_deref(),
            ..call
        }
    }
}

/// The start of a text, on one line, for a report.
fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 200;
    let ellipsis = if text.len() > SHOWN { "..." } else { "" };
    format!(
        "{:?}{ellipsis}",
        String::from_utf8_lossy(&text[..text.len().min(SHOWN)])
    )
}
