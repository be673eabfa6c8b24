//! `process::exit`.

pub fn unique_thread_exit() {}

pub fn exit(status: i32) -> ! {
    crate::sys::c::exit(status)
}
