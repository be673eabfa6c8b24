//! The handler of the `panic-message` feature, which links `core::fmt`.

use core::fmt::{self, Write};
use core::panic::PanicInfo;

use crate::request::Ending;
use crate::transport::{Chosen, Transport};

#[panic_handler]
#[optimize(size)]
fn panic(info: &PanicInfo) -> ! {
    let mut message = Message(heapless::Vec::new());
    // An error means that the message is full, and its start is still worth having.
    let _ = write!(message, "{}", info.message());
    Chosen::end(super::ending(info.location(), &message.0))
}

/// As much of a panic's message as is reported.
struct Message(heapless::Vec<u8, { Ending::MAX_TEXT }>);

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes()
            .try_for_each(|byte| self.0.push(byte).map_err(|_| fmt::Error))
    }
}
