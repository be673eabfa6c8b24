//! The flags that filter, sort and label a kernel's output.

use clap::Args;
use wavelibc_host::output::{Selection, Sink, View};

use super::parse;

#[derive(Args)]
#[allow(
    missing_docs,
    reason = "clap would show a comment as the command's own"
)]
#[command(next_help_heading = "Reading the output")]
pub struct ViewFlags {
    /// Start each line with its workgroup, thread and source line
    #[arg(long)]
    prefix: bool,
    /// Show only these workgroups; each coordinate is a number, a range such as 0-3, or *
    #[arg(long, value_name = "X[,Y,Z]")]
    only_block: Vec<Selection>,
    /// Show only these threads of each workgroup
    #[arg(long, value_name = "X[,Y,Z]")]
    only_thread: Vec<Selection>,
    /// Show this many lines from each call site, and count the rest
    #[arg(long, value_name = "LINES", value_parser = parse::size::<u64>)]
    limit: Option<u64>,
    /// Show each distinct line once, and count its repeats
    #[arg(long)]
    collapse: bool,
    /// Hold the output until the kernel ends, then show it thread by thread
    #[arg(long)]
    sort: bool,
    /// Write JSON Lines: one object per call, with typed arguments
    #[arg(long, conflicts_with = "prefix")]
    json: bool,
    /// How much sorting or collapsing may hold [default: 256MiB]
    #[arg(long, value_name = "BYTES", value_parser = parse::size::<usize>)]
    memory_limit: Option<usize>,
}

impl ViewFlags {
    /// Refuses a filter that would hide everything.
    pub fn check(&self, grid: [u32; 3], block: [u32; 3]) -> Result<(), String> {
        for (flag, selections, sizes) in [
            ("--only-block", &self.only_block, grid),
            ("--only-thread", &self.only_thread, block),
        ] {
            let outside = |selection: &Selection| {
                selection
                    .first()
                    .iter()
                    .zip(sizes)
                    .any(|(&at, size)| at >= size)
            };
            if selections.iter().any(outside) {
                let [x, y, z] = sizes.map(|size| size - 1);
                return Err(format!(
                    "{flag} selects nothing: the last in this launch is {x},{y},{z}"
                ));
            }
        }
        Ok(())
    }

    /// The view, in front of `sink`.
    pub fn around(&self, sink: impl Sink + 'static) -> Box<dyn Sink> {
        let mut view = self
            .only_block
            .iter()
            .cloned()
            .fold(View::new(), View::blocks);
        view = self.only_thread.iter().cloned().fold(view, View::threads);
        view = self.limit.into_iter().fold(view, View::limit);
        view = self.memory_limit.into_iter().fold(view, View::memory_limit);
        let switches = [
            (self.prefix, View::prefix as fn(View) -> View),
            (self.collapse, View::collapse),
            (self.sort, View::sort),
            (self.json, View::json),
        ];
        let chosen = switches.into_iter().filter(|&(on, _)| on);
        chosen.fold(view, |view, (_, switch)| switch(view)).to(sink)
    }
}
