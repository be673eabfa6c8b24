//! The flags that say what a kernel may reach.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::{env, fs};

use clap::Args;
use wavelibc_host::Options;

use super::parse;

#[derive(Args)]
#[allow(
    missing_docs,
    reason = "clap would show a comment as the command's own"
)]
#[command(next_help_heading = "What the kernel gets")]
pub struct GrantFlags {
    /// Let it read the files under this folder
    #[arg(long, value_name = "DIR")]
    allow_read: Vec<PathBuf>,
    /// Let it write, remove and rename files under this folder
    #[arg(long, value_name = "DIR")]
    allow_dir: Vec<PathBuf>,
    /// Where those two flags' relative paths start
    #[arg(long, value_name = "DIR", hide = true)]
    grants_from: Option<PathBuf>,
    /// Give it a variable for getenv: this one of yours, or one with this value
    #[arg(long, value_name = "NAME[=VALUE]")]
    env: Vec<OsString>,
    /// The size of the heap, if it allocates [default: 64MiB]
    #[arg(long, value_name = "BYTES", value_parser = parse::size::<usize>)]
    heap: Option<usize>,
}

impl GrantFlags {
    /// Refuses what can be refused before a build.
    pub fn check(&self) -> Result<(), String> {
        for dir in self.allow_read.iter().chain(&self.allow_dir) {
            fs::read_dir(dir)
                .map_err(|cause| format!("cannot allow {}: {cause}", dir.display()))?;
        }
        Ok(())
    }

    /// `options`, with these grants.
    pub fn add_to(&self, mut options: Options) -> Options {
        let whole = |dir| self.grants_from.clone().unwrap_or_default().join(dir);
        options = self
            .allow_read
            .iter()
            .map(whole)
            .fold(options, Options::allow_read);
        options = self
            .allow_dir
            .iter()
            .map(whole)
            .fold(options, Options::allow_dir);
        options = self.heap.into_iter().fold(options, Options::heap);
        for variable in &self.env {
            let mut parts = variable
                .as_bytes()
                .splitn(2, |&byte| byte == b'=')
                .map(OsStr::from_bytes);
            let name = parts.next().unwrap_or_default();
            // One that the user does not have stays unset.
            if let Some(value) = parts
                .next()
                .map(OsString::from)
                .or_else(|| env::var_os(name))
            {
                options = options.env(name, value);
            }
        }
        options
    }
}
