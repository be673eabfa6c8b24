//! Reports of panics, failed assertions, stack overflows, throws, signals, `abort` and `exit`.

use wavelibc_format::Out;
use wavelibc_wire::call::{MAX_ENDING_TEXT, Op};
use wavelibc_wire::panic::Reason;

use super::request::Request;
use crate::output::Origin;
use crate::report::Ending;
use crate::server::io::console::Console;

/// How many threads' reports are shown for one launch.
const SHOWN: u64 = 4;

/// The most bytes of a failed assertion's text that are shown.
const MAX_TEXT: usize = 64 << 10;

/// Records a request that ends the kernel.
pub(crate) fn request(console: &mut Console, origin: Origin, request: &Request) {
    let text = |index| match request.input(index).unwrap_or_default() {
        bytes if bytes.len() == MAX_ENDING_TEXT && !bytes.ends_with(b"...") => {
            String::from_utf8_lossy(bytes) + "..."
        }
        bytes => String::from_utf8_lossy(bytes),
    };
    let [column, line, _] = request.numbers;
    console.expect_trap();
    match request.op {
        Op::Exit => {
            console
                .report
                .ending
                .get_or_insert(Ending::Exit(request.numbers[1] as i32));
        }
        Op::Panic => failure(console, Ending::Panic, || {
            let message = text(1).into_owned() + &reason(request.input(2)).unwrap_or_default();
            let separator = if message.is_empty() { "" } else { ": " };
            format!(
                "{origin} panicked at {}:{line}:{column}{separator}{message}",
                text(0)
            )
        }),
        Op::Assert => failure(console, Ending::Abort, || {
            format!(
                "{origin} aborted at {}:{line} in {}: assertion `{}` failed",
                text(0),
                text(2),
                text(1)
            )
        }),
        Op::Fail => failure(console, Ending::Abort, || {
            let (kind, detail) = (type_name(&text(1)), text(2));
            let separator = if detail.is_empty() { "" } else { ": " };
            format!("{origin} {}{kind}{separator}{detail}", text(0))
        }),
        Op::BadFree => failure(console, Ending::Abort, || {
            let address = request.wide_number();
            format!(
                "{origin} freed {address:#x}, which is no block in use: it was freed before, or never allocated"
            )
        }),
        Op::StackOverflow => failure(console, Ending::StackOverflow, || {
            format!(
                "{origin} had a stack overflow: its {} bytes are too few (see --stack)",
                request.numbers[1]
            )
        }),
        _ => failure(console, Ending::Abort, || format!("{origin} called abort")),
    }
}

/// C++'s name for a type, from the one in its `type_info`.
fn type_name(mangled: &str) -> String {
    let symbol = cpp_demangle::Symbol::new(mangled).ok();
    (symbol.and_then(|symbol| symbol.demangle().ok())).unwrap_or_else(|| mangled.into())
}

/// The text of a panic's third input, if it has one.
fn reason(input: Option<&[u8]>) -> Option<String> {
    let (code, numbers) = input?.split_first_chunk()?;
    let reason = Reason::from_code(u32::from_le_bytes(*code))?;
    let [first, second] = numbers.as_chunks().0.first_chunk()?.map(u64::from_le_bytes);
    let [before, between, after] = reason.words();
    Some(match reason.has_numbers() {
        true => format!("{before}{first}{between}{second}{after}"),
        false => before.to_owned(),
    })
}

/// Counts a failed thread, and shows its message if it is among the first.
pub(crate) fn failure(console: &mut Console, ending: Ending, message: impl FnOnce() -> String) {
    console.expect_trap();
    let report = &mut console.report;
    report.panics += 1;
    if report.panics == 1 {
        report.ending = Some(ending);
    }
    if report.panics <= SHOWN {
        console.tell(&message());
    }
}

/// Says how many failed threads were not shown.
pub(crate) fn summarise(console: &mut Console) {
    match console.report.panics.saturating_sub(SHOWN) {
        0 => {}
        1 => console.tell("1 more thread was seen to fail"),
        more => console.tell(&format!("{more} more threads were seen to fail")),
    }
}

/// Keeps the start of a text of any length.
pub(crate) struct Start {
    pub(crate) bytes: Vec<u8>,
    pub(crate) limit: usize,
}

impl Start {
    pub(crate) fn for_report() -> Self {
        Self {
            bytes: Vec::new(),
            limit: MAX_TEXT,
        }
    }
}

impl Out for Start {
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }

    fn spill(&mut self) {
        self.bytes.truncate(self.limit);
    }
}
