//! Finds the lines of the user's own source at which waves are.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use addr2line::gimli;
use wavelibc_emulator::Position;

use super::Loaded;
use super::line_tables::{self, Frame, LineTables, NoLines};

/// Parts of the paths of Rust's own libraries.
const LIBRARIES: [&str; 5] = [
    "/library/core/src/",
    "/library/alloc/src/",
    "/library/std/src/",
    "/device/intrinsics/src/",
    "/library/stdarch/",
];
/// And of those that cargo downloads.
const DOWNLOADS: [&str; 2] = ["/registry/src/", "/git/checkouts/"];
/// Where wavelibc's two crates lie in a checkout or a vendored copy.
const DEVICE_CRATE: &str = "/device/src/";
const WIRE_CRATE: &str = "/shared/src/";

/// How many words on either side are tried for an instruction that has no line.
const NEIGHBOURS: i64 = 256;
const LONGEST_NAME: usize = 200;

/// Which neighbour lends its line to an instruction that has none.
#[derive(Clone, Copy)]
pub(super) enum Neighbour {
    /// An access comes after the code that works out its address.
    Earlier,
    /// The code before the head of a loop is not part of it.
    Nearest,
}

impl Neighbour {
    /// In bytes, the best first.
    fn offsets(self) -> Vec<i64> {
        let mut offsets =
            Vec::from_iter((1..=NEIGHBOURS).flat_map(|words| [4 * words, -4 * words]));
        if let Self::Earlier = self {
            offsets.sort_by_key(|&offset| offset > 0);
        }
        offsets
    }
}

/// A line of the user's.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Line {
    pub file: String,
    pub number: u32,
    column: u32,
    /// The compiler made or merged the instruction, so this is the line of one close by.
    pub is_approximate: bool,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.number)?;
        match self.column {
            0 => Ok(()),
            column => write!(f, ":{column}"),
        }
    }
}

/// At one address: the user's, and the innermost one of a downloaded crate.
type Lines = (Vec<Line>, Option<Line>);

/// What is known of the addresses in some positions.
pub(super) struct Source<'a> {
    loaded: &'a Loaded,
    lines: Result<BTreeMap<u64, Lines>, NoLines>,
}

impl<'a> Source<'a> {
    pub fn new(
        loaded: &'a Loaded,
        kernel: &str,
        positions: &[Position],
        neighbour: Neighbour,
    ) -> Self {
        let base = loaded.image.base();
        let entry = loaded.image.symbol(kernel);
        let entry = entry.map_or(0, |symbol| symbol.address.wrapping_sub(base));
        let wanted: BTreeSet<u64> = positions.iter().flat_map(addresses).collect();
        let lines = line_tables::read(loaded.code.bytes(), |tables| {
            // The kernel around a program's `main` has no lines, so the outermost function with some stands in.
            let mut entry = entry;
            let mut inner: Vec<u64> = positions.iter().take(1).flat_map(addresses).collect();
            while let Some(address) = inner.pop().filter(|_| tables.folder(entry).is_none()) {
                entry = address.wrapping_sub(base);
            }
            let kernel = tables
                .place(entry)?
                .and_then(|mut place| place.frames.pop());
            let finder = Finder {
                tables,
                kernel_file: kernel.map_or("", |frame| frame.file),
                folder: (tables.folder(entry)).map_or(String::new(), |folder| folder + "/"),
                offsets: neighbour.offsets(),
            };
            (wanted.into_iter())
                .filter(|address| (base..base + loaded.image.size()).contains(address))
                .map(|address| {
                    Ok((
                        address,
                        (
                            finder.lines(address - base)?,
                            finder.crate_line(address - base)?,
                        ),
                    ))
                })
                .collect()
        });
        Self { loaded, lines }
    }

    /// The user's line at which the wave is, then those of the calls that led there.
    pub fn lines(&self, position: &Position) -> impl Iterator<Item = &Line> {
        let known = |address| Some(&self.lines.as_ref().ok()?.get(&address)?.0);
        addresses(position).filter_map(known).flatten()
    }

    /// The innermost line of a crate that cargo has downloaded.
    pub fn crate_line(&self, position: &Position) -> Option<&Line> {
        addresses(position).find_map(|address| self.lines.as_ref().ok()?.get(&address)?.1.as_ref())
    }

    /// As in `fill+0x1c`.
    pub fn function(&self, address: u64) -> Option<String> {
        let name = self.loaded.device.gpu.function_at(address)?;
        Some(printable(&name))
    }

    /// The end of a message that could have had lines.
    pub fn advice(&self) -> &'static str {
        match self.lines {
            Ok(_) => "",
            Err(NoLines::Absent) => {
                "; for source lines, build the code object with line tables \
                 (`wavelibc build --line-tables`)"
            }
            Err(NoLines::Unreadable) => "; the code object's line tables cannot be read",
        }
    }
}

fn addresses(position: &Position) -> impl Iterator<Item = u64> {
    [position.pc].into_iter().chain(position.callers.clone())
}

struct Finder<'a, 'file> {
    tables: &'a LineTables<'file>,
    kernel_file: &'a str,
    /// Files under it are named as panics name them.
    folder: String,
    offsets: Vec<i64>,
}

impl Finder<'_, '_> {
    /// Innermost first. Empty for a function of a library's.
    fn lines(&self, address: u64) -> gimli::Result<Vec<Line>> {
        let Some(place) = self.tables.place(address)? else {
            return Ok(Vec::new());
        };
        if let Some(own) = self.own_frames(&place.frames) {
            return Ok(self.named(&own, false));
        }
        for &offset in &self.offsets {
            if let Some(near) = self.tables.place(address.wrapping_add_signed(offset))?
                && near.function == place.function
                && let Some(own) = self.own_frames(&near.frames)
            {
                return Ok(self.named(&own, true));
            }
        }
        Ok(Vec::new())
    }

    fn crate_line(&self, address: u64) -> gimli::Result<Option<Line>> {
        let frames = self.tables.place(address)?.map(|place| place.frames);
        let downloaded = frames.unwrap_or_default().into_iter().filter_map(|frame| {
            let (_, rest) = DOWNLOADS
                .iter()
                .find_map(|folder| frame.file.split_once(folder))?;
            Some(Frame {
                file: rest.split_once('/')?.1,
                ..frame
            })
        });
        Ok(self
            .named(&Vec::from_iter(downloaded), false)
            .into_iter()
            .next())
    }

    /// `None` if the line that matters is not known.
    fn own_frames<'f>(&self, frames: &[Frame<'f>]) -> Option<Vec<Frame<'f>>> {
        let files: Vec<&str> = frames.iter().map(|frame| frame.file).collect();
        let is_own = own_files(&files, self.kernel_file);
        let own = Vec::from_iter(frames.iter().copied().filter(|frame| is_own(frame.file)));
        (own.first().or(frames.last())?.line != 0).then_some(own)
    }

    fn named(&self, frames: &[Frame], is_approximate: bool) -> Vec<Line> {
        let line = |frame: &Frame| Line {
            file: printable(frame.file.strip_prefix(&self.folder).unwrap_or(frame.file)),
            number: frame.line,
            column: frame.column,
            is_approximate,
        };
        let with_lines = frames.iter().filter(|frame| frame.line != 0);
        with_lines.map(line).collect()
    }
}

/// Tells which of the files of one instruction's frames are the user's. Line tables name no crates,
/// so this goes by paths. The kernel's own crate counts as the user's wherever it lies.
fn own_files<'a>(files: &[&'a str], kernel_file: &'a str) -> impl Fn(&str) -> bool + use<'a> {
    let kernel_crate = kernel_file.rsplit_once("/src/").map(|(folder, _)| folder);
    let is_kernels = move |file: &str| {
        let rest = kernel_crate.and_then(|folder| file.strip_prefix(folder));
        rest.is_some_and(|rest| rest.starts_with("/src/"))
    };
    // The wire crate is reached only through the device crate, so a `shared` of the user's is told apart.
    let wavelibc = (files.iter().filter(|file| !is_kernels(file)))
        .find_map(|file| Some(file.rsplit_once(DEVICE_CRATE)?.0));
    move |file| {
        let in_wavelibc = wavelibc.and_then(|root| file.strip_prefix(root));
        let is_library = LIBRARIES
            .iter()
            .chain(&DOWNLOADS)
            .any(|part| file.contains(part))
            || in_wavelibc
                .is_some_and(|rest| rest.starts_with(DEVICE_CRATE) || rest.starts_with(WIRE_CRATE));
        is_kernels(file) || !file.ends_with(".rs") || !is_library
    }
}

/// A name from the file must not be able to break a message's one line or flood it. Its end says most.
fn printable(name: &str) -> String {
    let start = name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME));
    let cut = if start == 0 { "" } else { "..." };
    cut.to_owned() + &name[start..].replace(char::is_control, "?")
}

#[cfg(test)]
mod tests {
    use super::own_files;

    /// The kernel's file comes last.
    fn own<'a>(files: &[&'a str]) -> Vec<&'a str> {
        let is_own = own_files(files, files[files.len() - 1]);
        files.iter().copied().filter(|file| is_own(file)).collect()
    }

    #[test]
    fn libraries_are_told_from_the_users_crates_of_the_same_names() {
        let (kernel, helper) = ("/app/device/src/lib.rs", "/app/shared/src/lib.rs");
        let files = [
            "/rust/library/core/src/ptr/mod.rs",
            "/home/.cargo/registry/src/index/postcard-1.1.3/src/ser/mod.rs",
            "/app/vendor/wavelibc/shared/src/ring.rs",
            "/app/vendor/wavelibc/device/src/ring/mod.rs",
            helper,
            kernel,
        ];
        assert_eq!(own(&files), [helper, kernel]);
        assert_eq!(own(&[helper, kernel]), [helper, kernel]);
        let downloaded = "/home/.cargo/registry/src/index/kernels-1.0.0/src/lib.rs";
        assert_eq!(own(&[files[1], downloaded]), [downloaded]);
        let c = ["/app/device/src/util.h", "/app/kernel.c"];
        assert_eq!(own(&c), c);
    }
}
