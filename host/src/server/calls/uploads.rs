//! The starts of long calls, which come ahead of them in records of their own.

use std::collections::HashMap;

use super::request::Request;

/// The most bytes in all unfinished uploads.
const MAX_UPLOADED: usize = 256 << 20;

#[derive(Default)]
pub(crate) struct Uploads {
    by_number: HashMap<u32, Vec<u8>>,
    bytes: usize,
}

impl Uploads {
    /// Beyond the limit the upload is dropped, which its call finds out by the length.
    pub(crate) fn add(&mut self, request: &Request) {
        let number = request.numbers[0];
        let inputs = request.inputs().take(2).flatten();
        for bytes in inputs.filter(|bytes| !bytes.is_empty()) {
            if self.bytes + bytes.len() > MAX_UPLOADED {
                return drop(self.take(number, 0));
            }
            self.bytes += bytes.len();
            self.by_number
                .entry(number)
                .or_default()
                .extend_from_slice(bytes);
        }
    }

    /// Ends an upload, and gives its bytes if there are `len`. The number 0 stands for none.
    pub(crate) fn take(&mut self, number: u32, len: u32) -> Option<Vec<u8>> {
        let bytes = self.by_number.remove(&number).unwrap_or_default();
        self.bytes -= bytes.len();
        Some(bytes).filter(|bytes| bytes.len() == len as usize)
    }

    /// Why [`take`](Self::take) gave nothing.
    pub(crate) fn not_whole(what: &str) -> String {
        let limit = MAX_UPLOADED >> 20;
        format!("{what} did not arrive whole: all calls in progress may have {limit} MiB")
    }
}
