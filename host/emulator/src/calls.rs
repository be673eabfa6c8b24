//! The calls that a wave is inside. Following them as they happen needs no unwind tables.

/// Code that calls and never returns must not fill the memory.
const MOST_KEPT: usize = 1 << 16;
const MOST_REPORTED: usize = 64;
/// Of `s_swappc_b64`.
const CALL_LEN: u64 = 4;

#[derive(Default)]
pub(crate) struct Calls {
    return_addresses: Vec<u64>,
}

impl Calls {
    pub fn clear(&mut self) {
        self.return_addresses.clear();
    }

    pub fn enter(&mut self, return_address: u64) {
        if self.return_addresses.len() == MOST_KEPT {
            self.return_addresses.drain(..MOST_KEPT / 2);
        }
        self.return_addresses.push(return_address);
    }

    /// One instruction serves for returns, tail calls and long branches.
    pub fn jump(&mut self, destination: u64) {
        self.return_addresses.pop_if(|last| *last == destination);
    }

    /// The addresses of the call instructions, innermost first. Direct recursion counts once.
    pub fn sites(&self) -> Vec<u64> {
        let runs = self.return_addresses.chunk_by(u64::eq).rev();
        runs.take(MOST_REPORTED)
            .map(|run| run[0] - CALL_LEN)
            .collect()
    }
}
