// What follows is wavelibc's: a panic ends the kernel with the libc's report.

use crate::sys::c;

/// What a report holds of a message.
const LONGEST_REPORT: usize = 1024;

/// The builder inlines it into each panic, so that one with a literal message needs no `core::fmt`.
#[panic_handler]
fn on_panic(info: &core::panic::PanicInfo<'_>) -> ! {
    c::__wavelibc_uses_std();
    let literal = info.message().as_str();
    let is_known = intrinsics::is_val_statically_known(literal.is_some());
    match literal.filter(|_| is_known && !c::__wavelibc_is_used_panic_hook()) {
        Some(message) => c::report_panic(message, info.location()),
        None => with_values(info),
    }
}

#[cold]
#[optimize(size)]
fn with_values(info: &core::panic::PanicInfo<'_>) -> ! {
    let place = info.location().unwrap_or(Location::caller());
    enter(place);
    match info.message().as_str() {
        Some(message) => end(message, &message, place),
        None => {
            let message =
                crate::sys::stdio::text_of(format_args!("{}", info.message())).into_owned();
            end(&message, &message, place)
        }
    }
}

fn panic_with_hook(payload: &mut dyn PanicPayload, place: &Location<'_>, _: bool, _: bool) -> ! {
    enter(place);
    let payload = payload.get();
    end(payload_as_str(payload), payload, place)
}

fn rust_panic(payload: &mut dyn PanicPayload) -> ! {
    c::report_panic(payload_as_str(payload.get()), None)
}

/// The count is thread-local, so only a program with a hook pays for it.
fn enter(place: &Location<'_>) {
    if c::__wavelibc_is_used_panic_hook() && panic_count::increase(true).is_some() {
        c::report_panic("it panicked again while it handled a panic", Some(place));
    }
}

#[cold]
#[optimize(size)]
fn end(message: &str, payload: &(dyn Any + Send), place: &Location<'_>) -> ! {
    if c::__wavelibc_is_used_panic_hook()
        && let Hook::Custom(hook) = &*HOOK.read()
    {
        hook(&PanicHookInfo::new(place, payload, false, true));
    }
    if message.len() > LONGEST_REPORT {
        crate::sys::stdio::write_line_to_stderr(message);
    }
    c::report_panic(message, Some(place))
}

/// The report follows any hook.
fn default_hook(_: &PanicHookInfo<'_>) {}
