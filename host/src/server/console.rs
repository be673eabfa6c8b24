//! The sink, guarded against its own errors and panics, and the count of what reached it.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{io, mem};

use super::report::Report;
use crate::output::{Call, Sink};

/// How many different complaints about a kernel's calls are shown for one launch.
const MAX_COMPLAINTS: usize = 32;

pub(super) struct Console {
    sink: Box<dyn Sink>,
    health: Health,
    pub(super) wants_arguments: bool,
    pub(super) wants_only_text: bool,
    /// Calls that the sink has taken and not yet flushed.
    unflushed: u64,
    complaints: HashSet<String>,
    unshown_complaints: u64,
    pub(super) report: Report,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Working,
    /// It gets no more text in this launch, so that what it has written has no gap.
    Failed,
    /// It is never called again.
    Panicked,
}

impl Console {
    pub(super) fn new(sink: Box<dyn Sink>) -> Self {
        Self {
            wants_arguments: sink.wants_arguments(),
            wants_only_text: sink.wants_only_text(),
            sink,
            health: Health::Working,
            unflushed: 0,
            complaints: HashSet::new(),
            unshown_complaints: 0,
            report: Report::default(),
        }
    }

    pub(super) fn is_working(&self) -> bool {
        self.health == Health::Working
    }

    /// Lets a sink that returned an error try again.
    pub(super) fn forgive(&mut self) {
        if self.health == Health::Failed {
            self.health = Health::Working;
        }
    }

    /// Passes on text that ends `calls` calls, and says whether the sink took it.
    #[inline(always)]
    pub(super) fn write(&mut self, call: &Call, calls: u64) -> bool {
        let taken = self.is_working() && self.guard(|sink| sink.write(call));
        *if taken {
            &mut self.unflushed
        } else {
            &mut self.report.dropped
        } += calls;
        taken
    }

    /// Flushes, and says whether the sink still works.
    pub(super) fn flush(&mut self) -> bool {
        if self.unflushed > 0 && self.guard(|sink| sink.flush()) {
            self.report.calls += mem::take(&mut self.unflushed);
        }
        self.is_working()
    }

    /// Shows one of wavelibc's own messages.
    pub(super) fn tell(&mut self, message: &str) {
        self.flush();
        self.guard(|sink| sink.report(message));
    }

    /// Shows a message about a wrong call once, however many threads make that call.
    pub(super) fn complain(&mut self, message: String) {
        if self.complaints.contains(&message) {
        } else if self.complaints.len() < MAX_COMPLAINTS {
            self.tell(&message);
            self.complaints.insert(message);
        } else {
            self.unshown_complaints += 1;
        }
    }

    /// Counts a call that is wrong in itself, and says why.
    #[cold]
    pub(super) fn refuse(&mut self, message: String) {
        self.report.refused += 1;
        self.complain(message);
    }

    pub(super) fn note_error(&mut self, error: String) {
        self.report.output_error.get_or_insert(error);
    }

    /// Ends a launch: lets the sink release what it held back, and starts a new count.
    pub(super) fn finish(&mut self) -> Report {
        let unshown = mem::take(&mut self.unshown_complaints);
        if unshown > 0 {
            self.tell(&format!("{unshown} more calls failed for other reasons"));
        }
        self.complaints.clear();
        self.flush();
        self.guard(|sink| sink.finish());
        if self.health == Health::Panicked {
            self.note_error("the sink panicked".into());
        }
        self.forgive();
        mem::take(&mut self.report)
    }

    #[inline(always)]
    fn guard(&mut self, action: impl FnOnce(&mut dyn Sink) -> io::Result<()>) -> bool {
        if self.health == Health::Panicked {
            return false;
        }
        match catch_unwind(AssertUnwindSafe(|| action(&mut *self.sink))) {
            Ok(Ok(())) => return true,
            Ok(Err(error)) => self.fail(Health::Failed, error.to_string()),
            Err(_) => self.fail(Health::Panicked, "the sink panicked".into()),
        }
        false
    }

    /// Nobody knows which of the unflushed calls got through, so they all count as dropped.
    #[cold]
    fn fail(&mut self, health: Health, error: String) {
        self.health = health;
        self.report.dropped += mem::take(&mut self.unflushed);
        self.note_error(error);
    }
}
