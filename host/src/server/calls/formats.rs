//! The run-time formats of C calls, parsed once, and the table of their plans.

use std::collections::HashMap;
use std::sync::Arc;

use wavelibc_format::{CFormat, Error};
use wavelibc_wire::plan::{PLAN_ENTRIES, PlanEntry, PlanRef};
use wavelibc_wire::varargs::Layout;

use crate::server::ring::region::Region;

/// The cache is emptied when its formats come to this many bytes, counting each as at least 256.
const CACHE_BYTES: usize = 1 << 20;

pub(crate) struct Formats {
    layout: Layout,
    parsed: HashMap<Box<[u8]>, Arc<CFormat>>,
    cached_bytes: usize,
}

impl Formats {
    pub(crate) fn new(layout: Layout) -> Self {
        Self {
            layout,
            parsed: HashMap::new(),
            cached_bytes: 0,
        }
    }

    pub(crate) fn get(&mut self, format: &[u8]) -> Result<Arc<CFormat>, Error> {
        if let Some(parsed) = self.parsed.get(format) {
            return Ok(Arc::clone(parsed));
        }
        let parsed = Arc::new(CFormat::parse(format, self.layout)?);
        if self.cached_bytes > CACHE_BYTES {
            self.parsed.clear();
            self.cached_bytes = 0;
        }
        self.cached_bytes += format.len().max(256);
        self.parsed.insert(format.into(), Arc::clone(&parsed));
        Ok(parsed)
    }
}

/// The plans that the device has been told of. It may use any of them at any time, so entries are
/// never changed; formats with their strings in the same places share theirs.
pub(crate) struct PlanTable {
    region: Region,
    first_entries: HashMap<Box<[PlanEntry]>, u16>,
    len: usize,
}

impl PlanTable {
    pub(crate) const BYTES: usize = PLAN_ENTRIES as usize * size_of::<PlanEntry>();

    pub(crate) fn new(region: Region) -> Self {
        Self {
            region,
            first_entries: HashMap::new(),
            len: 0,
        }
    }

    pub(crate) fn device_address(&self) -> u64 {
        self.region.device_address()
    }

    /// `None` if the table is full.
    pub(crate) fn add(&mut self, format: &CFormat) -> Option<PlanRef> {
        let entries: Box<[PlanEntry]> = format
            .strings()
            .iter()
            .map(|&string| string.into())
            .collect();
        let strings = entries.len() as u16;
        let first = match self.first_entries.get(&entries) {
            Some(&first) => first,
            None if self.len + entries.len() > PLAN_ENTRIES as usize => return None,
            None => {
                let first = self.len as u16;
                for entry in &entries {
                    self.region
                        .write(self.len * size_of::<PlanEntry>(), &entry.to_bytes());
                    self.len += 1;
                }
                self.first_entries.insert(entries, first);
                first
            }
        };
        Some(PlanRef {
            block_len: format.block_len() as u32,
            first,
            strings,
        })
    }
}
