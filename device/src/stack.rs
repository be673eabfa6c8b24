//! Where the builder's stack checks jump when there is no room.

use wavelibc_wire::call::Op;

use crate::arch;
use crate::request::Ending;
use crate::transport::{Chosen, Transport};

#[unsafe(no_mangle)]
#[cold]
#[optimize(size)]
extern "C" fn __wavelibc_stack_overflow() -> ! {
    overflow()
}

#[inline(always)]
pub fn overflow() -> ! {
    Chosen::end(Ending {
        number: arch::stack_size(),
        ..Ending::new(Op::StackOverflow)
    })
}
