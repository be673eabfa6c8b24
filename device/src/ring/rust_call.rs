//! A Rust-style call: from registers if the host can format all of it, and else through a spool.

use wavelibc_wire::record::{key, stream};
use wavelibc_wire::site::MARK_LEN;

use super::spool::Spool;
use super::{RingTransport, final_report};
use crate::args::exports::Call;
use crate::args::{Encode, Encoder};
use crate::payload::{Payload, Words};
use crate::transport::Transport;
use crate::{Stream, arch};

/// A site's id, and the descriptor which says that it formats on the device.
type Site = (u64, *const [u8; MARK_LEN]);

struct Tagged<V>(V);

impl<V: Encode> Payload for Tagged<V> {
    const WORDS: Option<u32> = match V::SIZE {
        Some(bytes) => Some(bytes.div_ceil(4)),
        None => None,
    };

    #[inline(always)]
    fn encode<W: Words>(&self, out: &mut W) {
        let mut encoder = Encoder::new(out);
        self.0.encode(&mut encoder);
        encoder.align();
    }
}

impl<V: Encode> Call for (Site, V) {
    #[inline(always)]
    fn print(self, stream: Stream) {
        let (site, values) = (self.0, Tagged(self.1));
        if V::MAY_NEED_FORMATTING && values.0.needs_formatting() {
            return spool(site, crate::stream::handle(stream), &values);
        }
        RingTransport::print(site.0, stream, &values);
    }

    #[inline(always)]
    fn fail(self) -> ! {
        let (site, values) = (self.0, Tagged(self.1));
        if V::MAY_NEED_FORMATTING && values.0.needs_formatting() {
            spool(site, stream::FAILURE, &values);
            arch::trap();
        }
        final_report::fail(key(site.0, stream::FAILURE), &values)
    }
}

#[inline(always)]
fn spool((id, mark): Site, stream: u32, values: &impl Payload) {
    // Nothing else refers to the mark, so it is in the file just if this code is.
    core::hint::black_box(mark);
    let mut spool = Spool::new();
    values.encode(&mut spool);
    spool.finish(id, stream);
}
