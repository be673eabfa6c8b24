//! The host's end of the windows that `getc` reads from. [`wavelibc_wire::input`] has the protocol.

use std::collections::HashMap;

use wavelibc_wire::input::{WINDOW_BYTES, window_named};

/// As much as comes with one round trip.
const LEAST_OFFER: usize = 192;

#[derive(Default)]
pub(crate) struct Windows(HashMap<usize, Window>);

#[derive(Default)]
struct Window {
    /// The count that the device last sent.
    count: u32,
    /// By how much it grew then.
    growth: usize,
    /// The stream whose bytes were last offered.
    owner: Option<u32>,
}

impl Windows {
    fn of(&mut self, stream: u32, count: u32) -> &mut Window {
        self.0.entry(window_named(stream, count)).or_default()
    }

    /// Takes a call's count. Returns the stream that must move on, and by how many bytes.
    pub(crate) fn settle(&mut self, stream: u32, count: u32) -> Option<(u32, usize)> {
        let window = self.of(stream, count);
        window.growth = (count.wrapping_sub(window.count) % WINDOW_BYTES) as usize;
        window.count = count;
        Some((window.owner.take()?, window.growth))
    }

    /// How many bytes to offer. What is not used before the next call is wasted, so it follows the use.
    pub(crate) fn offer(&mut self, stream: u32, count: u32) -> usize {
        let window = self.of(stream, count);
        window.owner = Some(stream);
        (4 * window.growth).clamp(LEAST_OFFER, WINDOW_BYTES as usize - 1)
    }

    /// The stream has been closed.
    pub(crate) fn forget(&mut self, stream: u32) {
        for window in self.0.values_mut() {
            window.owner.take_if(|owner| *owner == stream);
        }
    }
}
