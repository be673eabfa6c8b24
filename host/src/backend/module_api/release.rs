//! Puts off freeing while a launch is in flight.
//!
//! HIP and CUDA wait for every kernel on the GPU before they free memory or unload a module. That
//! never ends if a kernel has timed out, or waits for the thread that is freeing.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

struct State {
    in_flight: usize,
    put_off: Vec<Box<dyn FnOnce() + Send>>,
}

/// Held while freeing, so that no launch starts meanwhile.
static STATE: Mutex<State> = Mutex::new(State {
    in_flight: 0,
    put_off: Vec::new(),
});

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn when_idle(free: impl FnOnce() + Send + 'static) {
    let mut state = state();
    if state.in_flight == 0 {
        free();
    } else {
        state.put_off.push(Box::new(free));
    }
}

/// A launch in flight. Forgetting it stands for a kernel that may never end.
pub(super) struct InFlight(());

impl InFlight {
    pub fn start() -> Self {
        state().in_flight += 1;
        Self(())
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        let mut state = state();
        state.in_flight -= 1;
        if state.in_flight == 0 {
            mem::take(&mut state.put_off)
                .into_iter()
                .for_each(|free| free());
        }
    }
}
