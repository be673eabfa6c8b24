//! All of a server's state: the rings, and what completes their calls. It makes no runtime call.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wavelibc_format::Sites;
use wavelibc_wire::client::{Channel, Client, SPARE_CAPACITY};
use wavelibc_wire::ring::Capacity;
use wavelibc_wire::ring::reader::Found;
use wavelibc_wire::varargs::Layout;

use super::calls::Calls;
use super::calls::endings;
use super::calls::formats::{Formats, PlanTable};
use super::calls::functions::Functions;
use super::calls::host_calls::HostCalls;
use super::io::console::Console;
use super::io::streams::Streams;
use super::print::backlog::Backlog;
use super::ring::mailboxes::Mailboxes;
use super::ring::region::Region;
use super::ring::{Offer, Ring};
use crate::report;
use crate::report::Report;

/// How many pieces are read before others get a turn at the service.
const BATCH: usize = 256;

/// How long a damaged stamp may hold up the waves behind it before they are told to go on.
const PATIENCE: Duration = Duration::from_secs(1);

/// How long catching up waits for a record that is half written.
const MAX_HOLE: Duration = Duration::from_millis(100);

const SPARE: Capacity = Capacity(SPARE_CAPACITY);

/// What is fixed when a server attaches.
#[derive(Clone, Copy)]
pub(crate) struct Setup {
    pub(crate) capacity: Capacity,
    /// Whether the ring is served while kernels run.
    pub(crate) live: bool,
    pub(crate) sync: bool,
    pub(crate) format_threads: usize,
    pub(crate) epoch: u32,
    pub(crate) layout: Layout,
}

impl Setup {
    /// The client of a code object that has no server.
    pub(crate) fn detached(&self) -> Client {
        Client {
            epoch: self.epoch,
            ..Client::DETACHED
        }
    }

    /// The bytes of shared memory that it takes.
    pub(crate) fn footprint(&self) -> usize {
        let rest = if self.live {
            Mailboxes::BYTES + PlanTable::BYTES
        } else {
            SPARE.footprint()
        };
        self.capacity.footprint() + rest
    }
}

pub(crate) struct Service {
    setup: Setup,
    ring: Ring,
    /// Takes the panics when the ring is not served live.
    spare: Option<Ring>,
    calls: Calls,
    /// The client as the host last wrote it.
    client: Client,
    stopped: bool,
    /// Since when the stamp at the tail has been damaged.
    stuck_since: Option<Instant>,
    caught_up_to: u64,
}

impl Service {
    /// `region` has the setup's footprint.
    pub(crate) fn new(
        setup: Setup,
        mut region: Region,
        sites: Arc<Sites>,
        streams: Streams,
        functions: Functions,
    ) -> Self {
        let ring = Ring::new(region.take(setup.capacity.footprint()), setup.capacity);
        let spare = (!setup.live).then(|| Ring::new(region.take(SPARE.footprint()), SPARE));
        let answers = setup.live.then(|| {
            (
                Mailboxes::new(region.take(Mailboxes::BYTES)),
                PlanTable::new(region.take(PlanTable::BYTES)),
            )
        });
        let calls = Calls {
            backlog: Backlog::new(&sites, setup.format_threads),
            sites,
            streams,
            host_calls: HostCalls::new(Formats::new(setup.layout), functions, answers),
            sync: setup.sync,
            position: 0,
        };
        Self {
            caught_up_to: ring.tail(),
            setup,
            ring,
            spare,
            calls,
            client: Client::DETACHED,
            stopped: false,
            stuck_since: None,
        }
    }

    pub(crate) fn into_rings(self) -> Vec<Ring> {
        [self.ring].into_iter().chain(self.spare).collect()
    }

    pub(crate) fn is_live(&self) -> bool {
        self.setup.live && !self.stopped
    }

    pub(crate) fn console(&mut self) -> &mut Console {
        &mut self.calls.streams.console
    }

    /// Makes ready for the next kernel, and returns the client that it must find.
    pub(crate) fn reopen(&mut self) -> Client {
        let offer = match self.setup.live {
            _ if self.stopped => Offer::Nothing,
            true => Offer::Endless,
            false => Offer::OneLap,
        };
        self.client = self.setup.detached();
        self.client.ring = self.ring.reopen(offer, self.setup.sync);
        if let Some(spare) = &mut self.spare {
            self.client.spare = spare.reopen(Offer::OneLap, false);
        }
        if let Some(addresses) = self.calls.host_calls.reopen(self.client.ring.head) {
            (self.client.mailboxes, self.client.plans) = addresses;
        }
        if self.stopped {
            self.calls.host_calls.close();
        }
        self.client
    }

    /// Passes on the workers' replies and reads a batch of pieces, or flushes if there is none. Says
    /// whether there was anything to do.
    pub(crate) fn poll(&mut self) -> bool {
        let replied = (self.calls.host_calls).collect(&mut self.calls.streams.console);
        for read in 0..BATCH {
            let found = match self.calls.host_calls.is_backlogged() {
                true => Found::Empty,
                false => self.ring.step(&mut self.calls),
            };
            match found {
                Found::Published { .. } => self.stuck_since = None,
                _ if read > 0 => return true,
                _ => {
                    self.idle(found == Found::Damaged);
                    return replied;
                }
            }
        }
        true
    }

    /// Delivers all that was published before this call, as if a launch had ended. Kernels may be
    /// running, so it reads no more than the ring held.
    pub(crate) fn catch_up(&mut self) {
        let (start, mut waiting_since) = (self.ring.tail(), None);
        while self.ring.tail().wrapping_sub(start) < self.setup.capacity.0.into() {
            if let Found::Published { .. } = self.ring.step(&mut self.calls) {
                continue;
            }
            // A wave of another kernel may be in the way.
            if !self.ring.has_hole()
                || waiting_since.get_or_insert_with(Instant::now).elapsed() > MAX_HOLE
            {
                break;
            }
            std::thread::yield_now();
        }
        if mem::replace(&mut self.caught_up_to, self.ring.tail()) == self.ring.tail() {
            return;
        }
        self.calls.flush();
        // After a failure the count goes on to the drain, and the trap has yet to come.
        if self.console().report.ending.is_none() {
            self.console().finish();
        }
    }

    /// Ends a launch that was killed, while other kernels may be running. The server stays in service
    /// unless it has to step over a call that was half written.
    pub(crate) fn conclude(&mut self) -> Report {
        self.catch_up();
        if !self.setup.live || self.ring.has_hole() {
            self.stop();
            return self.drain(None, &|| true);
        }
        endings::summarise(self.console());
        self.console().finish()
    }

    fn idle(&mut self, damaged: bool) {
        self.calls.flush();
        if self.ring.mend_limit() | damaged {
            self.calls.tell_damage();
        }
        // The stamp may never be written again, and a hole is only stepped over in a drain.
        if damaged && self.stuck_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            self.close();
        }
    }

    /// Makes waiting waves give up, until the next reopening.
    fn close(&mut self) {
        self.ring.close();
        self.calls.host_calls.close();
    }

    /// Makes waiting waves give up, for good.
    pub(crate) fn stop(&mut self) {
        self.stopped = true;
        self.close();
    }

    /// Delivers all that is published, and reports what is not. No writer may come back. `client`
    /// is the device's, if that could be read. Posted calls are waited for until `give_up` says so.
    pub(crate) fn drain(&mut self, client: Option<&Client>, give_up: &dyn Fn() -> bool) -> Report {
        self.calls.host_calls.close();
        self.stuck_since = None;
        let intact = client.is_none_or(|client| self.is_intact(client));
        let client = client.filter(|_| intact);
        let dropped = client.map_or(0, |client| client.dropped);

        let main = self
            .ring
            .salvage(client.map(|client| client.ring.head), &mut self.calls);
        let spare = self
            .spare
            .as_mut()
            .map(|ring| ring.salvage(client.map(|client| client.spare.head), &mut self.calls));
        let spare = spare.unwrap_or_default();
        self.calls.settle();
        self.calls.streams.end_launch();
        if !intact || main.damaged || spare.damaged {
            self.calls.tell_damage();
        }
        if self.console().report.damaged {
            self.ring.blank();
            self.spare.iter_mut().for_each(Ring::blank);
        }

        // The tickets of dropped calls are never published either.
        let unfinished = main.holes + if dropped == 0 { main.trailing } else { 0 };
        let overflowed =
            !self.setup.live && !self.stopped && main.reserved > self.setup.capacity.0.into();
        let unheard = (self.calls.host_calls).finish(&mut self.calls.streams.console, give_up);
        let dropped = dropped.saturating_add(unheard);
        let console = self.console();
        console.report.unfinished_bytes = unfinished;
        if unfinished > 0 {
            console.tell(&format!("stepped over {unfinished} bytes of calls that were half written when the kernel ended"));
        }
        if overflowed {
            let needed = main.reserved.next_power_of_two();
            console.report.needed_buffer = Some(needed);
            console.tell_dropped(dropped, |calls| {
let lost = report::dropped(calls, "call");
format!("the buffer was full, and {lost}: a buffer of {needed} bytes would have sufficed")});
        } else if dropped > 0 {
            let why = match self.stopped || self.setup.live {
                true => "the server had stopped",
                false => "the buffer for panics was full",
            };
            self.console().tell_dropped(dropped, |calls| {
                format!("{} because {why}", report::dropped(calls, "call"))
            });
        } else if client.is_none() && !self.setup.live && main.nearly_full {
            self.console().tell("the buffer was nearly full, and the GPU can no longer say whether calls were dropped");
        }
        endings::summarise(self.console());
        self.console().finish()
    }

    /// Whether the fields that no wave writes are as the host left them.
    fn is_intact(&self, client: &Client) -> bool {
        let fixed = |client: &Client| {
            let channel = |channel: Channel| Channel {
                head: 0,
                limit: 0,
                ..channel
            };
            Client {
                dropped: 0,
                ring: channel(client.ring),
                spare: channel(client.spare),
                claims: Client::DETACHED.claims,
                ..*client
            }
        };
        fixed(client) == fixed(&self.client) && client.claims.iter().all(|&claim| claim <= 1)
    }
}
