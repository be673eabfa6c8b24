//! The flags of a server.

mod grants;
pub mod parse;
mod printing;
mod view;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use clap::{Args, Command, FromArgMatches};
use wavelibc_host::Options;
use wavelibc_host::output::Sink;

pub use self::grants::GrantFlags;
use self::printing::PrintFlags;
pub use self::view::ViewFlags;

#[derive(Args)]
#[allow(
    missing_docs,
    reason = "clap would show a comment as the command's own"
)]
pub struct ServerFlags {
    #[command(flatten)]
    pub grants: GrantFlags,
    #[command(flatten)]
    printing: PrintFlags,
    #[command(flatten)]
    pub view: ViewFlags,
}

impl ServerFlags {
    /// Reads flags that are quoted as for a shell.
    pub(crate) fn parse(text: &[u8]) -> Result<Self, String> {
        let words = shlex::bytes::split(text).ok_or("a quote in the flags is not closed")?;
        let command = Self::augment_args(
            Command::new("wavelibc")
                .no_binary_name(true)
                .disable_help_flag(true),
        );
        let matches = command.try_get_matches_from(words.into_iter().map(OsString::from_vec));
        (matches.and_then(|matches| Self::from_arg_matches(&matches)))
            .map_err(|error| in_one_line(&error))
    }

    /// The options of a server whose text goes through the views to `sink`.
    pub fn options(&self, sink: impl Sink + 'static) -> Options {
        let options = self.grants.add_to(self.printing.options());
        options.stdin_of_c().sink(self.view.around(sink))
    }
}

/// A mistake in some flags, without the usage.
pub fn in_one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let parts: Vec<String> = (text.trim_start_matches("error: ").split("\n\n"))
        .take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"))
        .map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    parts.join("; ")
}
