//! Sets of workgroups or threads.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::Error;

/// A box of coordinates, written `X[,Y[,Z]]`. Each is a number, an inclusive range such as `0-3`,
/// or `*`; one that is left out matches everything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection([RangeInclusive<u32>; 3]);

const ALL: RangeInclusive<u32> = 0..=u32::MAX;

impl Selection {
    /// Whether x, y and z are all within it.
    pub fn contains(&self, point: [u32; 3]) -> bool {
        self.0
            .iter()
            .zip(point)
            .all(|(range, at)| range.contains(&at))
    }

    /// Its least x, y and z.
    pub fn first(&self) -> [u32; 3] {
        self.0.each_ref().map(|range| *range.start())
    }
}

/// Exactly one point.
impl From<[u32; 3]> for Selection {
    fn from(point: [u32; 3]) -> Selection {
        Selection(point.map(|at| at..=at))
    }
}

impl FromStr for Selection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Selection, Error> {
        let mut ranges = [ALL; 3];
        for (axis, part) in text.split(',').enumerate() {
            let (Some(slot), Some(range)) = (ranges.get_mut(axis), range(part.trim())) else {
                return Err(Error::Invalid(format!(
                    "{text:?} is not X[,Y[,Z]], each a number, a range such as 0-3, or *"
                )));
            };
            *slot = range;
        }
        Ok(Selection(ranges))
    }
}

fn range(text: &str) -> Option<RangeInclusive<u32>> {
    if text == "*" {
        return Some(ALL);
    }
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|range| !range.is_empty())
}
