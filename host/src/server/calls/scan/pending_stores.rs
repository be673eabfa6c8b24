//! Keeps the stores that did not fit a scan's first reply.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use wavelibc_wire::call::errno::EMSGSIZE;
use wavelibc_wire::input::Scanned;

use super::Scan;
use crate::server::calls::reply::{Refusal, Reply};
use crate::server::ring::mailboxes::MAX_KEPT_BYTES;

/// Clones share them, since workers scan standard input.
#[derive(Clone, Default)]
pub(crate) struct PendingStores(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    by_number: HashMap<u32, VecDeque<u8>>,
    last_number: u32,
    bytes: usize,
}

impl PendingStores {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock()
    }

    pub(crate) fn reply(&self, scan: Scan, room: usize) -> Result<Reply, Refusal> {
        let (mut stores, mut rest) = (scan.stores, 0);
        if stores.len() > room {
            let (mut kept, later) = (self.kept(), stores.split_off(room));
            if kept.bytes + later.len() > MAX_KEPT_BYTES {
                let why = format!(
                    "the scanf calls in progress may hold {} MiB in all",
                    MAX_KEPT_BYTES >> 20
                );
                return Err(Refusal::new(EMSGSIZE, why));
            }
            rest = kept.last_number % i32::MAX as u32 + 1;
            (kept.last_number, kept.bytes) = (rest, kept.bytes + later.len());
            kept.by_number.insert(rest, later.into());
        }
        let scanned = Scanned {
            result: scan.result,
            error: scan.error as u16,
            rest,
        };
        Ok(Reply::with(scanned.to_answer(), stores))
    }

    /// The next bytes, with the number of those that are still kept.
    pub(crate) fn take(&self, number: u32, room: usize) -> Option<Reply> {
        let mut kept = self.kept();
        let rest = kept.by_number.get_mut(&number)?;
        let part: Vec<u8> = rest.drain(..room.min(rest.len())).collect();
        let left = rest.len();
        if left == 0 {
            kept.by_number.remove(&number);
        }
        kept.bytes -= part.len();
        Some(Reply::with(left as i64, part))
    }
}
