//! The process's folders and number.

use super::{c, unsupported};
use crate::ffi::{OsStr, OsString};
use crate::path::{Path, PathBuf};
use crate::{env, fmt, io, iter, slice};

pub fn getcwd() -> io::Result<PathBuf> {
    crate::fs::canonicalize(".")
}

pub fn chdir(_: &Path) -> io::Result<()> {
    unsupported()
}

pub fn current_exe() -> io::Result<PathBuf> {
    unsupported()
}

pub fn temp_dir() -> PathBuf {
    env::var_os("TMPDIR").unwrap_or("/tmp".into()).into()
}

pub fn home_dir() -> Option<PathBuf> {
    env::var_os("HOME")
        .filter(|home| !home.is_empty())
        .map(PathBuf::from)
}

pub fn getpid() -> u32 {
    c::getpid() as u32
}

pub type SplitPaths<'a> = iter::Map<slice::Split<'a, u8, fn(&u8) -> bool>, fn(&[u8]) -> PathBuf>;

pub fn split_paths(list: &OsStr) -> SplitPaths<'_> {
    let is_colon: fn(&u8) -> bool = |&byte| byte == b':';
    (list.as_encoded_bytes().split(is_colon)).map(|path| c::owned(path).into())
}

#[derive(Debug)]
pub struct JoinPathsError;

impl fmt::Display for JoinPathsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a path in the list holds a colon")
    }
}

impl crate::error::Error for JoinPathsError {}

pub fn join_paths<T: AsRef<OsStr>>(
    paths: impl Iterator<Item = T>,
) -> Result<OsString, JoinPathsError> {
    let paths = Vec::from_iter(paths.map(|path| path.as_ref().as_encoded_bytes().to_vec()));
    match paths.iter().any(|path| path.contains(&b':')) {
        true => Err(JoinPathsError),
        false => Ok(c::owned(&paths.join(&b':'))),
    }
}
