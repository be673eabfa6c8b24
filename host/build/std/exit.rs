//! `process::exit`.

pub fn unique_thread_exit() {}

pub fn exit(status: i32) -> ! {
    crate::sys::thread_local::end_thread();
    crate::sys::c::exit(status)
}
