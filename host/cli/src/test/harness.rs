//! libtest's flags, and the tests that they select.

use std::io::{self, IsTerminal};
use std::num::NonZero;

use clap::{Args, ColorChoice, Parser};

use super::case::Case;
use crate::error::{Error, Result};

#[derive(Args)]
pub struct HarnessFlags {
    /// Run only the tests whose names contain one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Match whole names, in filters and in --skip
    #[arg(long)]
    exact: bool,
    /// Leave out the tests whose names contain this
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Run only the ignored tests
    #[arg(long)]
    ignored: bool,
    /// Run the ignored tests too
    #[arg(long)]
    include_ignored: bool,
    /// Name the tests and run none, which needs no GPU
    #[arg(long)]
    pub list: bool,
    /// Show output as it is printed
    #[arg(long, visible_alias = "no-capture")]
    pub nocapture: bool,
    /// Also show the output of the tests that pass
    #[arg(long)]
    pub show_output: bool,
    /// Colour the results [default: auto]
    #[arg(long, value_name = "WHEN")]
    color: Option<ColorChoice>,
    /// Run at most this many tests at once, which holds since they run one at a time
    #[arg(long, value_name = "N", hide = true)]
    test_threads: Option<NonZero<usize>>,
    #[arg(skip)]
    pub terse: bool,
}

/// What may follow `--`.
#[derive(Parser)]
#[command(name = "wavelibc test CRATE_DIR --", no_binary_name = true)]
struct AfterDashes {
    #[command(flatten)]
    flags: HarnessFlags,
    /// Show one character for each test
    #[arg(short, long)]
    quiet: bool,
}

impl HarnessFlags {
    /// Takes in the arguments after `--`, and the command's own `--quiet`.
    pub fn add(&mut self, arguments: &[String], quiet: bool) -> clap::error::Result<()> {
        let more = AfterDashes::try_parse_from(arguments)?;
        self.terse = quiet || more.quiet;
        let more = more.flags;
        self.filters.extend(more.filters);
        self.skip.extend(more.skip);
        self.exact |= more.exact;
        self.ignored |= more.ignored;
        self.include_ignored |= more.include_ignored;
        self.list |= more.list;
        self.nocapture |= more.nocapture;
        self.show_output |= more.show_output;
        self.color = more.color.or(self.color);
        Ok(())
    }

    pub fn check(&self) -> Result {
        match self.ignored && self.include_ignored {
            true => Err(Error::wrong(
                "--ignored cannot be used with --include-ignored",
            )),
            false => Ok(()),
        }
    }

    /// The tests that remain, and how many were filtered out.
    pub fn select(&self, mut cases: Vec<Case>) -> (Vec<Case>, usize) {
        let all = cases.len();
        cases.retain(|case| {
            let matches = |filter: &String| match self.exact {
                true => case.name == *filter,
                false => case.name.contains(filter),
            };
            (self.filters.is_empty() || self.filters.iter().any(matches))
                && !self.skip.iter().any(matches)
                && (!self.ignored || case.ignore.is_some())
        });
        let filtered_out = all - cases.len();
        (cases, filtered_out)
    }

    pub fn reason_to_ignore<'a>(&self, case: &'a Case) -> Option<&'a str> {
        (case.ignore.as_deref()).filter(|_| !self.ignored && !self.include_ignored)
    }

    pub fn uses_color(&self) -> bool {
        match self.color.unwrap_or_default() {
            ColorChoice::Auto => {
                io::stdout().is_terminal()
                    && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            }
            choice => choice == ColorChoice::Always,
        }
    }
}
