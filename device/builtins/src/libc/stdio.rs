//! `<stdio.h>`. The device crate has `fopen`, `fclose` and most functions that write.

mod files;
mod input;
mod output;
mod scan;
mod window;

use core::ffi::{VaList, c_int};
use core::mem::transmute;
use core::ptr::without_provenance_mut;

use crate::bridge::Stream;
use crate::wire::stream;

const EOF: c_int = -1;
const STDIN: Stream = without_provenance_mut(stream::STDIN as usize);

#[unsafe(export_name = "stdin")]
static mut STDIN_SYMBOL: Stream = STDIN;

/// On both GPU targets a `va_list` is a pointer to the arguments.
fn block(arguments: VaList) -> *const u8 {
    // SAFETY: `VaList` is a transparent wrapper of that pointer, and `va_end` does nothing.
    unsafe { transmute(arguments) }
}
