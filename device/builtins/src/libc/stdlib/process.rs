//! A program's arguments, its environment and its end.

use core::ffi::{c_char, c_int};
use core::mem::transmute;
use core::ptr::{null_mut, with_exposed_provenance_mut};
use core::sync::atomic::Ordering::{Acquire, Relaxed};
use core::sync::atomic::{AtomicI32, AtomicPtr, AtomicU32, AtomicU64, fence};

use crate::bridge::{self, fail};
use crate::libc::string::{strlen, strncmp};
use crate::types::Handler;
use crate::wire::call::errno::ENOMEM;
use crate::wire::process::Process;

/// While a kernel runs, `status` and `exiting` are only accessed atomically, and nothing writes the rest.
#[unsafe(export_name = "__wavelibc_process")]
static mut PROCESS: Process = Process {
    arguments: 0,
    environment: 0,
    argument_count: 0,
    status: 0,
    exiting: 0,
};

type Strings = *mut *mut c_char;

/// The list at `address`, or an empty one if no host has given any.
fn strings(address: u64) -> Strings {
    static NONE: AtomicPtr<c_char> = AtomicPtr::new(null_mut());
    match address {
        0 => NONE.as_ptr(),
        _ => with_exposed_provenance_mut(address as usize),
    }
}

/// The body of the kernel that the builder puts around `main`.
#[unsafe(no_mangle)]
extern "C" fn __wavelibc_run_main(main: extern "C" fn(c_int, Strings, Strings) -> c_int) {
    // SAFETY: nothing writes these fields while a kernel runs.
    let (count, arguments, environment) = unsafe {
        (
            PROCESS.argument_count,
            PROCESS.arguments,
            PROCESS.environment,
        )
    };
    let result = main(count, strings(arguments), strings(environment));
    if result != 0 {
        // SAFETY: `status` is only accessed atomically.
        let status = unsafe { AtomicI32::from_ptr(&raw mut PROCESS.status) };
        _ = status.compare_exchange(0, result, Relaxed, Relaxed);
    }
}

const MOST_HANDLERS: usize = 256;

struct Handlers {
    count: AtomicU32,
    list: [AtomicPtr<()>; MOST_HANDLERS],
}

static AT_EXIT: Handlers = Handlers::new();
static AT_QUICK_EXIT: Handlers = Handlers::new();

impl Handlers {
    const fn new() -> Self {
        Self {
            count: AtomicU32::new(0),
            list: [const { AtomicPtr::new(null_mut()) }; _],
        }
    }

    fn add(&self, handler: Handler) -> c_int {
        let grown = |count| (count < MOST_HANDLERS as u32).then_some(count + 1);
        let Ok(index) = self.count.fetch_update(Relaxed, Relaxed, grown) else {
            return fail(ENOMEM, -1);
        };
        // Pairs with the acquire in `run`.
        bridge::release_fence();
        self.list[index as usize % MOST_HANDLERS].store(handler as *mut (), Relaxed);
        0
    }

    /// Runs each one once, the latest first. A handler may add more.
    fn run(&self) {
        while let Ok(count) =
            (self.count).fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1))
        {
            let handler = self.list[(count - 1) as usize % MOST_HANDLERS].swap(null_mut(), Relaxed);
            // Pairs with the release in `add`.
            fence(Acquire);
            // SAFETY: it is null, or `add` stored a handler.
            if let Some(handler) = unsafe { transmute::<*mut (), Option<Handler>>(handler) } {
                handler();
            }
        }
    }
}

/// A thread that ends the kernel meanwhile would cut the handlers short, so it waits.
fn run_alone(handlers: extern "C" fn()) {
    // SAFETY: `exiting` is only accessed atomically.
    bridge::exclusively(
        unsafe { AtomicU64::from_ptr(&raw mut PROCESS.exiting) },
        handlers,
    );
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_on_exit() {
    extern "C" fn run() {
        AT_EXIT.run();
    }
    run_alone(run);
}

/// Has `exit`, or the return from `main`, run a handler. Returns 0 or -1.
#[unsafe(no_mangle)]
pub extern "C" fn atexit(handler: Handler) -> c_int {
    AT_EXIT.add(handler)
}

/// Has `quick_exit` run a handler. Returns 0 or -1.
#[unsafe(no_mangle)]
pub extern "C" fn at_quick_exit(handler: Handler) -> c_int {
    AT_QUICK_EXIT.add(handler)
}

/// As `exit`, with the handlers of `at_quick_exit`.
#[unsafe(no_mangle)]
pub extern "C" fn quick_exit(status: c_int) -> ! {
    extern "C" fn run() {
        AT_QUICK_EXIT.run();
    }
    run_alone(run);
    bridge::exit(status)
}

/// As `exit`, with no handlers.
#[unsafe(no_mangle)]
pub extern "C" fn _Exit(status: c_int) -> ! {
    bridge::exit(status)
}

/// The value of a variable that the host has given, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getenv(name: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes a C string, and the host a list of them that ends with null.
    unsafe {
        let (len, mut list) = (strlen(name), strings(PROCESS.environment));
        while len > 0 && !(*list).is_null() {
            if strncmp(*list, name, len) == 0 && *(*list).add(len) == b'=' as c_char {
                return (*list).add(len + 1);
            }
            list = list.add(1);
        }
        null_mut()
    }
}
