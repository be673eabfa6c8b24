//! Each thread has its own variables. Their destructors run when it leaves `main` or calls `exit`.

#![unstable(feature = "thread_local_internals", issue = "none")]

mod native;

pub use native::{EagerStorage, LazyStorage, thread_local_inner};
pub(crate) use native::{LocalPointer, local_pointer};

pub(crate) mod destructors {
    mod list;

    pub(super) use list::register;
    pub(crate) use list::run;
}

pub(crate) mod guard {
    pub(crate) fn enable() {
        crate::sys::c::__wavelibc_uses_thread_destructors();
    }
}

/// Runs this thread's destructors.
pub(crate) fn end_thread() {
    if crate::sys::c::__wavelibc_is_used_thread_destructors() {
        // SAFETY: the thread uses no variable afterwards.
        unsafe { destructors::run() };
    }
}

/// Nothing unwinds here.
fn abort_on_dtor_unwind(destroy: impl FnOnce()) {
    destroy()
}
