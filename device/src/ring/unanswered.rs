//! What the builder calls in place of a C function whose result nobody uses. Like a macro, it does
//! not wait for the host.

use core::ffi::{c_char, c_int};

use wavelibc_wire::call::Op;
use wavelibc_wire::mailbox::NO_MAILBOX;
use wavelibc_wire::plan::PlanEntry;
use wavelibc_wire::record::{REQUEST_SITE, key};

use super::inputs::Inputs;
use super::plan::Plan;
use super::record::{self, Record};
use super::request_words::RequestWords;
use super::words::{Room, Source, append};
use crate::arch::Wave;
use crate::request::{Input, Request, in_parts};
use crate::{Stream, stdout, stream};

/// Sends the arguments of a format with no strings. The builder inlines it, and the words then go
/// from registers.
///
/// # Safety
/// `block` has `words` words, laid out as the format of `site` needs them.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_unanswered_numbers(
    site: u64,
    stream: Stream,
    block: *const u32,
    words: u32,
) {
    if !record::fits_one_piece(words) {
        // SAFETY: the caller's promise.
        return unsafe { __wavelibc_unanswered_any(site, stream, block, words, [].as_ptr(), 0) };
    }
    let key = key(site, stream::handle(stream));
    record::for_each_key(
        key,
        #[inline(always)]
        move |wave| {
            Record::of_print(wave, key).send_whole(
                words,
                // SAFETY: both have `words` words.
                #[inline(always)]
                |to| unsafe { to.copy_from_nonoverlapping(block, words as usize) },
            );
        },
    );
}

/// Sends the arguments of a format with up to four strings. The builder inlines it, and the plan then
/// leaves no code. Each string is measured once.
///
/// # Safety
/// As for [`__wavelibc_unanswered_any`], and `count` is at most 4.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_unanswered_strings(
    site: u64,
    stream: Stream,
    block: *const u32,
    words: u32,
    strings: *const PlanEntry,
    count: u32,
) {
    let key = key(site, stream::handle(stream));
    let plan = Plan::new(4 * words, strings, count as u16);
    // SAFETY: the caller's promise.
    let inputs = unsafe { Inputs::of_block(block.cast(), plan) };
    // Loops over them would keep them on the stack.
    let [a, b, c, d] = [
        inputs.string_at(0),
        inputs.string_at(1),
        inputs.string_at(2),
        inputs.string_at(3),
    ];
    let size = |text: Option<Input>| text.map_or(0, Input::words);
    let all_words = words + size(a) + size(b) + size(c) + size(d);
    record::for_each_key(
        key,
        #[inline(always)]
        move |wave| {
            // The cap only keeps the sum from overflowing.
            let sums = wave.prefix_sum(all_words.min(u16::MAX.into()) + 1);
            if !record::is_one_piece(sums.1) {
                // SAFETY: the caller's promise.
                return unsafe { print(key, block.cast(), plan) };
            }
            Record::of_print(wave, key).send_uneven(
                all_words,
                sums,
                // SAFETY: there is room for the block and for the strings, which have been measured.
                #[inline(always)]
                |to| unsafe {
                    to.copy_from_nonoverlapping(block, words as usize);
                    append(append(append(append(to.add(words as usize), a), b), c), d);
                },
            );
        },
    );
}

/// Sends the arguments of any format.
///
/// # Safety
/// As above, and `strings` has `count` entries, which describe the block's strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_unanswered_any(
    site: u64,
    stream: Stream,
    block: *const u32,
    words: u32,
    strings: *const PlanEntry,
    count: u32,
) {
    let key = key(site, stream::handle(stream));
    // SAFETY: the caller's promise.
    unsafe {
        print(
            key,
            block.cast(),
            Plan::new(4 * words, strings, count as u16),
        )
    }
}

#[cold]
#[inline(never)]
#[optimize(size)]
unsafe fn print(key: u64, block: *const u8, plan: Plan) {
    record::for_each_key(
        key,
        #[inline(always)]
        move |wave| {
            Record::of_print(wave, key).send(Block {
                words: plan.block_len() / 4,
                // SAFETY: the caller's promise.
                inputs: unsafe { Inputs::of_block(block, plan) },
            });
        },
    );
}

/// A format's arguments, then their strings.
struct Block {
    words: u32,
    inputs: Inputs,
}

impl Source for Block {
    const WORDS: Option<u32> = None;

    #[inline(always)]
    fn count(&self) -> u32 {
        self.inputs.add_strings(self.words)
    }

    #[inline(always)]
    unsafe fn write(&mut self, _first: u32, count: u32, to: *mut u32) {
        // SAFETY: the caller has room for `count` words.
        self.inputs.write(&mut unsafe { Room::new(to, count) });
    }
}

// Each of these has the parameters of the function in its name.

#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_unanswered_puts(text: *const c_char) {
    // SAFETY: as for `puts`.
    unsafe { write(stdout(), Input::c(text), true) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_unanswered_fputs(text: *const c_char, stream: Stream) {
    // SAFETY: as for `fputs`.
    unsafe { write_all(stream, text.cast(), None) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wavelibc_unanswered_fwrite(
    items: *const u8,
    size: usize,
    count: usize,
    stream: Stream,
) {
    if size != 0 && count != 0 {
        // SAFETY: as for `fwrite`.
        unsafe { write_all(stream, items, Some(size.saturating_mul(count))) }
    }
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_unanswered_fputc(character: c_int, stream: Stream) {
    let byte = character as u8;
    // SAFETY: `byte` outlives the call.
    unsafe { write(stream, Input::counted(&byte, 1), false) }
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_unanswered_putc(character: c_int, stream: Stream) {
    __wavelibc_unanswered_fputc(character, stream);
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_unanswered_putchar(character: c_int) {
    __wavelibc_unanswered_fputc(character, stdout());
}

/// # Safety
/// As for [`in_parts`].
#[inline(always)]
unsafe fn write_all(stream: Stream, start: *const u8, len: Option<usize>) {
    // SAFETY: the caller's promise.
    _ = unsafe {
        in_parts(start, len, |part| {
            write(stream, part, false);
            0
        })
    };
}

/// # Safety
/// `text` is readable, or null.
#[cold]
#[inline(never)]
#[optimize(size)]
unsafe fn write(stream: Stream, text: Input, newline: bool) {
    let request = (Request::on(stream, Op::Write)).number(0, newline.into());
    // SAFETY: the caller's promise, and `Write` has no `va_list`.
    let words = unsafe { RequestWords::new(request.input(0, text.measured()), Plan::EMPTY) };
    Record::of_print(Wave::arrived(), key(REQUEST_SITE, NO_MAILBOX)).send(words);
}
