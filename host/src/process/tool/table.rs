//! Wraps the functions of ROCr that load code, and those through which a program learns of a kernel's end or
//! failure.

#![allow(non_upper_case_globals, reason = "the names are ROCr's")]

use std::collections::BTreeSet;
use std::ffi::{c_char, c_void};
use std::mem::transmute_copy;
use std::panic::{UnwindSafe, catch_unwind};
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::backend::hsa::frozen::{is_failure, is_met};

const SUCCESS: u32 = 0;

/// Each table starts with this. Its size counts the head too.
#[repr(C)]
struct Head {
    _major: u32,
    size: u32,
    _rest: [u32; 2],
}

#[repr(C)]
#[allow(non_snake_case, reason = "the fields have the names of their types")]
struct Tables {
    _head: Head,
    CoreApiTable: *mut Head,
    AmdExtTable: *mut Head,
}

macro_rules! entries {
    ($($table:ident { $($name:ident = $number:literal;)* })*) => {
        /// What the tables held before: ROCr's own functions, or another tool's. ROCr's start-up
        /// lock orders these before any call.
        mod next {
            $($(pub static $name: super::AtomicPtr<()> = super::AtomicPtr::new(super::null_mut());)*)*
        }

        /// False if a table is too short.
        ///
        /// # Safety
        /// `tables` are ROCr's, and nothing calls through them meanwhile.
        pub(super) unsafe fn wrap(tables: *mut c_void) -> bool {
            // SAFETY: the caller's promise, and each entry lies within its table's size.
            unsafe {
                let tables = &*tables.cast::<Tables>();
                let fits = $($(size_of::<Head>() + 8 * $number <= (*tables.$table).size as usize &&)*)* true;
                $($(if fits {
                    let entry = tables.$table.add(1).cast::<*mut ()>().add($number - 1);
                    next::$name.store(entry.replace($name as *mut ()), Relaxed);
                })*)*
                fits
            }
        }
    };
}

include!("entries.rs");

/// Defines a wrapper. In its body `$next` is the function that it has replaced.
macro_rules! wrappers {
    ($([$($name:ident),+] $parameters:tt -> $result:ty, |$next:ident| $body:block)*) => {$($(
        wrappers!(@one $name $parameters $result, $next, $body);
    )+)*};
    (@one $name:ident ($($parameter:ident: $type:ty),*) $result:ty, $next:ident, $body:block) => {
        #[allow(clippy::too_many_arguments, reason = "they are ROCr's")]
        unsafe extern "C" fn $name($($parameter: $type),*) -> $result {
            // SAFETY: it has this one's signature, and gets the arguments of a call that ROCr would take.
            let $next = |$($parameter),*| unsafe {
                transmute_copy::<_, unsafe extern "C" fn($($type),*) -> $result>(&next::$name.load(Relaxed))($($parameter),*)
            };
            $body
        }
    };
}

/// A panic has printed itself, and must not end somebody else's program.
fn contained(work: impl FnOnce() + UnwindSafe) {
    _ = catch_unwind(work);
}

fn catch_up_if(has_ended: bool) {
    if has_ended {
        contained(super::catch_up);
    }
}

type Handler = unsafe extern "C" fn(i64, *mut c_void) -> bool;
type QueueHandler = unsafe extern "C" fn(u32, *mut c_void, *mut c_void);
type EventHandler = unsafe extern "C" fn(*const c_void, *mut c_void) -> u32;

/// A pointer to a handler and its data, which stay for good. Equal pairs share one, so that making
/// queues over and over leaks nothing.
fn kept(handler: *const (), data: *mut c_void) -> *mut c_void {
    static KEPT: Mutex<BTreeSet<&[usize; 2]>> = Mutex::new(BTreeSet::new());
    let mut all = KEPT.lock();
    let pair = [handler.expose_provenance(), data.expose_provenance()];
    let kept = all
        .get(&pair)
        .copied()
        .unwrap_or_else(|| Box::leak(Box::new(pair)));
    all.insert(kept);
    std::ptr::from_ref(kept).cast_mut().cast()
}

wrappers! {
    [hsa_queue_create](
        agent: u64, size: u32, kind: u32, handler: Option<QueueHandler>, data: *mut c_void, stack: u32, lds: u32, queue: *mut c_void
    ) -> u32, |next| {
        // With no handler ROCr aborts, and that is caught.
        let theirs = handler.map_or(data, |handler| kept(handler as *const (), data));
        next(agent, size, kind, handler.and(Some(on_queue_error)), theirs, stack, lds, queue)
    }

    [hsa_amd_register_system_event_handler](handler: Option<EventHandler>, data: *mut c_void) -> u32, |next| {
        let theirs = handler.map_or(data, |handler| kept(handler as *const (), data));
        next(handler.and(Some(on_system_event)), theirs)
    }

    [hsa_executable_freeze](executable: u64, options: *const c_char) -> u32, |next| {
        let status = next(executable, options);
        if status == SUCCESS {
            // SAFETY: it has just been frozen.
            contained(|| unsafe { super::frozen(executable) });
        }
        status
    }

    [hsa_executable_destroy](executable: u64) -> u32, |next| {
        contained(|| super::destroying(executable));
        next(executable)
    }

    [hsa_signal_load_relaxed, hsa_signal_load_scacquire](signal: u64) -> i64, |next| {
        let value = next(signal);
        catch_up_if(value <= 0);
        value
    }

    [hsa_signal_wait_relaxed, hsa_signal_wait_scacquire](signal: u64, condition: u32, compared: i64, limit: u64, state: u32) -> i64, |next| {
        let value = next(signal, condition, compared, limit, state);
        catch_up_if(is_met(condition, value, compared));
        value
    }

    [hsa_signal_group_wait_any_relaxed, hsa_signal_group_wait_any_scacquire](
        group: u64, conditions: *const u32, compared: *const i64, state: u32, signal: *mut u64, value: *mut i64
    ) -> u32, |next| {
        let status = next(group, conditions, compared, state, signal, value);
        catch_up_if(status == SUCCESS);
        status
    }

    [hsa_amd_signal_wait_any](
        count: u32, signals: *mut u64, conditions: *mut u32, compared: *mut i64, limit: u64, state: u32, value: *mut i64
    ) -> u32, |next| {
        let index = next(count, signals, conditions, compared, limit, state, value);
        catch_up_if(index < count);
        index
    }

    [hsa_amd_signal_async_handler](signal: u64, condition: u32, compared: i64, handler: Option<Handler>, data: *mut c_void) -> u32, |next| {
        let Some(handler) = handler else {
            return next(signal, condition, compared, None, data);
        };
        let theirs = Box::into_raw(Box::new((handler, data)));
        let status = next(signal, condition, compared, Some(after_catching_up), theirs.cast());
        if status != SUCCESS {
            // SAFETY: ROCr has not kept it.
            drop(unsafe { Box::from_raw(theirs) });
        }
        status
    }
}

/// # Safety
/// `theirs` is a box of a handler with its data, which ROCr forgets once this returns false.
unsafe extern "C" fn after_catching_up(value: i64, theirs: *mut c_void) -> bool {
    catch_up_if(true);
    let theirs = theirs.cast::<(Handler, *mut c_void)>();
    // SAFETY: the caller's promise.
    unsafe {
        let stays = ((*theirs).0)(value, (*theirs).1);
        if !stays {
            drop(Box::from_raw(theirs));
        }
        stays
    }
}

/// # Safety
/// `theirs` is from [`kept`], for a handler of this type.
unsafe extern "C" fn on_queue_error(status: u32, queue: *mut c_void, theirs: *mut c_void) {
    contained(super::conclude);
    // SAFETY: the caller's promise.
    unsafe {
        let [handler, data] = theirs.cast::<[*mut c_void; 2]>().read();
        transmute_copy::<_, QueueHandler>(&handler)(status, queue, data);
    }
}

/// # Safety
/// As for [`on_queue_error`].
unsafe extern "C" fn on_system_event(event: *const c_void, theirs: *mut c_void) -> u32 {
    // SAFETY: an event starts with its type.
    if is_failure(unsafe { event.cast::<u32>().read() }) {
        contained(super::conclude);
    }
    // SAFETY: the caller's promise.
    unsafe {
        let [handler, data] = theirs.cast::<[*mut c_void; 2]>().read();
        transmute_copy::<_, EventHandler>(&handler)(event, data)
    }
}
