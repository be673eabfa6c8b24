//! Makes the calls on the CPU, through `std` and through wavelibc's encoder.

use std::cell::RefCell;
use std::string::String;
use std::vec::Vec;

use wavelibc::__private::Record;

use crate::cases::*;
use crate::values::Seed;

/// A function that makes some calls.
pub type Group = fn(&mut Seed);

macro_rules! groups {
    ($($name:ident),*) => { [$((stringify!($name), $name)),*] };
}

/// Each with the name of its kernel.
pub const GROUPS: [(&str, Group); 8] = groups!(
    integers,
    floats,
    text,
    pointers,
    arguments,
    collections,
    derived,
    recursive
);

std::thread_local! {
    pub(crate) static MADE: RefCell<Vec<(String, Record)>> = RefCell::default();
}

macro_rules! record {
    ($format:expr $(, $argument:expr)*) => {
        wavelibc::__private::rust_call!(wavelibc, Record::rust, Rust, "", $format, "" $(, $argument)*)
    };
}

macro_rules! case {
    ($($call:tt)*) => {{
        let call = (std::format!($($call)*), record!($($call)*));
        crate::on_cpu::MADE.with_borrow_mut(|made| made.push(call));
    }};
}

/// For each call of the group: `std`'s text, and what wavelibc would send.
pub fn calls(group: Group, seed: u64) -> Vec<(String, Record)> {
    group(&mut Seed(seed));
    MADE.take()
}
