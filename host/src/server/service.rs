//! All of a server's state: the rings, and what completes their calls. It makes no runtime call.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wavelibc_format::Sites;
use wavelibc_wire::client::{Channel, Client, SPARE_CAPACITY};
use wavelibc_wire::ring::Capacity;
use wavelibc_wire::ring::reader::Slot;
use wavelibc_wire::varargs::Layout;

use super::c_calls::CCalls;
use super::calls::Calls;
use super::console::Console;
use super::endings;
use super::formats::PlanTable;
use super::mailboxes::Mailboxes;
use super::records::Receiver;
use super::region::Region;
use super::report::Report;
use super::ring::{Offer, Ring};
use super::streams::Streams;

/// How many pieces are read before others get a turn at the service.
const BATCH: usize = 256;

/// How long a damaged stamp may hold up the waves behind it before they are told to go on.
const PATIENCE: Duration = Duration::from_secs(1);

const SPARE: Capacity = Capacity(SPARE_CAPACITY);

/// What is fixed when a server attaches.
#[derive(Clone, Copy)]
pub(super) struct Setup {
    pub(super) capacity: Capacity,
    /// Whether the ring is served while kernels run.
    pub(super) live: bool,
    pub(super) sync: bool,
    pub(super) epoch: u32,
    pub(super) layout: Layout,
}

impl Setup {
    /// The bytes of shared memory that it takes.
    pub(super) fn footprint(&self) -> usize {
        let rest = if self.live {
            Mailboxes::BYTES + PlanTable::BYTES
        } else {
            SPARE.footprint()
        };
        self.capacity.footprint() + rest
    }
}

pub(super) struct Service {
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
}

impl Service {
    /// `region` has the setup's footprint.
    pub(super) fn new(
        setup: Setup,
        mut region: Region,
        sites: Arc<Sites>,
        streams: Streams,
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
            sites,
            streams,
            c_calls: CCalls::new(setup.layout, answers),
            sync: setup.sync,
        };
        Self {
            setup,
            ring,
            spare,
            calls,
            client: Client::DETACHED,
            stopped: false,
            stuck_since: None,
        }
    }

    pub(super) fn into_rings(self) -> Vec<Ring> {
        [self.ring].into_iter().chain(self.spare).collect()
    }

    pub(super) fn console(&mut self) -> &mut Console {
        &mut self.calls.streams.console
    }

    /// Makes ready for the next kernel, and returns the client that it must find.
    pub(super) fn reopen(&mut self) -> Client {
        let offer = match self.setup.live {
            _ if self.stopped => Offer::Nothing,
            true => Offer::Endless,
            false => Offer::OneLap,
        };
        self.calls.c_calls.listening = offer == Offer::Endless;
        self.client = Client {
            epoch: self.setup.epoch,
            ..Client::DETACHED
        };
        self.client.ring = self.ring.reopen(offer, self.setup.sync);
        if let Some(spare) = &mut self.spare {
            self.client.spare = spare.reopen(Offer::OneLap, false);
        }
        if let Some((mailboxes, plans)) = &mut self.calls.c_calls.answers {
            mailboxes.clear();
            self.client.mailboxes = mailboxes.device_address();
            self.client.plans = plans.device_address();
        }
        self.client
    }

    /// Reads a batch of pieces, or flushes if there is none. Says whether there was one.
    pub(super) fn poll(&mut self) -> bool {
        for read in 0..BATCH {
            match self.ring.step(&mut self.calls) {
                Slot::Published { .. } => self.stuck_since = None,
                _ if read > 0 => return true,
                slot => {
                    self.idle(slot == Slot::Damaged);
                    return false;
                }
            }
        }
        true
    }

    fn idle(&mut self, damaged: bool) {
        self.calls.streams.flush();
        if self.ring.mend_limit() | damaged {
            self.calls.damage();
        }
        // The stamp may never be written again, and a hole is only stepped over in a drain.
        if damaged && self.stuck_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            self.close();
        }
    }

    /// Makes waiting waves give up, until the next reopening.
    fn close(&mut self) {
        self.ring.close();
        self.calls.c_calls.listening = false;
    }

    /// Makes waiting waves give up, for good.
    pub(super) fn stop(&mut self) {
        self.stopped = true;
        self.close();
    }

    /// Delivers all that is published, and reports what is not. No writer may come back. `client`
    /// is the device's, if that could be read.
    pub(super) fn drain(&mut self, client: Option<&Client>) -> Report {
        self.calls.c_calls.listening = false;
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
        self.calls.streams.flush();
        self.calls.streams.closed = [false; 2];
        if !intact || main.damaged || spare.damaged {
            self.calls.damage();
        }
        if self.console().report.damaged {
            self.ring.blank();
            self.spare.iter_mut().for_each(Ring::blank);
        }

        // The tickets of dropped calls are never published either.
        let unfinished = main.holes + if dropped == 0 { main.trailing } else { 0 };
        let overflowed =
            !self.setup.live && !self.stopped && main.reserved > self.setup.capacity.0.into();
        let unheard = mem::take(&mut self.calls.c_calls.unheard);
        let dropped = dropped.saturating_add(unheard);
        let console = self.console();
        console.report.unfinished_bytes = unfinished;
        if unfinished > 0 {
            console.tell(&format!("stepped over {unfinished} bytes of calls that were half written when the kernel ended"));
        }
        if overflowed {
            let needed = main.reserved.next_power_of_two();
            console.report.needed_buffer = Some(needed);
            console.tell_dropped(dropped, |calls| format!("the buffer was full, and {calls} calls were dropped: a buffer of {needed} bytes would have sufficed"));
        } else if dropped > 0 {
            let why = match self.stopped || self.setup.live {
                true => "the server had stopped",
                false => "the buffer for panics was full",
            };
            self.console().tell_dropped(dropped, |calls| {
                format!("{calls} calls were dropped because {why}")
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
