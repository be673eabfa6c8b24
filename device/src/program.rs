//! A program's arguments and its end, and the functions that the builder calls around `main`.

use core::ffi::{c_char, c_int};
use core::mem::transmute;
use core::ptr::{null_mut, with_exposed_provenance_mut};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicI32, AtomicPtr, AtomicU32, AtomicU64, fence};

use wavelibc_wire::process::Process;
use wavelibc_wire::ring::writer::Lanes;

use crate::arch::{self, Wave};
use crate::parts::{is_used, uses};
use crate::read_ahead;
use crate::stream::stdin;

/// While a kernel runs, `status` and `exiting` are only accessed atomically, and only the
/// program changes `environment`.
#[unsafe(export_name = "__wavelibc_process")]
static mut PROCESS: Process = Process {
    arguments: 0,
    environment: 0,
    argument_count: 0,
    status: 0,
    exiting: 0,
};

type Strings = *mut *mut c_char;
type Handler = extern "C" fn();

/// The list at `address`, or an empty one if no host has given any.
fn strings(address: u64) -> Strings {
    static NONE: AtomicPtr<c_char> = AtomicPtr::new(null_mut());
    match address {
        0 => NONE.as_ptr(),
        _ => with_exposed_provenance_mut(address as usize),
    }
}

/// Where the address of the environment's list is.
// SAFETY: nothing is read, and an address has the field's size.
pub const ENVIRONMENT: *mut Strings = unsafe { (&raw mut PROCESS.environment).cast() };

/// The variables, as C strings. The list ends with null.
pub fn environment() -> Strings {
    // SAFETY: C lets no other thread write this field meanwhile.
    strings(unsafe { PROCESS.environment })
}

/// The body of the kernel that the builder puts around `main`.
#[unsafe(no_mangle)]
extern "C" fn __wavelibc_run_main(main: extern "C" fn(c_int, Strings, Strings) -> c_int) {
    // SAFETY: nothing writes these fields while a kernel runs.
    let (count, arguments) = unsafe { (PROCESS.argument_count, PROCESS.arguments) };
    let result = main(count, strings(arguments), environment());
    if result != 0 {
        // SAFETY: `status` is only accessed atomically.
        let status = unsafe { AtomicI32::from_ptr(&raw mut PROCESS.status) };
        _ = status.compare_exchange(0, result, Relaxed, Relaxed);
    }
}

/// Has the program's end run a handler, and says whether there was room. Destructors come here too.
#[unsafe(export_name = "__wavelibc_add_exit_handler")]
pub extern "C" fn add_exit_handler(handler: Handler) -> bool {
    uses!(exit_handlers);
    AT_EXIT.add(handler)
}

/// Runs the handlers of `atexit`, and gives standard input back what `getc` has read ahead.
#[unsafe(export_name = "__wavelibc_end_program")]
pub extern "C" fn finish() {
    if is_used!(exit_handlers) {
        AT_EXIT.run_alone();
    }
    give_back_input();
}

/// The builder calls it at the end of each kernel that can reach `getc`.
#[unsafe(export_name = "__wavelibc_give_back_input")]
extern "C" fn give_back_input() {
    read_ahead::give_back(stdin());
}

const MOST_HANDLERS: usize = 256;

/// Functions to run at the program's end.
pub struct Handlers {
    count: AtomicU32,
    list: [AtomicPtr<()>; MOST_HANDLERS],
}

static AT_EXIT: Handlers = Handlers::new();
pub static AT_QUICK_EXIT: Handlers = Handlers::new();

impl Handlers {
    const fn new() -> Self {
        Self {
            count: AtomicU32::new(0),
            list: [const { AtomicPtr::new(null_mut()) }; _],
        }
    }

    /// Says whether there was room.
    pub fn add(&self, handler: Handler) -> bool {
        let grown = |count| (count < MOST_HANDLERS as u32).then_some(count + 1);
        let Ok(index) = self.count.fetch_update(Relaxed, Relaxed, grown) else {
            return false;
        };
        // Pairs with the acquire in `run`.
        arch::fence(Release);
        self.list[index as usize % MOST_HANDLERS].store(handler as *mut (), Relaxed);
        true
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

    /// Runs them in one of the lanes that are here. Any other thread that ends the kernel meanwhile
    /// would cut them short, so it waits. A handler may come here again.
    pub fn run_alone(&self) {
        // SAFETY: `exiting` is only accessed atomically.
        let lock = unsafe { AtomicU64::from_ptr(&raw mut PROCESS.exiting) };
        let (key, wave) = (thread_key(), Wave::arrived());
        let takes = || match lock.compare_exchange(0, key, Relaxed, Relaxed) {
            Ok(_) => true,
            Err(holder) => holder == key,
        };
        // The lanes wait together, since one that waited alone could keep the holder from running.
        while wave.ballot(wave.is_leader() && takes()) == 0 {
            arch::nap();
        }
        if wave.is_leader() {
            // Pairs with the last holder's release below.
            arch::fence(Acquire);
            self.run();
            arch::fence(Release);
            lock.store(0, Relaxed);
        }
        wave.converge();
    }
}

/// A number for this thread that is not 0. Those of one wave differ only in the lane's bits.
pub fn thread_key() -> u64 {
    let ([x, y, z], [width, height, _]) = (arch::block_id(), arch::grid_dim());
    let block = (u64::from(z) * u64::from(height) + u64::from(y)) * u64::from(width) + u64::from(x);
    let ([x, y, z], [width, height, _]) = (arch::thread_id(), arch::block_dim());
    block.wrapping_add(1) << 10 | u64::from((z * height + y) * width + x)
}
