//! LLVM's `printf` exchange: the format, the arguments, then each string that the server asks for.

use super::arguments::{Call, Encoding};
use super::port::{Opcode, Port, Window};
use super::select;
use super::translate::Translation;
use crate::{Stream, stderr};

const REFUSAL: &[u8] = b"wavelibc: bad format, bad wide character or too much text: \"%.*s\"\n";

/// The arguments of [`REFUSAL`].
#[repr(C, packed(4))]
struct Quoted(u32, *const u8);

/// Returns the number of bytes printed, or -1.
///
/// # Safety
/// `block` holds the arguments that `format` names, in this encoding.
#[cold]
#[inline(never)]
#[optimize(size)]
pub unsafe fn print(
    mut stream: Stream,
    format: &[u8],
    block: *const u8,
    encoding: Encoding,
) -> i32 {
    // SAFETY: the caller's promise.
    let mut call = unsafe { Call::new(format, block, encoding) };
    let quoted = Quoted(format.len().min(200) as u32, format.as_ptr());
    let checked = Translation::run(&call, &mut Window::closed(), &mut Window::closed(), 0);
    let strings = checked.map(|strings| strings.count);
    if strings.is_none() {
        // SAFETY: `quoted` has the layout of those varargs, and outlives the call.
        call = unsafe { Call::new(REFUSAL, (&raw const quoted).cast(), Encoding::Varargs) };
        stream = stderr();
    }
    let Some(opcode) = select(
        stream,
        [Opcode::PrintOut, Opcode::PrintError, Opcode::PrintFile],
    ) else {
        return -1;
    };

    // The server mixes up the strings of lanes that have different numbers of them.
    let printed = Port::converse(
        opcode,
        strings.unwrap_or(1),
        #[inline(always)]
        |port| {
            if port.opcode() == Opcode::PrintFile {
                port.send_word(stream.addr() as u64);
            }
            // One loop for all parts leaves the kernel with one copy of the translation here.
            let mut part = Part::Format;
            loop {
                port.send_run(|window| part.write(&call, window));
                part = match part {
                    // The server has answered with the size of the block, which is known here already.
                    Part::Format => Part::Block,
                    _ if port.any(port.answer(1) != 0) => Part::String(port.answer(1) as u32),
                    _ => return port.answer(0),
                };
            }
        },
    );
    printed
        .filter(|_| strings.is_some())
        .map_or(-1, |count| count as i32)
}

#[derive(Clone, Copy)]
enum Part {
    Format,
    Block,
    /// The string with this number.
    String(u32),
}

impl Part {
    #[inline(always)]
    fn write(self, call: &Call, window: &mut Window) {
        let [first, second] = &mut [Window::closed(), Window::closed()];
        let (format, block, wanted) = match self {
            Self::Format => (&mut *window, second, 0),
            Self::Block => (first, &mut *window, 0),
            Self::String(number) => (first, second, number),
        };
        let strings = Translation::run(call, format, block, wanted);
        window.put(strings.map_or(&[], |strings| strings.wanted));
        window.put(if matches!(self, Self::Block) {
            b""
        } else {
            b"\0"
        });
    }
}
