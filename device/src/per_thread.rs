//! Variables of which each thread has its own.

/// The address of such a variable, which lasts as long as the thread.
macro_rules! per_thread {
    ($type:ty = $first:expr) => {{
        #[cfg(gpu)]
        {
            #[thread_local]
            static mut VARIABLE: $type = $first;
            &raw mut VARIABLE
        }
        #[cfg(not(gpu))]
        {
            use core::cell::Cell;
            std::thread_local!(static VARIABLE: Cell<$type> = const { Cell::new($first) });
            VARIABLE.with(Cell::as_ptr)
        }
    }};
}

pub(crate) use per_thread;
