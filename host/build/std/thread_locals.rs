//! Each thread has its own variables. Their destructors run when `main` returns.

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

/// Nothing unwinds here.
fn abort_on_dtor_unwind(destroy: impl FnOnce()) {
    destroy()
}
