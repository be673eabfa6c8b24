//! Kernels that exchange messages with a host thread.

use core::cell::UnsafeCell;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, fence};

use crate::isa;

/// The flags and the data are in different cache lines.
#[repr(C)]
struct Mailbox {
    to_host: AtomicU32,
    to_device: AtomicU32,
    unused: [u32; 62],
    data: [UnsafeCell<u32>; 64],
}

impl Mailbox {
    fn own_word(&self) -> *mut u32 {
        self.data[isa::workitem_id_x() as usize % 64].get()
    }

    fn wait_for_host(&self) {
        while self.to_device.load(Relaxed) == 0 {
            isa::s_sleep::<1>();
        }
    }
}

kernels! {
    fn send(mailbox: &Mailbox) {
        // SAFETY: the host reads the word only after the flag is set.
        unsafe { *mailbox.own_word() = 42 };
        fence(Release);
        mailbox.to_host.store(1, Relaxed);
    }

    fn send_and_trap(mailbox: &Mailbox) {
        // SAFETY: as in `send`.
        unsafe { *mailbox.own_word() = 42 };
        mailbox.to_host.store(1, Release);
        core::intrinsics::abort();
    }

    /// Looks at the data, asks the host to change it, and looks again.
    fn receive(mailbox: &Mailbox, seen: &mut [[u32; 2]; 64]) {
        // SAFETY: the host writes the word only between the two flags.
        let read = || unsafe { *mailbox.own_word() };
        let before = read();
        mailbox.to_host.store(1, Release);
        mailbox.wait_for_host();
        fence(Acquire);
        seen[isa::workitem_id_x() as usize] = [before, read()];
    }

    /// Like `receive`, with the data on a page of its own and the acquire before the wait.
    fn acquire_too_early(mailbox: &Mailbox, data: &Mailbox, seen: &mut [[u32; 2]; 64]) {
        // SAFETY: the word is mapped. The second read races with the host on purpose.
        let read = || unsafe { *data.own_word() };
        let before = read();
        fence(Acquire);
        // The first poll comes before the request, so that the host cannot answer ahead of it.
        mailbox.to_host.store(mailbox.to_device.load(Relaxed) + 1, Release);
        mailbox.wait_for_host();
        core::sync::atomic::compiler_fence(Acquire);
        seen[isa::workitem_id_x() as usize] = [before, read()];
    }

    /// Stores over and over to the same words, and reads each value back.
    fn overwrite(words: &[AtomicU32; 256], wrong: &AtomicU32) {
        for round in 1..=40 {
            let word = &words[(isa::workitem_id_x() + 64 * (round % 4)) as usize];
            word.store(round, Relaxed);
            if core::hint::black_box(word).load(Relaxed) != round {
                wrong.store(1, Relaxed);
            }
        }
    }
}
