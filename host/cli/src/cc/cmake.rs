//! CMake's toolchain file.

use std::path::PathBuf;

use wavelibc_build::TargetId;

use crate::error::{Error, Result};
use crate::save::save;

/// Writes the file for `gpu`, and gives its path.
pub fn toolchain_file(gpu: TargetId) -> Result<PathBuf> {
    let tools = super::tools()?;
    let command = std::env::current_exe().map_err(Error::cannot("find", "wavelibc".as_ref()))?;
    let text = include_str!("toolchain.cmake")
        .replace("@GPU@", &gpu.to_string())
        .replace("@COMMAND@", &command.to_string_lossy());
    let path = tools
        .path()
        .join(format!("{}.cmake", gpu.to_string().replace(':', "_")));
    // CMake configures again whenever the file is newer.
    if std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
        save(&path, text.as_bytes()).map_err(Error::cannot("write", &path))?;
    }
    Ok(path)
}
