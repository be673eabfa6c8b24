//! The sink, guarded against its own errors and panics, and the count of what reached it.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{io, mem};

use wavelibc_wire::call::errno;

use crate::output::{Call, FailedStreams, Sink, Stream};
use crate::process::core_dumps::NoCoreDumps;
use crate::report;
use crate::report::Report;
use crate::server::options::OnLoss;

/// How many different complaints about a kernel's calls are shown for one launch.
const MAX_COMPLAINTS: usize = 32;

pub(crate) struct Console {
    sink: Box<dyn Sink>,
    /// The streams that get no more text in this launch, so that what they have has no gap.
    failed: [bool; 2],
    /// The error number of each one's last loss, until `clearerr` or the launch's end.
    pub(crate) losses: [Option<u32>; 2],
    pub(crate) on_loss: Option<OnLoss>,
    /// A sink that has panicked is never called again.
    panicked: bool,
    pub(crate) wants_arguments: bool,
    pub(crate) wants_only_text: bool,
    /// Each stream's calls that the sink has taken and not yet flushed.
    unflushed: [u64; 2],
    /// Those that it has flushed in this launch. A view may still be holding them.
    flushed: [u64; 2],
    /// Calls that were lost to a failed stream or file, and that the sink has yet to be told of.
    pub(crate) unwritten: u64,
    complaints: HashSet<String>,
    unshown_complaints: u64,
    no_core_dumps: Option<NoCoreDumps>,
    pub(crate) report: Report,
}

impl Console {
    pub(crate) fn new(sink: Box<dyn Sink>) -> Self {
        Self {
            wants_arguments: sink.wants_arguments(),
            wants_only_text: sink.wants_only_text(),
            sink,
            failed: [false; 2],
            losses: [None; 2],
            on_loss: None,
            panicked: false,
            unflushed: [0; 2],
            flushed: [0; 2],
            unwritten: 0,
            complaints: HashSet::new(),
            unshown_complaints: 0,
            no_core_dumps: None,
            report: Report::default(),
        }
    }

    pub(crate) fn is_working(&self, stream: Stream) -> bool {
        !self.failed[stream as usize] && !self.panicked
    }

    pub(crate) fn is_terminal(&mut self, stream: Stream) -> bool {
        let mut answer = false;
        self.guard(|sink| {
            answer = sink.is_terminal(stream);
            Ok(())
        });
        answer
    }

    /// Lets a stream that has failed try again.
    pub(crate) fn forgive(&mut self, stream: Stream) {
        (self.failed[stream as usize], self.losses[stream as usize]) = (false, None);
    }

    /// The error number, if the stream has lost text.
    pub(crate) fn loss(&self, stream: Stream) -> Option<u32> {
        self.losses[stream as usize].or(self.panicked.then_some(errno::EIO))
    }

    /// Passes on text that ends `calls` calls, and says whether the sink took it.
    #[inline(always)]
    pub(crate) fn write(&mut self, call: &Call, calls: u64) -> bool {
        let taken = self.is_working(call.stream) && self.guard(|sink| sink.write(call));
        *if taken {
            &mut self.unflushed[call.stream as usize]
        } else {
            &mut self.unwritten
        } += calls;
        taken
    }

    /// Flushes, and says whether both streams still work.
    pub(crate) fn flush(&mut self) -> bool {
        if self.unflushed != [0; 2] {
            self.guard(|sink| sink.flush());
            // A failure has taken its stream's calls away.
            for (flushed, calls) in self.flushed.iter_mut().zip(mem::take(&mut self.unflushed)) {
                *flushed += calls;
            }
        }
        self.is_working(Stream::Stdout) && self.is_working(Stream::Stderr)
    }

    /// Shows one of wavelibc's own messages.
    pub(crate) fn tell(&mut self, message: &str) {
        self.flush();
        self.guard(|sink| sink.report(message));
    }

    /// The only way to count a loss, so that none goes untold.
    pub(crate) fn tell_dropped(&mut self, calls: u64, message: impl FnOnce(u64) -> String) {
        if calls > 0 {
            self.report.dropped = self.report.dropped.saturating_add(calls);
            self.tell(&message(calls));
        }
    }

    /// The kernel has said why it will trap.
    pub(crate) fn expect_trap(&mut self) {
        self.no_core_dumps.get_or_insert_with(NoCoreDumps::new);
    }

    /// Shows a message about a wrong call once, however many threads make that call.
    pub(crate) fn complain(&mut self, message: String) {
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
    pub(crate) fn refuse(&mut self, message: String) {
        self.report.refused += 1;
        self.complain(message);
    }

    /// Text has been lost, so the launch fails.
    pub(crate) fn note_error(&mut self, error: &io::Error) {
        self.on_loss.iter().for_each(|on_loss| on_loss(error));
        (self.report.output_error).get_or_insert_with(|| error.to_string());
    }

    /// Ends a launch: lets the sink release what it held back, and starts a new count.
    pub(crate) fn finish(&mut self) -> Report {
        let unshown = mem::take(&mut self.unshown_complaints);
        if unshown > 0 {
            self.tell(&format!("{unshown} more calls failed for other reasons"));
        }
        self.complaints.clear();
        self.flush();
        // A sink that fails only now was holding text back. So its calls are in doubt again.
        let was_working = [Stream::Stdout, Stream::Stderr].map(|stream| self.is_working(stream));
        for stream in (0..2).filter(|&stream| was_working[stream]) {
            self.unflushed[stream] = mem::take(&mut self.flushed[stream]);
        }
        self.guard(|sink| sink.finish());
        let delivered = [&mut self.unflushed, &mut self.flushed].map(mem::take);
        self.report.calls += delivered.as_flattened().iter().sum::<u64>();
        let unwritten = mem::take(&mut self.unwritten);
        self.tell_dropped(unwritten, |calls| {
            format!(
                "{} because the text could not be written",
                report::dropped(calls, "call")
            )
        });
        if unwritten > 0 {
            self.guard(|sink| sink.flush());
        }
        if self.panicked {
            self.note_error(&sink_panicked());
        }
        (self.failed, self.losses, self.no_core_dumps) = ([false; 2], [None; 2], None);
        mem::take(&mut self.report)
    }

    #[inline(always)]
    fn guard(&mut self, action: impl FnOnce(&mut dyn Sink) -> io::Result<()>) -> bool {
        if self.panicked {
            return false;
        }
        match catch_unwind(AssertUnwindSafe(|| action(&mut *self.sink))) {
            Ok(Ok(())) => return true,
            Ok(Err(error)) => self.fail(error),
            Err(_) => {
                self.panicked = true;
                self.fail(sink_panicked());
            }
        }
        false
    }

    /// Nobody knows which of their unflushed calls got through, so they all count as dropped.
    #[cold]
    fn fail(&mut self, error: io::Error) {
        let (streams, error) = (FailedStreams::of(&error), FailedStreams::widen(error));
        let number = error
            .raw_os_error()
            .map_or(errno::EIO, |number| number as u32);
        for stream in (0..2).filter(|&stream| streams[stream]) {
            (self.failed[stream], self.losses[stream]) = (true, Some(number));
            self.unwritten += mem::take(&mut self.unflushed[stream]);
        }
        self.note_error(&error);
    }
}

fn sink_panicked() -> io::Error {
    io::Error::other("the sink panicked")
}
