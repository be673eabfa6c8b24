//! The way to the device crate, which has the transport and the heap. See its `bridge.rs`.

use core::ffi::{c_char, c_void};
use core::ptr::{null, null_mut};
use core::sync::atomic::AtomicU64;

use crate::wire::call::Op;

/// C's `FILE *`: a handle that the host checks.
pub type Stream = *mut c_void;

// SAFETY: these are the device crate's signatures. The builder defines the hook.
unsafe extern "C" {
    fn __wavelibc_bridge_call(
        code: u32,
        stream: Stream,
        numbers: &[u32; 3],
        inputs: &[Input; 2],
        output: *mut u8,
        room: usize,
        answer: &mut Answer,
    );
    #[link_name = "__wavelibc_bridge_exit"]
    pub safe fn exit(status: i32) -> !;
    #[link_name = "__wavelibc_bridge_abort"]
    pub safe fn abort() -> !;
    #[link_name = "__wavelibc_bridge_epoch"]
    pub safe fn epoch() -> u32;
    #[link_name = "__wavelibc_bridge_release_fence"]
    pub safe fn release_fence();
    #[link_name = "__wavelibc_bridge_exclusively"]
    pub safe fn exclusively(lock: &AtomicU64, work: extern "C" fn());
    /// `align` is a power of two.
    #[link_name = "__wavelibc_bridge_allocate"]
    pub safe fn allocate(size: usize, align: usize) -> *mut c_void;
    #[link_name = "__wavelibc_bridge_release"]
    pub fn release(block: *mut c_void);
    #[link_name = "__wavelibc_bridge_resize"]
    pub fn resize(block: *mut c_void, size: usize, align: usize) -> *mut c_void;
    /// The builder deletes the call if nothing reads `errno`.
    #[link_name = "__wavelibc_hook_error"]
    pub safe fn set_errno(number: u32);
}

/// Sets `errno`, and gives the function's error value.
pub fn fail<T>(number: u32, value: T) -> T {
    set_errno(number);
    value
}

/// Bytes for the host.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Input {
    start: *const u8,
    len: u32,
}

impl Input {
    /// A C string, or a null pointer.
    pub const fn c(start: *const c_char) -> Self {
        Self {
            start: start.cast(),
            len: u32::MAX,
        }
    }

    /// A length too large for the field stays too large for a call.
    pub fn counted<T>(start: *const T, len: usize) -> Self {
        Self {
            start: start.cast(),
            len: len.min(i32::MAX as usize) as u32,
        }
    }

    pub fn of<T>(value: &T) -> Self {
        Self::counted(value, size_of::<T>())
    }
}

/// What a host call gave. If there is an error, `errno` has it too, and the value is -1.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Answer {
    pub value: i64,
    pub error: u32,
    /// The bytes that were written to the output.
    pub len: u32,
}

/// A host call. The operation's row says which fields count.
#[derive(Clone, Copy)]
pub struct Request {
    pub op: Op,
    pub stream: Stream,
    pub numbers: [u32; 3],
    inputs: [Input; 2],
    output: *mut u8,
    room: usize,
}

impl Request {
    pub const fn new(op: Op) -> Self {
        Self::on(null_mut(), op)
    }

    pub const fn on(stream: Stream, op: Op) -> Self {
        Self {
            op,
            stream,
            numbers: [0; 3],
            inputs: [Input::c(null()); 2],
            output: null_mut(),
            room: 0,
        }
    }

    pub fn number(mut self, index: usize, number: u32) -> Self {
        self.numbers[index] = number;
        self
    }

    pub fn input(mut self, index: usize, input: Input) -> Self {
        self.inputs[index] = input;
        self
    }

    pub fn output<T>(self, start: *mut T, room: usize) -> Self {
        Self {
            output: start.cast(),
            room,
            ..self
        }
    }

    /// # Safety
    /// Its inputs can be read, and its output written.
    #[inline(always)]
    pub unsafe fn send(self) -> Answer {
        let mut answer = Answer::default();
        // SAFETY: the caller's promise.
        unsafe {
            __wavelibc_bridge_call(
                self.op.code(),
                self.stream,
                &self.numbers,
                &self.inputs,
                self.output,
                self.room,
                &mut answer,
            );
        }
        answer
    }
}
