//! Reports that need no `core::fmt`: a literal message, or a reason and two numbers.
//!
//! The builder's rewrite `panics` inlines the handler into each panic, and puts the exported
//! functions here in the place of `core`'s. Their last parameter is the one that `#[track_caller]` adds.

use core::fmt::Debug;
use core::panic::Location;
use core::{ptr, slice};

use wavelibc_wire::panic::Reason;

use crate::request::Ending;
use crate::transport::{Chosen, Transport};

type Place<'a> = Option<&'a Location<'a>>;

#[cfg(not(wavelibc_std))]
#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    // To ask at run time would keep each panic's values in the kernel, and `core::fmt` with them.
    let literal = info.message().as_str();
    match literal.filter(|_| core::intrinsics::is_val_statically_known(literal.is_some())) {
        Some(message) => with_message(Reason::Literal, message, info.location()),
        None => with_message(Reason::Formatted, "", info.location()),
    }
}

#[unsafe(no_mangle)]
fn __wavelibc_index_failed(index: usize, len: usize, place: Place) -> ! {
    report(Reason::Index, len, index, place)
}

#[unsafe(no_mangle)]
fn __wavelibc_range_failed(start: usize, end: usize, len: usize, place: Place) -> ! {
    let (reason, first, second) = match () {
        _ if start > len => (Reason::RangeStart, start, len),
        _ if end <= len && start > end => (Reason::RangeOrder, start, end),
        _ => (Reason::RangeEnd, end, len),
    };
    report(reason, first, second, place)
}

#[unsafe(no_mangle)]
fn __wavelibc_copy_failed(destination: usize, source: usize, place: Place) -> ! {
    report(Reason::CopyLength, source, destination, place)
}

/// `std` reports through it too.
#[unsafe(no_mangle)]
fn __wavelibc_option_failed(message: &str, place: Place) -> ! {
    with_message(Reason::Literal, message, place)
}

#[unsafe(no_mangle)]
fn __wavelibc_result_failed(message: &str, _value: &dyn Debug, place: Place) -> ! {
    with_message(Reason::Error, message, place)
}

#[inline(always)]
fn with_message(reason: Reason, message: &str, place: Place) -> ! {
    report(
        reason,
        message.as_ptr().expose_provenance(),
        message.len(),
        place,
    )
}

/// One copy for all panics. To save registers, a message travels as the two numbers.
#[cold]
#[optimize(size)]
fn report(reason: Reason, first: usize, second: usize, place: Place) -> ! {
    let place = place.map_or(0, |place| ptr::from_ref(place).expose_provenance());
    Chosen::end_cheaply(
        [reason as usize, first, second, place],
        #[inline(always)]
        |[code, first, second, place]| {
            let reason = Reason::from_code(code as u32).unwrap_or(Reason::Formatted);
            let len = if reason.has_numbers() {
                0
            } else {
                second as u32
            };
            let len = len.min(Ending::MAX_TEXT as u32) as usize;
            let start = if len == 0 {
                ptr::dangling()
            } else {
                ptr::with_exposed_provenance(first)
            };
            // SAFETY: only `with_message` gives a reason without numbers, with the parts of a `&str`.
            // The place was a reference. Both are borrowed for good, since this never returns.
            let (message, place) = unsafe {
                let place = ptr::with_exposed_provenance::<Location>(place).as_ref();
                (slice::from_raw_parts(start, len), place)
            };
            Ending {
                reason: Some((reason, [first as u64, second as u64])),
                ..super::ending(place, message)
            }
        },
    )
}
