//! Says where a wild address lies among a launch's buffers.

use super::allocations::Allocation;
use super::{Dispatch, GARBAGE, Loaded, counted};
use crate::code_object::ParameterKind;

/// An access within this many bytes of a buffer, or of null, was surely meant for it.
const CLOSE: u64 = 4096;
/// Beyond this, an index of 32 bits does not reach in an array of 16-byte elements.
const REACH: u64 = 16 << 32;

/// As in `just past argument 1 (offset 16 in a buffer of 16 bytes)`.
pub(super) fn describe(loaded: &Loaded, dispatch: &Dispatch, address: u64) -> String {
    let buffers = loaded.device.allocations.all();
    let distance = |buffer: &&Allocation| buffer.distance(address);
    let nearest = buffers.iter().min_by_key(distance);
    if let Some(buffer) = nearest.filter(|buffer| distance(buffer) < CLOSE) {
        return beside(buffer, argument_for(dispatch, buffer), address);
    }
    let (offset, size) = (
        address.wrapping_sub(loaded.image.base()),
        loaded.image.size(),
    );
    if offset < size {
        return "in the code object's code or constants".into();
    }
    if offset < size + CLOSE {
        return "just past the code object's statics".into();
    }
    match (
        null_argument(dispatch),
        address.cast_signed().unsigned_abs(),
    ) {
        (Some(number), ..REACH) => {
            return format!("through a null pointer (argument {number} is null)");
        }
        (None, ..CLOSE) => return "through a null pointer".into(),
        _ => {}
    }
    if address >> 32 == u64::from_ne_bytes([GARBAGE; 8]) >> 32 {
        return "through a pointer from uninitialised memory".into();
    }
    let within_reach = buffers.iter().filter(|buffer| distance(buffer) < REACH);
    let argument = within_reach
        .filter_map(|buffer| Some((buffer, argument_for(dispatch, buffer)?)))
        .min_by_key(|(buffer, _)| distance(buffer));
    match argument {
        Some((buffer, number)) => beside(buffer, Some(number), address),
        None => "far from every buffer".into(),
    }
}

fn beside(buffer: &Allocation, argument: Option<usize>, address: u64) -> String {
    let offset = i128::from(address) - i128::from(buffer.start);
    let is_close = buffer.distance(address) < CLOSE;
    let relation = match (offset < 0, offset < buffer.len.into(), is_close) {
        (true, _, true) => "just before",
        (true, _, false) => "far before",
        (_, true, _) if buffer.is_freed => "in",
        (_, true, _) => "across the end of",
        (_, _, true) => "just past",
        (_, _, false) => "far past",
    };
    let name = match argument {
        // With other buffers about, a long way off says little of which was meant.
        Some(number) if !is_close => format!("argument {number}, the nearest"),
        Some(number) => format!("argument {number}"),
        None => "a buffer that is not an argument".into(),
    };
    let freed = if buffer.is_freed { "freed " } else { "" };
    let size = counted(buffer.len, "byte");
    format!("{relation} {name} (offset {offset} in a {freed}buffer of {size})")
}

/// The number of the first argument that points into the buffer, or is a structure with such a pointer.
fn argument_for(dispatch: &Dispatch, buffer: &Allocation) -> Option<usize> {
    let points_into = |word: &[u8; 8]| buffer.distance(u64::from_le_bytes(*word)) == 0;
    let mut all = arguments(dispatch);
    Some(all.position(|(_, bytes)| bytes.as_chunks().0.iter().any(points_into))? + 1)
}

fn null_argument(dispatch: &Dispatch) -> Option<usize> {
    let mut all = arguments(dispatch);
    Some(all.position(|(kind, bytes)| *kind == ParameterKind::Pointer && bytes == [0; 8])? + 1)
}

fn arguments<'a>(dispatch: &'a Dispatch) -> impl Iterator<Item = (&'a ParameterKind, &'a [u8])> {
    dispatch.kernel.args.iter().map(|parameter| {
        let rest = &dispatch.arguments[parameter.offset as usize..];
        (&parameter.kind, &rest[..parameter.size as usize])
    })
}
