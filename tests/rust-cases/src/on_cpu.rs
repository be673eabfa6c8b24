//! Makes the calls on the CPU, through `std` and through wavelibc's encoder.

use std::cell::RefCell;
use std::string::String;
use std::vec::Vec;

use wavelibc::__private::Record;

use crate::cases::*;
use crate::formatted::*;
#[cfg(feature = "optional")]
use crate::optional::*;
use crate::values::Seed;

/// A function that makes some calls.
pub type Group = fn(&mut Seed);

macro_rules! groups {
    ($($name:ident),*) => { [$((stringify!($name), $name)),*] };
}

/// Each with the name of its kernel.
pub const GROUPS: [(&str, Group); 9] = groups!(
    integers,
    floats,
    text,
    pointers,
    arguments,
    collections,
    derived,
    value_types,
    recursive
);

/// The same for the values that the device formats.
pub const FORMATTED: [(&str, Group); 4] = groups!(by_hand, as_fields, long_texts, from_core);

/// The same for the types behind features.
#[cfg(feature = "optional")]
pub const OPTIONAL: [(&str, Group); 3] = groups!(from_alloc, from_glam, from_half_and_num_complex);

std::thread_local! {
    pub(crate) static MADE: RefCell<Vec<(String, Record)>> = RefCell::default();
}

macro_rules! record {
    ($format:expr $(, $argument:expr)*) => {
        wavelibc::__private::rust_call!(wavelibc, (Record::rust), Rust, "", $format, "" $(, $argument)*)
    };
}

macro_rules! case {
    ($($call:tt)*) => {{
        let call = (std::format!($($call)*), record!($($call)*));
        // This is also the form that a call has under `llvm-rpc`.
        let mut written = std::string::String::new();
        wavelibc::write!(&mut written as &mut dyn core::fmt::Write, $($call)*).unwrap();
        assert_eq!(written, call.0);
        crate::on_cpu::MADE.with_borrow_mut(|made| made.push(call));
    }};
}

/// For each call of the group: `std`'s text, and what wavelibc would send.
pub fn calls(group: Group, seed: u64) -> Vec<(String, Record)> {
    group(&mut Seed(seed));
    MADE.take()
}
