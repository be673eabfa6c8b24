//! The wavelibc command.

fn main() {}
