//! Kernels whose threads work together.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicI32, AtomicU8, AtomicU32, AtomicU64, fence};

use crate::{Array, GROUP, group, isa, thread};

fn barrier() {
    fence(Release);
    isa::s_barrier();
    fence(Acquire);
}

#[repr(C)]
struct Totals {
    sum: AtomicU64,
    bits: AtomicU64,
    product: AtomicU32,
    lowest: AtomicI32,
    highest: AtomicU32,
    bytes: [AtomicU8; 4],
}

kernels! {
    /// Each thread writes its ids at its place in a grid of 20 by 12.
    fn ids(outputs: &mut Array<[u32; 6]>) {
        let local = [isa::workitem_id_x(), isa::workitem_id_y(), isa::workitem_id_z()];
        let group = [isa::workgroup_id_x(), isa::workgroup_id_y(), isa::workgroup_id_z()];
        let [x, y, z] = [group[0] * 8 + local[0], group[1] * 5 + local[1], group[2] * 3 + local[2]];
        outputs[((z * 12 + y) * 20 + x) as usize] = [local[0], local[1], local[2], group[0], group[1], group[2]];
    }

    /// Turns each workgroup's values into their running sums.
    fn scan(values: &Array<AtomicU32>) {
        for step in 0..7 {
            let reaches = isa::workitem_id_x() >> step != 0;
            let before = if reaches { values[thread() - (1 << step)].load(Relaxed) } else { 0 };
            barrier();
            values[thread()].store(values[thread()].load(Relaxed).wrapping_add(before), Relaxed);
            barrier();
        }
    }

    fn totals(values: &Array<u64>, totals: &Totals) {
        let value = values[thread()];
        totals.sum.fetch_add(value, Relaxed);
        totals.bits.fetch_xor(value, Relaxed);
        totals.product.update(Relaxed, Relaxed, |old| old.wrapping_mul(value as u32 | 1));
        totals.lowest.fetch_min(value as i32, Relaxed);
        totals.highest.fetch_max(value as u32, Relaxed);
        totals.bytes[thread() % 4].fetch_add(value as u8, Relaxed);
    }

    /// Lists the workgroups in the order in which they come by, twice each.
    fn arrivals(count: &AtomicU32, order: &Array<AtomicU32>) {
        for _ in 0..2 {
            order[count.fetch_add(1, Relaxed) as usize].store(group() as u32, Relaxed);
        }
    }

    /// Records how many other tickets were taken between each workgroup's first and second.
    fn ticket_gaps(count: &AtomicU32, gaps: &mut Array<u32>) {
        let first = count.fetch_add(1, Relaxed);
        gaps[group()] = count.fetch_add(1, Relaxed) - first - 1;
    }

    /// Workgroups take turns in the order of their tickets, and note the longest queue.
    fn queue(counters: &[AtomicU32; 3]) {
        let [tickets, served, longest] = counters;
        let ticket = tickets.fetch_add(1, Relaxed);
        while served.load(Acquire) != ticket {
            isa::s_sleep::<2>();
        }
        longest.fetch_max(tickets.load(Relaxed) - ticket, Relaxed);
        served.store(ticket + 1, Release);
    }

    fn across_lanes(values: &Array<u32>, outputs: &mut Array<[u64; 5]>) {
        let value = values[thread() % GROUP];
        let lane = isa::mbcnt_hi(u32::MAX, isa::mbcnt_lo(u32::MAX, 0));
        const ROW_SHIFT_RIGHT_3: u32 = 0x113;
        // SAFETY: every lane that is read is active.
        let (neighbour, shifted) = unsafe {
            (isa::ds_bpermute((lane ^ 5) * 4, value), isa::update_dpp::<ROW_SHIFT_RIGHT_3, 15, 15, false>(7, value))
        };
        let odd = isa::ballot(value % 2 == 1);
        outputs[thread()] = [lane.into(), odd, isa::readfirstlane_u32(value).into(), neighbour.into(), shifted.into()];
    }
}
