//! Puts off freeing while a launch is in flight on the same GPU.
//!
//! HIP and CUDA wait for every kernel on the GPU before they free memory or unload a module. That
//! never ends if a kernel has timed out, or waits for the thread that is freeing. So frees are made
//! in a gap between launches. Where launches always overlap, new ones are held back to make a gap.

use std::collections::BTreeSet;
use std::mem;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

/// How long a free waits for a gap that comes by itself.
const GRACE: Duration = Duration::from_millis(100);

/// How long launches are held back. Those in flight may be waiting for them, so it starts short,
/// and doubles each time that it was not enough.
const FIRST_HOLD: Duration = Duration::from_millis(20);
const LONGEST_HOLD: Duration = Duration::from_secs(10);

type Free = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub(super) struct Releases {
    /// Held while freeing, so that no launch starts meanwhile.
    state: Mutex<State>,
    gap: Condvar,
}

#[derive(Default)]
struct State {
    /// Launches are numbered as they start.
    started: u64,
    in_flight: BTreeSet<u64>,
    put_off: Vec<Free>,
    put_off_since: Option<Instant>,
    hold_until: Option<Instant>,
    failed_holds: u32,
    /// Launches below this number have outlasted a hold. Another is useless until they end.
    outlasting: u64,
}

/// A launch in flight, until it is dropped.
pub(super) struct InFlight {
    releases: &'static Releases,
    number: u64,
}

impl Releases {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    pub fn when_idle(&self, free: impl FnOnce() + Send + 'static) {
        let mut state = self.state();
        if state.in_flight.is_empty() {
            free();
        } else {
            state.put_off.push(Box::new(free));
            state.put_off_since.get_or_insert_with(Instant::now);
        }
    }

    pub fn start_launch(&'static self) -> InFlight {
        let mut state = self.state();
        if state.needs_a_gap() {
            let hold = FIRST_HOLD.saturating_mul(2u32.saturating_pow(state.failed_holds));
            state.hold_until = Some(Instant::now() + hold.min(LONGEST_HOLD));
        }
        while let Some(end) = state.hold_until {
            if let Some(left) = end.checked_duration_since(Instant::now()) {
                self.gap.wait_for(&mut state, left);
            } else {
                state.hold_until = None;
                state.failed_holds += 1;
                state.outlasting = state.started;
            }
        }
        let number = state.started;
        state.started += 1;
        state.in_flight.insert(number);
        InFlight {
            releases: self,
            number,
        }
    }
}

impl State {
    fn needs_a_gap(&self) -> bool {
        self.hold_until.is_none()
            && (self.put_off_since).is_some_and(|since| since.elapsed() >= GRACE)
            && (self.in_flight.first()).is_some_and(|&oldest| oldest >= self.outlasting)
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        let mut state = self.releases.state();
        state.in_flight.remove(&self.number);
        if !state.in_flight.is_empty() {
            return;
        }
        if state.hold_until.take().is_none() {
            state.failed_holds = 0;
        }
        state.put_off_since = None;
        mem::take(&mut state.put_off)
            .into_iter()
            .for_each(|free| free());
        self.releases.gap.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};
    use std::thread;

    use super::*;

    /// A GPU with a launch in flight, and a free that has waited long enough.
    fn overdue() -> (&'static Releases, InFlight, Arc<()>) {
        let releases: &Releases = Box::leak(Box::default());
        let (launch, memory) = (releases.start_launch(), Arc::new(()));
        let held = Arc::clone(&memory);
        releases.when_idle(move || drop(held));
        thread::sleep(GRACE);
        (releases, launch, memory)
    }

    #[test]
    fn launches_that_always_overlap_are_held_back_until_memory_is_freed() {
        let (releases, mut earlier, memory) = overdue();
        // Each launch ends 30 ms after the next has been asked for.
        for _ in 0..10 {
            let (asked, is_asked) = mpsc::channel();
            let next = thread::spawn(move || {
                asked.send(()).unwrap();
                releases.start_launch()
            });
            is_asked.recv().unwrap();
            thread::sleep(Duration::from_millis(30));
            drop(earlier);
            earlier = next.join().unwrap();
        }
        assert_eq!(Arc::strong_count(&memory), 1);
    }

    #[test]
    fn a_kernel_that_never_ends_holds_launches_back_once() {
        let (releases, _endless, memory) = overdue();
        (0..5).for_each(|_| drop(releases.start_launch()));
        assert_eq!(releases.state().failed_holds, 1);
        assert_eq!(Arc::strong_count(&memory), 2);
    }
}
