//! The default panic handler.

use core::panic::PanicInfo;

use wavelibc_wire::call::Op;

use crate::request::Ending;
use crate::transport::{Chosen, Transport};

/// Only `panic-message` touches the message: even `as_str` would keep `core::fmt` in the kernel.
#[panic_handler]
#[optimize(size)]
fn panic(info: &PanicInfo) -> ! {
    #[cfg(feature = "panic-message")]
    let message = message::Message::of(info);
    #[cfg(feature = "panic-message")]
    let message = message.0.as_slice();
    #[cfg(not(feature = "panic-message"))]
    let message = &[];

    let (file, line, column) = match info.location() {
        Some(place) => (place.file(), place.line(), place.column()),
        None => ("", 0, 0),
    };
    Chosen::end(Ending {
        op: Op::Panic,
        number: line,
        column,
        texts: [file.as_bytes(), message, &[]],
    })
}

#[cfg(feature = "panic-message")]
mod message {
    use core::fmt::{self, Write};

    use super::{Ending, PanicInfo};

    /// As much of a panic's message as is reported.
    pub struct Message(pub heapless::Vec<u8, { Ending::MAX_TEXT }>);

    impl Message {
        pub fn of(info: &PanicInfo) -> Self {
            let mut message = Self(heapless::Vec::new());
            // An error means that the message is full, and its start is still worth having.
            let _ = write!(message, "{}", info.message());
            message
        }
    }

    impl Write for Message {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.bytes()
                .try_for_each(|byte| self.0.push(byte).map_err(|_| fmt::Error))
        }
    }
}
