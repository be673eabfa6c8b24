//! Keeps the calls of chosen threads.

use std::io;

use super::{Call, Selection, Sink, forward};

pub struct Filter {
    next: Box<dyn Sink>,
    blocks: Vec<Selection>,
    threads: Vec<Selection>,
}

impl Filter {
    pub fn new(next: Box<dyn Sink>, blocks: Vec<Selection>, threads: Vec<Selection>) -> Filter {
        Filter {
            next,
            blocks,
            threads,
        }
    }
}

impl Sink for Filter {
    fn write(&mut self, call: &Call<'_>) -> io::Result<()> {
        let admits = |list: &[Selection], point| {
            list.is_empty() || list.iter().any(|one| one.contains(point))
        };
        if admits(&self.blocks, call.origin.block) && admits(&self.threads, call.origin.thread) {
            self.next.write(call)?;
        }
        Ok(())
    }

    forward!(flush, report, finish, wants_arguments);
}
