// What follows is wavelibc's: every thread of a launch runs `main`, and no output is buffered.

const FIRST_THREAD: u64 = 1 << 10;

fn run_main(main: impl FnOnce() -> i32, count: isize, arguments: *const *const u8) -> isize {
    // SAFETY: they are `main`'s, and no other thread is the first.
    unsafe {
        sys::init(count, arguments, 0);
        if sys::c::pthread_self() == FIRST_THREAD {
            main_thread::set(thread::current_id());
        }
        let status = main();
        sys::thread_local::end_thread();
        status as isize
    }
}

#[lang = "start"]
fn start<T: crate::process::Termination + 'static>(
    main: fn() -> T,
    count: isize,
    arguments: *const *const u8,
    _sigpipe: u8,
) -> isize {
    run_main(|| main().report().to_i32(), count, arguments)
}

pub(crate) fn cleanup() {}
