//! Words the report of a fault: which thread, where in the source, and what it did.

use wavelibc_emulator::{Fault, FaultKind, Position};

use wavelibc_wire::stack::OVERFLOW_SYMBOL;

use super::source::{Neighbour, Source};
use super::{Dispatch, Loaded, addresses, origin};

/// The line itself, and those of the calls that led there.
const MOST_LINES: usize = 4;

/// `position` is that of the wave to blame, if there is one.
pub(super) fn describe(
    loaded: &Loaded,
    dispatch: &Dispatch,
    fault: &Fault,
    position: Option<&Position>,
) -> String {
    let Some(position) = position else {
        return fault.to_string();
    };
    let positions = std::slice::from_ref(position);
    let source = Source::new(loaded, &dispatch.kernel.name, positions, Neighbour::Earlier);
    let mut lines: Vec<_> = source.lines(position).collect();
    // A closure and the call that takes it often share a line.
    lines.dedup_by_key(|line| (&line.file, line.number));

    let mut text = origin(position).to_string();
    for (depth, line) in lines.iter().take(MOST_LINES).enumerate() {
        text += &match (depth, line.is_approximate) {
            (0, false) => format!(" at {line}"),
            (0, true) => format!(" near {line}"),
            _ => format!(", called from {line}"),
        };
    }
    if let Some(line) = source
        .crate_line(position)
        .filter(|_| fault.kind == FaultKind::Deadlock)
    {
        text += &format!(", in {line}");
    }
    text += &format!(": {}", cause(loaded, dispatch, fault));
    // After a wild jump, only the call is in a function.
    let function = |&address| source.function(address);
    if let Some(function) = function(&fault.pc).or_else(|| function(position.callers.first()?)) {
        text += &format!(", at {function}");
    }
    if let Some(instruction) = &fault.instruction {
        text += &format!(" (`{instruction}`)");
    }
    text + source.advice()
}

/// Whether this is the trap that ends one of the builder's stack checks.
pub(super) fn is_failed_stack_check(fault: &Fault) -> bool {
    let function = fault
        .function
        .as_ref()
        .and_then(|each| each.split('+').next());
    matches!(fault.kind, FaultKind::Trap(_)) && function == Some(OVERFLOW_SYMBOL)
}

fn cause(loaded: &Loaded, dispatch: &Dispatch, fault: &Fault) -> String {
    let (address, write) = match fault.kind {
        FaultKind::Memory { address, write } => (address, write),
        FaultKind::StackOverflow { .. } => return format!("{} (see --stack)", fault.kind),
        _ if is_failed_stack_check(fault) => return "stack overflow (see --stack)".into(),
        _ => return fault.kind.to_string(),
    };
    let is_atomic = (fault.instruction.as_ref()).is_some_and(|text| text.contains("_atomic_"));
    let access = match write {
        _ if fault.instruction.is_none() => "jump to",
        true if is_atomic => "atomic operation on",
        true => "store to",
        false => "load from",
    };
    let whereabouts = addresses::describe(loaded, dispatch, address);
    format!("{access} address {address:#x}, {whereabouts}")
}
