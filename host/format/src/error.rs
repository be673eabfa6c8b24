//! Why a call cannot be printed.

use std::fmt;

/// Why a format, a call or a table of call sites is refused. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The format is malformed or beyond a limit. The message quotes it.
    Format(Box<str>),
    /// The arguments are not those that the format needs.
    Arguments(&'static str),
    /// A `%lc` or `%ls` argument has no UTF-8 form.
    WideCharacter(u32),
    /// The call would print more than `INT_MAX` bytes.
    TooLong,
    /// The table of call sites has no valid descriptor at this offset.
    Descriptor(usize),
    /// Two call sites, named by file and line, have the same id.
    SameId(Box<[String; 2]>),
}

impl Error {
    pub(crate) const TRUNCATED: Self = Self::Arguments("they end too early");

    pub(crate) fn format(format: &[u8], culprit: &[u8], problem: impl fmt::Display) -> Self {
        let place = if culprit.is_empty() {
            String::new()
        } else {
            format!(" at {}", quote(culprit))
        };
        Self::Format(format!("bad format {}{place}: {problem}", quote(format)).into())
    }
}

/// Quotes the start of `bytes` on one line.
fn quote(bytes: &[u8]) -> String {
    const SHOWN: usize = 200;
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN)]);
    format!("{shown:?}{}", if bytes.len() > SHOWN { "..." } else { "" })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(message) => f.write_str(message),
            Self::Arguments(why) => write!(f, "the arguments do not fit the format: {why}"),
            Self::WideCharacter(code) => {
                write!(f, "the wide character {code:#x} has no UTF-8 form")
            }
            Self::TooLong => write!(f, "one call may print at most {} bytes", i32::MAX),
            Self::Descriptor(offset) => {
                write!(f, "the table of call sites is damaged at byte {offset}")
            }
            Self::SameId(places) => {
                let [first, second] = &**places;
                write!(
                    f,
                    "the call sites at {first} and {second} have the same id; move either by a line"
                )
            }
        }
    }
}

impl std::error::Error for Error {}
