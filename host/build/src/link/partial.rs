//! Joins inputs into one file of bitcode, for `-r` and `-shared`. A later link finishes it.

use std::path::Path;

use super::input::Input;
use super::units;
use crate::Error;
use crate::llvm::Context;
use crate::toolchain::Toolchain;

/// As in a shared library, `weak` definitions give way to a program's own.
pub fn join(inputs: &[Input], weak: bool) -> Result<Vec<u8>, Error> {
    let context = Context::new(Toolchain::for_crate(Path::new("."))?.llvm()?);
    let (units, objects) = units::read(&context, inputs)?;
    if let Some(object) = objects.inputs.first() {
        return Err(Error::Unsupported(format!(
            "{} is machine code, which only the last link can take",
            object.name
        )));
    }
    let module = units::all(units, &objects).map_err(Error::Unsupported)?;
    if weak {
        module.symbols().for_each(|symbol| symbol.make_weak());
    }
    Ok(module.bitcode())
}
