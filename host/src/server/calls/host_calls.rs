//! Takes each lane's request to its handler, and the reply back to the lane.

use std::mem;
use std::time::Instant;

use wavelibc_wire::call::{Op, errno};

use super::formats::{Formats, PlanTable};
use super::functions::Functions;
use super::handlers::{self, Context, State};
use super::reply::{Handled, Job, Refusal, Reply};
use super::request::Request;
use super::scan::PendingStores;
use super::uploads::Uploads;
use super::workers::{Finished, Waiting, Workers};
use crate::output::Origin;
use crate::report;
use crate::server::io::console::Console;
use crate::server::io::streams::Streams;
use crate::server::print::macro_calls::too_long;
use crate::server::ring::mailboxes::{Mailboxes, Slot};

pub(crate) struct HostCalls {
    state: State,
    workers: Workers,
    /// The current record's lanes whose replies a worker will make.
    waiting: Vec<(Slot, Job)>,
    /// Whether a wave is still there to hear an answer.
    listening: bool,
    /// Calls that were given up for want of an answer, since the last drain.
    unheard: u64,
}

impl HostCalls {
    pub(crate) fn new(
        formats: Formats,
        functions: Functions,
        answers: Option<(Mailboxes, PlanTable)>,
    ) -> Self {
        Self {
            state: State {
                formats,
                functions,
                uploads: Uploads::default(),
                pending_stores: PendingStores::default(),
                attached: Instant::now(),
                answers,
                written: Vec::new(),
                strings: Vec::new(),
            },
            workers: Workers::default(),
            waiting: Vec::new(),
            listening: false,
            unheard: 0,
        }
    }

    /// Makes ready for records that end after `position`. Returns the addresses of the mailboxes and
    /// of the plan table.
    pub(crate) fn reopen(&mut self, position: u64) -> Option<(u64, u64)> {
        // Those of waves that are gone.
        (self.state.uploads, self.state.pending_stores) = Default::default();
        let (mailboxes, plans) = self.state.answers.as_mut()?;
        mailboxes.reopen(position);
        self.listening = true;
        Some((mailboxes.device_address(), plans.device_address()))
    }

    pub(crate) fn uploads(&mut self) -> &mut Uploads {
        &mut self.state.uploads
    }

    /// Makes waiting waves give up, until the next reopening.
    pub(crate) fn close(&mut self) {
        self.listening = false;
        if let Some((mailboxes, _)) = &mut self.state.answers {
            mailboxes.close();
        }
    }

    /// Carries out one lane's request, and answers it if it has a `slot`.
    pub(crate) fn serve(
        &mut self,
        streams: &mut Streams,
        origin: Origin,
        slot: Option<Slot>,
        request: &Request,
    ) {
        let (op, slot) = (request.op, slot.filter(|_| self.state.answers.is_some()));
        let handled = if op.needs_answer() && slot.is_none() {
            Err(self.cannot_answer(request))
        } else if request.is_too_long() {
            let why = too_long();
            if matches!(op, Op::Print | Op::Write) {
                streams.lose(request.stream, &why);
            }
            Err(Refusal::new(errno::EMSGSIZE, why))
        } else if (op == Op::Plan || op.blocks()) && !self.listening {
            // The call that was planned would never come, and a result would go nowhere.
            self.unheard += 1;
            Ok(Reply::failed(errno::ENOTCONN).into())
        } else {
            if op.settles() {
                streams.settle(request.stream, request.numbers[0]);
            }
            let state = &mut self.state;
            handlers::of(op)(
                &mut Context {
                    state,
                    streams,
                    origin,
                    slot,
                },
                request,
            )
        };
        let reply = match (handled, slot.filter(|_| op.blocks())) {
            (Ok(Handled::Later(job)), Some(slot)) => return self.waiting.push((slot, job)),
            (Ok(Handled::Later(job)), None) => {
                self.workers.post(job);
                Ok(Reply::of(0))
            }
            (Ok(Handled::Now(reply)), _) => Ok(reply),
            (Err(refusal), _) => Err(refusal),
        };
        self.reply(&mut streams.console, slot, reply);
    }

    fn cannot_answer(&mut self, request: &Request) -> Refusal {
        let mut remedy = "use the hostcall kind";
        if request.op == Op::Plan {
            let parsed =
                handlers::format_of(request).and_then(|text| Ok(self.state.formats.get(text)?));
            if let Err(bad_format) = parsed {
                return bad_format;
            }
            remedy = "use the macros, wavelibc's `buffered-printf` feature, or the hostcall kind";
        }
        let caller = request.op.caller();
        let why = format!("{caller} needs an answer, which a buffered host cannot give: {remedy}");
        Refusal::new(errno::ENOSYS, why)
    }

    pub(crate) fn reply(
        &mut self,
        console: &mut Console,
        slot: Option<Slot>,
        reply: Result<Reply, Refusal>,
    ) {
        let reply = reply.unwrap_or_else(|Refusal { error, why }| {
            console.refuse(why);
            Reply::failed(error)
        });
        if let (Some(slot), Some((mailboxes, _))) = (slot, &mut self.state.answers) {
            mailboxes.send(slot, reply);
        }
    }

    /// All lanes of the record that ends at `end` have been served. Lets their wave go on, now or
    /// when a worker has made the last reply.
    pub(crate) fn end_record(&mut self, streams: &mut Streams, mailbox: u32, end: u64) {
        let Some((mailboxes, _)) = &mut self.state.answers else {
            return;
        };
        // The flush comes first, so that return values tell the truth.
        if !self.state.written.is_empty() && !streams.flush() {
            for &(slot, stream) in &self.state.written {
                if !streams.console.is_working(stream) {
                    mailboxes.send(slot, Reply::status(streams.console.loss(stream)));
                }
            }
        }
        self.state.written.clear();
        match mem::take(&mut self.waiting) {
            lanes if lanes.is_empty() => mailboxes.mark(mailbox, end),
            lanes => self.workers.call(Waiting {
                lanes,
                mailbox,
                end,
            }),
        }
    }

    /// Whether the workers are so far behind that no more records should be read.
    pub(crate) fn is_backlogged(&self) -> bool {
        self.workers.is_backlogged()
    }

    /// Passes on what workers have finished, and says whether there was anything.
    pub(crate) fn collect(&mut self, console: &mut Console) -> bool {
        let finished = self.workers.collect();
        let any = !finished.is_empty();
        self.pass_on(console, finished);
        any
    }

    fn pass_on(&mut self, console: &mut Console, finished: Vec<Finished>) {
        for each in finished {
            match each {
                Finished::FailedPost(refusal) => console.refuse(refusal.why),
                Finished::Wave(wave) => {
                    for (slot, reply) in wave.lanes {
                        self.reply(console, Some(slot), reply);
                    }
                    if let Some((mailboxes, _)) = &mut self.state.answers {
                        mailboxes.mark(wave.mailbox, wave.end);
                    }
                }
            }
        }
    }

    /// Ends a launch, and waits for its posted calls until `give_up` says so. Returns how many
    /// calls found no server to answer them.
    pub(crate) fn finish(&mut self, console: &mut Console, give_up: &dyn Fn() -> bool) -> u64 {
        self.waiting.clear();
        let (finished, never_ran, is_running) = self.workers.finish(give_up);
        self.pass_on(console, finished);
        if is_running {
            console.tell("a posted call of a host function has not returned, and is left running");
        }
        console.tell_dropped(never_ran, |calls| {
            format!(
                "{} because the launch was given up first",
                report::dropped(calls, "posted call")
            )
        });
        mem::take(&mut self.unheard)
    }
}
