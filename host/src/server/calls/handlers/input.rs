//! Reading streams and moving in them, and scanning texts.

use std::io::SeekFrom;

use wavelibc_wire::call::{Op, errno};
use wavelibc_wire::input::Scanned;

use super::{Context, format_of};
use crate::server::calls::c_locale;
use crate::server::calls::reply::{Handled, Refusal, Reply};
use crate::server::calls::request::Request;
use crate::server::calls::scan::{Format, Slice};
use crate::server::io::reader::{Reading, Want};
use crate::server::io::streams::Open;

fn scan_format(request: &Request) -> Result<Format, Refusal> {
    let is_wide = matches!(request.op, Op::ScanWide | Op::ScanWideText);
    Format::parse(format_of(request)?, is_wide).map_err(Refusal::invalid)
}

pub(super) fn read(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let handle = request.stream;
    let is_stdin = matches!(context.streams.open(handle), Some(Open::Stdin));
    let mode = context.streams.files.get(handle).map(|file| file.mode);
    if !is_stdin && !mode.is_some_and(|mode| mode.reads()) {
        return Ok(match request.op {
            Op::ReadSome => Reply::failed(errno::EBADF).into(),
            _ => context.bad_stream(request, "read").into(),
        });
    }
    let [count, byte, whole] = request.numbers;
    let mut room = request.room;
    let want = match request.op {
        Op::Read => Want::Bytes,
        Op::ReadSome => Want::Some,
        Op::ReadLine => Want::Line {
            delimiter: byte as u8,
            whole: whole == 1,
        },
        Op::Unread => Want::PutBack(byte as u8),
        Op::Scan | Op::ScanWide => {
            Want::Scan(scan_format(request)?, context.state.pending_stores.clone())
        }
        _ => {
            // A macro that writes does not say how far `getc` has got, so such a stream has no window.
            room = match room == 0 || mode.is_some_and(|mode| mode.writes()) {
                true => 0,
                false => room.min(context.streams.windows.offer(handle, count)),
            };
            Want::Byte
        }
    };
    serve(context, handle, want, room)
}

pub(super) fn move_in(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let offset = request.input(0).and_then(|bytes| bytes.try_into().ok());
    let seek = if request.op == Op::Move {
        Want::Move
    } else {
        Want::Seek
    };
    let want = match (
        request.op,
        request.numbers[1] as i32,
        offset.map(i64::from_le_bytes),
    ) {
        (Op::Settle, ..) => Want::Nothing,
        (Op::Tell, ..) => Want::Position,
        // The system refuses a negative one.
        (_, libc::SEEK_SET, Some(offset)) => seek(SeekFrom::Start(offset as u64)),
        (_, libc::SEEK_CUR, Some(offset)) => seek(SeekFrom::Current(offset)),
        (_, libc::SEEK_END, Some(offset)) => seek(SeekFrom::End(offset)),
        _ if context.streams.open(request.stream).is_none() => Want::Nothing,
        _ => return Ok(Reply::failed(errno::EINVAL).into()),
    };
    match context.streams.open(request.stream) {
        None if request.op == Op::Settle => Ok(Reply::of(0).into()),
        None if request.op == Op::Move => Ok(Reply::failed(errno::EBADF).into()),
        None => Ok(context.bad_stream(request, "use").into()),
        Some(Open::Standard(_)) => Ok(Reply::failed(libc::ESPIPE as u32).into()),
        Some(_) => serve(context, request.stream, want, 0),
    }
}

/// The stream is a file, or standard input.
fn serve(context: &mut Context, handle: u32, want: Want, room: usize) -> Result<Handled, Refusal> {
    let reading = Reading {
        want,
        room,
        limit: context.answers().0.room(),
    };
    // A prompt appears before the wait, and a file has what was written to it.
    context.streams.flush();
    match context.streams.files.get(handle) {
        Some(file) => file.read(reading).map(Handled::Now),
        None => Ok(Handled::Later(context.streams.stdin.job(reading))),
    }
}

pub(super) fn scan_text(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let bytes = (request.input(1))
        .ok_or_else(|| Refusal::invalid("sscanf got a null pointer as its text"))?;
    let mut text = Slice {
        bytes,
        has_ended: false,
    };
    let scan = scan_format(request)?.scan(&mut text);
    if text.has_ended && request.numbers[0] == 1 {
        let scanned = Scanned {
            result: Scanned::NEEDS_MORE,
            error: 0,
            rest: 0,
        };
        return Ok(Reply::of(scanned.to_answer()).into());
    }
    context
        .state
        .pending_stores
        .reply(scan, request.room)
        .map(Handled::Now)
}

pub(super) fn scan_rest(context: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let reply = context
        .state
        .pending_stores
        .take(request.numbers[0], request.room);
    (reply.map(Handled::Now))
        .ok_or_else(|| Refusal::invalid("a call asked for a scan that the host does not have"))
}

pub(super) fn parse_float(_: &mut Context, request: &Request) -> Result<Handled, Refusal> {
    let parsed = c_locale::parse_float(
        request.input(0).unwrap_or_default(),
        request.numbers[0] as usize,
    );
    Ok(Reply::with(0, bytemuck::bytes_of(&parsed).to_vec()).into())
}
