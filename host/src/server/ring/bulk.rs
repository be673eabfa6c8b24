//! Shares out the bulk area among the lanes that are reading long replies.

use std::collections::BTreeMap;
use std::ops::Range;

use wavelibc_wire::mailbox::{BULK_BYTES, BULK_OFFSET, PART_ALIGNMENT};

/// So that one lane's reply leaves room for others.
const MAX_PART: u32 = BULK_BYTES / 4;

/// The free ranges, from start to end, in bytes from the first mailbox. No two touch.
pub(crate) struct Bulk(BTreeMap<u32, u32>);

impl Bulk {
    pub(crate) fn new() -> Self {
        Self([(BULK_OFFSET, BULK_OFFSET + BULK_BYTES)].into())
    }

    /// Room for `wanted` bytes, or for as many as there is.
    pub(crate) fn take(&mut self, wanted: usize) -> Option<Range<u32>> {
        let wanted = (wanted.min(MAX_PART as usize) as u32).next_multiple_of(PART_ALIGNMENT);
        let ranges = || self.0.iter().map(|(&start, &end)| start..end);
        let enough = ranges().find(|free| free.len() >= wanted as usize);
        let free = enough.or_else(|| ranges().max_by_key(Range::len))?;
        let end = free.end.min(free.start + wanted);
        self.0.remove(&free.start);
        if end < free.end {
            self.0.insert(end, free.end);
        }
        Some(free.start..end)
    }

    pub(crate) fn give_back(&mut self, Range { start, end }: Range<u32>) {
        let end = self.0.remove(&end).unwrap_or(end);
        let before = self.0.range(..start).next_back();
        let start = before
            .filter(|(_, end)| **end == start)
            .map_or(start, |(start, _)| *start);
        self.0.insert(start, end);
    }
}

#[test]
fn parts_never_overlap_and_all_room_comes_back() {
    let (mut bulk, mut random) = (Bulk::new(), fastrand::Rng::with_seed(1));
    let mut taken: Vec<Range<u32>> = Vec::new();
    for _ in 0..2000 {
        if let Some(part) = bulk.take(random.usize(1..100_000)) {
            assert!(part.start % PART_ALIGNMENT == 0 && part.end <= BULK_OFFSET + BULK_BYTES);
            assert!(
                taken
                    .iter()
                    .all(|other| other.end <= part.start || part.end <= other.start)
            );
            taken.push(part);
        }
        if random.u32(..5) > 0 {
            bulk.give_back(taken.swap_remove(random.usize(..taken.len())));
        }
    }
    taken.into_iter().for_each(|part| bulk.give_back(part));
    assert_eq!(bulk.0, Bulk::new().0);
}
