//! Says where the waves of an interrupted kernel were.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wavelibc_emulator::{Outcome, Position};

use super::source::{Neighbour, Source};
use super::{Dispatch, Loaded, counted, origin};

const MOST_PLACES: usize = 8;

/// The waves at one place. The first is the oldest.
struct Group<'a> {
    place: String,
    first: &'a Position,
    waves: u64,
}

/// `None` if no wave was running.
pub(super) fn describe(loaded: &Loaded, dispatch: &Dispatch, outcome: &Outcome) -> Option<String> {
    outcome.stopped.first()?;
    let source = Source::new(
        loaded,
        &dispatch.kernel.name,
        &outcome.stopped,
        Neighbour::Nearest,
    );
    let groups = grouped(&source, &outcome.stopped);
    let (shown, others) = groups.split_at(groups.len().min(MOST_PLACES));
    let mut parts: Vec<String> = shown.iter().map(Group::describe).collect();
    if !others.is_empty() {
        let waves = counted(others.iter().map(|group| group.waves).sum(), "wave");
        let places = counted(others.len() as u64, "other place");
        parts.push(format!("{waves} at {places}"));
    }
    if let blocks @ 1.. = blocks_not_started(dispatch, outcome) {
        parts.push(format!("{} not started", counted(blocks, "block")));
    }
    Some(parts.join("; ") + source.advice())
}

/// Running waves come first, since the others wait for them, but a barrier is never crowded out.
fn grouped<'a>(source: &Source, positions: &'a [Position]) -> Vec<Group<'a>> {
    let mut by_place = BTreeMap::new();
    for position in positions {
        let place = place_of(source, position);
        let key = (position.at_barrier, place.clone());
        let group = by_place.entry(key).or_insert(Group {
            place,
            first: position,
            waves: 0,
        });
        group.waves += 1;
    }
    let mut groups: Vec<Group> = by_place.into_values().collect();
    groups.sort_by_key(|group| (group.first.at_barrier, Reverse(group.waves)));
    let running = groups.partition_point(|group| !group.first.at_barrier);
    let room = MOST_PLACES - (groups.len() - running).min(MOST_PLACES / 2);
    if running > room {
        groups[room..].rotate_left(running - room);
    }
    groups
}

fn place_of(source: &Source, position: &Position) -> String {
    match source.lines(position).next() {
        Some(line) => format!("{}:{}", line.file, line.number),
        None => (source.function(position.pc)).unwrap_or_else(|| format!("{:#x}", position.pc)),
    }
}

fn blocks_not_started(dispatch: &Dispatch, outcome: &Outcome) -> u64 {
    let threads: u32 = dispatch.block.iter().product();
    let started = outcome.statistics.waves / u64::from(threads.div_ceil(dispatch.kernel.wave_size));
    let blocks = dispatch.grid.map(u64::from).into_iter();
    blocks.fold(1, u64::saturating_mul).saturating_sub(started)
}

impl Group<'_> {
    fn describe(&self) -> String {
        let (waves, place) = (counted(self.waves, "wave"), &self.place);
        let state = match self.first.at_barrier {
            true => "waiting at the barrier at",
            false => "at",
        };
        let others = if self.waves > 1 { " and others" } else { "" };
        format!("{waves} {state} {place} ({}{others})", origin(self.first))
    }
}
