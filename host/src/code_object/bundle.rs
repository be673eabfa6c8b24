//! Clang's offload bundles, as `hipcc --genco` writes them: one code object per target.

use std::ops::Range;

use wavelibc_wire::target::TargetId;

pub const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const MAX_ENTRIES: usize = 1024;

pub struct Bundle {
    bytes: Vec<u8>,
    /// The entries for GPUs that are known here. There is at least one.
    entries: Vec<(TargetId, Range<usize>)>,
}

impl Bundle {
    pub fn parse(bytes: Vec<u8>) -> Result<Bundle, String> {
        const TRUNCATED: &str = "truncated offload bundle";
        let mut table = &bytes[MAGIC.len()..];
        let count = number(&mut table).ok_or(TRUNCATED)?;
        if count > MAX_ENTRIES {
            return Err(format!(
                "an offload bundle may have at most {MAX_ENTRIES} entries"
            ));
        }
        let (mut entries, mut others) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let (id, range) = entry(&mut table)
                .filter(|(_, range)| range.end <= bytes.len())
                .ok_or(TRUNCATED)?;
            let id = String::from_utf8_lossy(id);
            // An ID is the kind of offloading, such as `hipv4`, then a triple and a target ID.
            match id
                .split_once('-')
                .and_then(|(_, target)| target.parse().ok())
            {
                Some(target) => entries.push((target, range)),
                None => others.push(format!("{id:.60}")),
            }
        }
        if entries.is_empty() {
            return Err(format!(
                "the offload bundle has no entry for a supported GPU, only [{}]",
                others.join(", ")
            ));
        }
        Ok(Bundle { bytes, entries })
    }

    pub fn targets(&self) -> impl Iterator<Item = TargetId> {
        self.entries.iter().map(|(target, _)| *target)
    }

    pub fn first(&self) -> &[u8] {
        &self.bytes[self.entries[0].1.clone()]
    }

    /// Of the entries that run on `device`, the one made most specifically for it.
    pub fn best_for(&self, device: &TargetId) -> Option<&[u8]> {
        let usable = self
            .entries
            .iter()
            .filter(|(target, _)| target.runs_on(device));
        let (_, range) = usable.max_by_key(|(target, _)| {
            let fixed = target
                .features()
                .into_iter()
                .filter_map(|(_, mode)| mode.sign());
            (!target.is_generic(), fixed.count())
        })?;
        Some(&self.bytes[range.clone()])
    }
}

fn entry<'a>(table: &mut &'a [u8]) -> Option<(&'a [u8], Range<usize>)> {
    let (offset, size, id_len) = (number(table)?, number(table)?, number(table)?);
    Some((
        table.split_off(..id_len)?,
        offset..offset.checked_add(size)?,
    ))
}

fn number(table: &mut &[u8]) -> Option<usize> {
    let bytes = table.split_off(..8)?.try_into().ok()?;
    u64::from_le_bytes(bytes).try_into().ok()
}
