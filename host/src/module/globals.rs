//! Finds a loaded code object's variables.

use crate::Error;
use crate::backend::Image;
use crate::code_object::CodeObject;

/// The address of a variable of wavelibc's that only some code objects have.
pub(super) fn optional_global<T>(
    image: &dyn Image,
    code: &CodeObject,
    name: &str,
) -> Result<Option<u64>, Error> {
    let found = exported(image, code, name)?.filter(|&(_, size)| size == size_of::<T>());
    Ok(found.map(|(address, _)| address))
}

/// The address and size of a variable, if the code object has it.
pub(super) fn exported(
    image: &dyn Image,
    code: &CodeObject,
    name: &str,
) -> Result<Option<(u64, usize)>, Error> {
    // HIP would keep a failed search as the user's last error, so the file is asked first.
    match code.exports(name) {
        true => image.global(name),
        false => Ok(None),
    }
}

/// The address of a global that has at least `len` bytes.
pub(super) fn global(image: &dyn Image, name: &str, len: usize) -> Result<u64, Error> {
    match image.global(name)? {
        None => Err(Error::Invalid(format!(
            "the code object has no global named {name:?}"
        ))),
        Some((_, size)) if size < len => Err(Error::Invalid(format!(
            "the global {name:?} has {size} bytes, not {len}"
        ))),
        Some((address, _)) => Ok(address),
    }
}
