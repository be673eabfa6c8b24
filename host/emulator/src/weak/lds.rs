//! A wave's stores on their way to LDS.
//!
//! A wave's LDS operations complete in order, so its next read of LDS delivers them too.

/// After this many of the wave's own instructions, they arrive with no wait.
const DELAY: u64 = 256;

struct Store {
    offset: u32,
    len: u8,
    bytes: [u8; 16],
}

#[derive(Default)]
pub(crate) struct LdsStores {
    pending: Vec<Store>,
    /// The wave's count of instructions at the end of the first turn that left some pending.
    since: Option<u64>,
}

impl LdsStores {
    /// The range must lie inside LDS.
    pub fn add(&mut self, offset: u32, stored: &[u8]) {
        let (len, mut bytes) = (stored.len() as u8, [0; 16]);
        bytes[..stored.len()].copy_from_slice(stored);
        self.pending.push(Store { offset, len, bytes });
    }

    #[inline(always)]
    pub fn deliver(&mut self, lds: &mut [u8]) {
        if self.pending.is_empty() {
            return;
        }
        self.since = None;
        for Store { offset, len, bytes } in self.pending.drain(..) {
            lds[offset as usize..][..len.into()].copy_from_slice(&bytes[..len.into()]);
        }
    }

    /// Ends a turn of the wave, which has now executed this many instructions.
    pub fn advance(&mut self, lds: &mut [u8], executed: u64) {
        if !self.pending.is_empty() && executed - *self.since.get_or_insert(executed) >= DELAY {
            self.deliver(lds);
        }
    }
}
