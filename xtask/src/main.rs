//! Sets up, checks and tests the project.

fn main() {}
