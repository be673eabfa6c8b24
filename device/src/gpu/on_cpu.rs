//! What stands in for a GPU's instructions on the CPU.

use core::alloc::Layout;
use core::cell::RefCell;
use core::mem::MaybeUninit;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Instant;
use std::vec::Vec;

/// As much as most GPUs give a workgroup.
const DYNAMIC_SHARED_BYTES: usize = 64 << 10;
/// The most that a variable in a GPU's shared memory can ask for.
const DYNAMIC_SHARED_ALIGNMENT: usize = DYNAMIC_SHARED_BYTES;

pub fn thread_id() -> [u32; 3] {
    [0; 3]
}

pub fn block_dim() -> [u32; 3] {
    [1; 3]
}

pub use {block_dim as grid_dim, thread_id as block_id};

pub fn barrier() {}

pub fn clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

pub fn lane_id() -> u32 {
    0
}

pub fn wave_size() -> u32 {
    1
}

pub fn active_lanes() -> u64 {
    1
}

pub fn ballot(_lanes: u64, condition: bool) -> u64 {
    condition.into()
}

pub fn read_any_lane(_lanes: u64, _lane: u32, value: u32) -> u32 {
    value
}

/// The same memory for each call with these arguments, until the thread ends.
pub fn shared(site: usize, type_name: &'static str, layout: Layout) -> *mut u8 {
    type Key = (usize, &'static str, usize);
    std::thread_local! {
        static VARIABLES: RefCell<BTreeMap<Key, Vec<MaybeUninit<u8>>>> = RefCell::default();
    }
    VARIABLES.with_borrow_mut(|variables| {
        let bytes = layout.size() + layout.align();
        let room = variables.entry((site, type_name, bytes));
        let start = room
            .or_insert_with(|| Vec::with_capacity(bytes))
            .as_mut_ptr();
        start
            .map_addr(|start| start.next_multiple_of(layout.align()))
            .cast()
    })
}

pub fn dynamic_shared() -> *mut u8 {
    let layout = Layout::from_size_align(DYNAMIC_SHARED_BYTES, DYNAMIC_SHARED_ALIGNMENT);
    shared(0, "", layout.expect("both are small powers of two"))
}
