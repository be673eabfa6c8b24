//! Reports the calls of a code object built with `no-print`, which has no server to refuse them.

use wavelibc_wire::call::{Op, UNSERVED_SYMBOL};

use super::globals::optional_global;
use crate::backend::{Device, Image};
use crate::code_object::CodeObject;
use crate::output::Sink;
use crate::{Ending, Error, Report};

pub(super) struct Unserved {
    address: u64,
    sink: Box<dyn Sink>,
}

impl Unserved {
    /// `None` if the code object makes no such call.
    pub(super) fn new(
        image: &dyn Image,
        code: &CodeObject,
        sink: Box<dyn Sink>,
    ) -> Result<Option<Self>, Error> {
        let address = optional_global::<u32>(image, code, UNSERVED_SYMBOL)?;
        Ok(address.map(|address| Self { address, sink }))
    }

    /// Tells the sink of the last such call of a launch. After a failure the GPU may not answer.
    pub(super) fn drain(&mut self, device: &dyn Device) -> Report {
        let (mut code, mut report) = ([0; 4], Report::default());
        let read = device.read(self.address, &mut code);
        let Some(op) = read.ok().and(Op::from_code(u32::from_le_bytes(code))) else {
            return report;
        };
        let message = match op {
            Op::HeapFull => {
                "the heap had no room: give it more with --heap, or `Options::heap`".to_owned()
            }
            Op::BadFree => {
                report.ending = Some(Ending::Abort);
                "a thread freed what is no block in use: build without `no-print` to learn which"
                    .to_owned()
            }
            _ => {
                report.refused = 1;
                format!(
                    "{} needs a host, and the kernel was built with `no-print`",
                    op.caller()
                )
            }
        };
        let told = self.sink.report(&message).and_then(|()| self.sink.finish());
        report.output_error = told.err().map(|error| error.to_string());
        // If this fails, the next launch will too.
        let _ = device.write(self.address, &[0; 4]);
        report
    }
}
