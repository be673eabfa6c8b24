//! Runs the application in `lib.rs`.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os()
        .nth(1)
        .ok_or("usage: hip-attach CODE_OBJECT")?;
    hip_attach::run(path.as_ref())
}
