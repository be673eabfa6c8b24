//! The bytes of `docs/internals/wire.md`. If one of these tests must change, so must the wire version.

use std::sync::atomic::Ordering;

use bytemuck::bytes_of;
use wavelibc_wire::call::Op;
use wavelibc_wire::client::{Channel, Client};
use wavelibc_wire::mailbox::{self, Answer};
use wavelibc_wire::plan::{PlanEntry, PlanRef};
use wavelibc_wire::record::{Header, key, stream};
use wavelibc_wire::ring::reader::{Found, inspect};
use wavelibc_wire::ring::{Capacity, HostMemory, Word};
use wavelibc_wire::varargs::{Limit, StringArg};

const HEADER: [u8; 32] = [
    0x9a, 0x78, 0x56, 0x34, 0x12, 0x02, 0x00, 0x10, // site, stream
    0x05, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x80, // lanes 0, 2 and 63
    0x07, 0x00, 0x00, 0x00, 0x08, 0x00, 0x00, 0x00, 0x09, 0x00, 0x00, 0x00, // workgroup
    0x0a, 0x10, 0x03, 0x10, // 10 by 3 threads, the third group of 32, 2 words a lane
];

#[test]
fn a_header_has_these_bytes() {
    let header = Header {
        key: key(0x12_3456_789a, stream::STDERR),
        lanes: 0b101 | 1 << 63,
        block: [7, 8, 9],
        block_size: 10 | 3 << 16,
        first_thread: 64,
        stride: 2,
    };
    assert_eq!(
        header.to_words().map(u32::to_le_bytes).as_flattened(),
        HEADER
    );
    assert_eq!(Header::from_bytes(&HEADER), Some(header));
    assert_eq!(
        (header.site(), header.target()),
        (0x12_3456_789a, 0x10_0002)
    );
    // Thread 66 is 6 + 10 * (0 + 3 * 2).
    assert_eq!(header.thread(2), [6, 0, 2]);
}

#[test]
fn a_header_with_no_lanes_or_an_impossible_size_is_refused() {
    for (range, byte) in [(8..16, 0), (28..29, 0), (30..31, 0), (30..31, 103)] {
        let mut bytes = HEADER;
        bytes[range].fill(byte);
        assert_eq!(Header::from_bytes(&bytes), None);
    }
}

#[test]
fn the_client_has_these_bytes() {
    let mut detached = [0; 384];
    (detached[0], detached[72], detached[120]) = (2, 1, 1);
    assert_eq!(bytes_of(&Client::DETACHED), detached);

    let channel = |n: u32| Channel {
        base: n.into(),
        capacity: n + 1,
        sync: n + 2,
        stamps: (n + 3).into(),
        first_limit: (n + 4).into(),
        head: (n + 5).into(),
        limit: (n + 6).into(),
    };
    let client = Client {
        version: 1,
        epoch: 2,
        dropped: 3,
        mailboxes: 4,
        plans: 5,
        ring: channel(6),
        spare: channel(13),
        claims: [20; 64],
    };
    let offsets = [
        0, 4, 8, 16, 24, 32, 40, 44, 48, 56, 64, 72, 80, 88, 92, 96, 104, 112, 120, 128,
    ];
    assert_eq!(
        offsets.map(|offset| bytes_of(&client)[offset]),
        std::array::from_fn(|index| index as u8 + 1)
    );
}

#[test]
fn a_ring_has_these_offsets() {
    let capacity = Capacity(4096);
    assert_eq!(
        (
            capacity.offset(0x1_0000_1fe0),
            capacity.stamp_offset(0x1_0000_1fe0)
        ),
        (256 + 4064, 256 + 8192 + 1016)
    );
    assert_eq!(capacity.footprint(), 256 + 4096 + 4096 + 1024);
}

struct OneStamp(u64);

impl HostMemory for OneStamp {
    fn capacity(&self) -> Capacity {
        Capacity(4096)
    }

    fn load(&self, _: Word, _: Ordering) -> u64 {
        self.0
    }

    fn store(&self, _: Word, _: u64, _: Ordering) {
        panic!("reading a stamp writes nothing");
    }
}

#[test]
fn stamps_mean_this() {
    let published = |len, continuation| Found::Published { len, continuation };
    for (stamp, meaning) in [
        (0x3121, published(0x120, false)),
        (0x4003, published(0x1000, true)),
        (0x3001, Found::Empty),
        (0x1001, Found::Empty),
        (0x0fe1, Found::Damaged),
        (0x4021, Found::Damaged),
        (0x3120, Found::Damaged),
        (0x3125, Found::Damaged),
        (0, Found::Damaged),
    ] {
        assert_eq!(
            inspect(&OneStamp(stamp), 0x1000, 0x3000),
            meaning,
            "{stamp:#x}"
        );
    }
    let last_unit = 0u64.wrapping_sub(32);
    assert_eq!(
        inspect(&OneStamp(0x21), last_unit, last_unit),
        published(64, false)
    );
}

#[test]
fn requests_and_plans_have_these_numbers() {
    use Op::*;
    // Each with its words before the inputs: room, stream and numbers.
    let rows = [
        (Plan, 0, 0, 0),
        (Print, 0, 1, 0),
        (Format, 1, 0, 0),
        (Fetch, 0, 0, 1),
        (Write, 0, 1, 1),
        (Flush, 0, 1, 1),
        (Open, 0, 0, 0),
        (Close, 0, 1, 0),
        (Error, 0, 1, 0),
        (ClearError, 0, 1, 0),
        (Panic, 0, 0, 2),
        (Assert, 0, 0, 2),
        (Abort, 0, 0, 2),
        (Exit, 0, 0, 2),
        (Upload, 0, 0, 1),
        (Call, 1, 0, 2),
        (Post, 0, 0, 2),
        (Read, 1, 1, 1),
        (ReadByte, 1, 1, 1),
        (ReadLine, 1, 1, 3),
        (Unread, 0, 1, 2),
        (Scan, 1, 1, 1),
        (ScanText, 1, 0, 1),
        (ScanRest, 1, 0, 1),
        (Seek, 0, 1, 2),
        (Tell, 0, 1, 1),
        (Ended, 0, 1, 0),
        (Reopen, 0, 1, 1),
        (OpenTemporary, 0, 0, 0),
        (Remove, 0, 0, 0),
        (Rename, 0, 0, 0),
        (ParseFloat, 1, 0, 1),
        (Clock, 0, 0, 1),
        (Sleep, 0, 0, 1),
        (FormatTime, 1, 0, 0),
        (HeapFull, 0, 0, 2),
        (BadFree, 0, 0, 2),
    ];
    for (code, (op, room, stream, numbers)) in (1..).zip(rows) {
        assert_eq!((op.code(), Op::from_code(code)), (code, Some(op)));
        assert_eq!(
            (
                u32::from(op.has_output()),
                u32::from(op.has_stream()),
                op.numbers()
            ),
            (room, stream, numbers)
        );
    }
    assert_eq!(Op::from_code(0), None);

    let answer = Answer {
        value: 1,
        error: 2,
        reply_len: 3,
        part_offset: 4,
        part_len: 5,
        reserved: 0,
    };
    assert_eq!(
        bytemuck::cast::<_, [u32; 8]>(answer),
        [1, 0, 2, 3, 4, 5, 0, 0]
    );
    assert_eq!(
        (
            mailbox::slot_offset(2, 3),
            mailbox::mark_offset(1),
            mailbox::BULK_OFFSET
        ),
        (0x8300, 0x10_0080, 0x10_2000)
    );

    let plan = PlanRef {
        block_len: 0x1_0000,
        first: 0x1234,
        strings: 2,
    };
    assert_eq!(
        (plan.to_answer(), PlanRef::from_answer(0x1_0000_0002_1234)),
        (0x1_0000_0002_1234, plan)
    );

    let entry = |wide, limit| {
        PlanEntry::from(StringArg {
            offset: 0x104,
            wide,
            limit,
        })
        .to_bytes()
    };
    assert_eq!(
        entry(false, Limit::None),
        [4, 1, 0, 0, 0xff, 0xff, 0xff, 0xff]
    );
    assert_eq!(entry(true, Limit::Fixed(3)), [4, 1, 1, 0, 3, 0, 0, 0]);
    assert_eq!(entry(false, Limit::At(0x100)), [4, 1, 2, 0, 0, 1, 0, 0]);
}
