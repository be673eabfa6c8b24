//! A kernel's side of a host function.

use core::mem::MaybeUninit;

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use wavelibc_wire::call::{Op, errno};

use super::HostError;
use crate::request::{Input, Request, new_upload};

/// Makes a call and returns the reply, which lies in `room`. Without room it does not wait.
#[inline(always)]
pub fn send<'room>(
    signature: &str,
    arguments: &impl Serialize,
    room: Option<&'room mut [MaybeUninit<u8>]>,
) -> Result<&'room [u8], HostError> {
    let mut encoded = Encoded {
        tail: heapless::Vec::new(),
        upload: 0,
        uploaded: 0,
        error: errno::EPROTO,
    };
    if postcard::serialize_with_flavor(arguments, &mut encoded).is_err() {
        return Err(error_of(encoded.error));
    }
    let (op, room) = room.map_or((Op::Post, &mut [][..]), |room| (Op::Call, room));
    let request = Request::new(op)
        .number(0, encoded.upload)
        .number(1, encoded.uploaded)
        .input(0, input(signature.as_bytes()))
        .input(1, input(&encoded.tail))
        .output(room.as_mut_ptr(), room.len());
    // The function may read standard input itself.
    crate::read_ahead::give_back(crate::stream::stdin());
    // SAFETY: the inputs and the output are slices.
    let answer = unsafe { request.send() };
    match answer.error {
        // SAFETY: the call has written this many bytes of the room.
        0 => Ok(unsafe { core::slice::from_raw_parts(room.as_ptr().cast(), answer.len as usize) }),
        error => Err(error_of(error)),
    }
}

#[inline(always)]
fn input(bytes: &[u8]) -> Input {
    Input::counted(bytes.as_ptr(), bytes.len())
}

fn error_of(number: u32) -> HostError {
    match number {
        errno::ENOENT => HostError::Unknown,
        errno::EPROTO => HostError::Mismatch,
        errno::ECANCELED => HostError::Panicked,
        errno::EMSGSIZE => HostError::TooLarge,
        _ => HostError::Unserved,
    }
}

/// Arguments on their way out. What outgrows the tail is uploaded ahead of the call.
///
/// To encode straight into the ring would run the user's `Serialize` under a ticket, where a print
/// or a panic would wait for that very ticket.
struct Encoded {
    tail: heapless::Vec<u8, 256>,
    /// The upload's number, or 0 while there is none.
    upload: u32,
    uploaded: u32,
    /// Why the encoding has failed, if it does.
    error: u32,
}

impl Encoded {
    /// Sends the tail and then `more`.
    #[cold]
    #[optimize(size)]
    fn upload(&mut self, more: &[u8]) -> postcard::Result<()> {
        if self.upload == 0 {
            self.upload = new_upload();
        }
        let inputs = [input(&self.tail), input(more)];
        let request = Request::new(Op::Upload).number(0, self.upload);
        // SAFETY: the inputs are slices.
        let error = unsafe { request.input(0, inputs[0]).input(1, inputs[1]).send() }.error;
        self.uploaded = (self.uploaded).saturating_add(inputs[0].len + inputs[1].len);
        self.tail.clear();
        if error != 0 {
            self.error = error;
            return Err(postcard::Error::SerializeBufferFull);
        }
        Ok(())
    }
}

impl Flavor for &mut Encoded {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        (self.tail.extend_from_slice(bytes)).or_else(|_| self.upload(bytes))
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
