//! Reads a code object's DWARF, which is not trusted.

use std::cell::Cell;
use std::thread;

use addr2line::Context;
use addr2line::gimli::{self, Dwarf, Reader};
use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection};

use super::metered::Metered;

/// Sound tables are read a few times over. The constant is for the look-ups.
const WORK_PER_BYTE: usize = 16;
const WORK_FOR_ANY_FILE: usize = 16 << 20;
/// `addr2line` recurses once for each inlined call, so it gets a limit and a stack to match.
const DEEPEST: isize = 1000;
const STACK: usize = 32 << 20;

/// Why a code object gives no lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NoLines {
    Absent,
    Unreadable,
}

/// A place in the source. A line or a column of 0 is unknown, and without a line the file means nothing.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// What the tables say of one instruction.
pub(super) struct Place<'a> {
    /// Tells its function from those beside it.
    pub function: Option<gimli::UnitOffset>,
    /// Its own place, then those of the calls that were inlined around it.
    pub frames: Vec<Frame<'a>>,
}

pub(super) struct LineTables<'a>(Context<Metered<'a>>);

/// Lends the tables of the ELF file to `look_up`.
pub(super) fn read<T: Send>(
    elf: &[u8],
    look_up: impl FnOnce(&LineTables) -> gimli::Result<T> + Send,
) -> Result<T, NoLines> {
    let file = ElfFile64::<LittleEndian>::parse(elf).map_err(|_| NoLines::Unreadable)?;
    file.section_by_name(".debug_line").ok_or(NoLines::Absent)?;
    let section = |name: &str| file.section_by_name(name)?.data().ok();
    read_sections(
        section,
        WORK_FOR_ANY_FILE + WORK_PER_BYTE * elf.len(),
        look_up,
    )
}

fn read_sections<'a, T: Send>(
    section: impl Fn(&str) -> Option<&'a [u8]> + Sync,
    budget: usize,
    look_up: impl FnOnce(&LineTables) -> gimli::Result<T> + Send,
) -> Result<T, NoLines> {
    let work = || {
        let budget = Cell::new(budget);
        Dwarf::load(|id| Ok(Metered::new(section(id.name()).unwrap_or(&[]), &budget)))
            .and_then(checked)
            .and_then(Context::from_dwarf)
            .and_then(|context| look_up(&LineTables(context)))
            .map_err(|_| NoLines::Unreadable)
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK);
        let thread = builder.spawn_scoped(scope, work).ok();
        (thread.and_then(|thread| thread.join().ok())).unwrap_or(Err(NoLines::Unreadable))
    })
}

/// Refuses entries that nest too deeply, and charges for attributes, since some take no bytes.
fn checked(dwarf: Dwarf<Metered>) -> gimli::Result<Dwarf<Metered>> {
    let meter = gimli::Section::reader(&dwarf.debug_info);
    let mut units = dwarf.units();
    while let Some(unit) = units.next()? {
        let abbreviations = dwarf.abbreviations(&unit)?;
        let mut entries = unit.entries_raw(&abbreviations, None)?;
        while !entries.is_empty() {
            if let Some(entry) = entries.read_abbreviation()? {
                meter.spend(entry.attributes().len())?;
                entries.skip_attributes(entry.attributes())?;
            }
            if !(-1..=DEEPEST).contains(&entries.next_depth()) {
                return Err(gimli::Error::Io);
            }
        }
    }
    Ok(dwarf)
}

impl LineTables<'_> {
    /// `None` for an ELF address that is in no function with lines.
    pub fn place(&self, address: u64) -> gimli::Result<Option<Place<'_>>> {
        let mut found = self.0.find_frames(address).skip_all_loads()?;
        let (mut function, mut frames) = (None, Vec::new());
        while let Some(frame) = found.next()? {
            function = frame.dw_die_offset;
            let location = frame.location.as_ref();
            frames.push(Frame {
                file: location.and_then(|at| at.file).unwrap_or_default(),
                line: location.and_then(|at| at.line).unwrap_or(0),
                column: location.and_then(|at| at.column).unwrap_or(0),
            });
        }
        Ok((!frames.is_empty()).then_some(Place { function, frames }))
    }

    /// The folder in which the compiler of the function at this address ran.
    pub fn folder(&self, address: u64) -> Option<String> {
        let unit = self.0.find_dwarf_and_unit(address).skip_all_loads()?;
        Some(unit.comp_dir.as_ref()?.to_string_lossy().ok()?.into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::{DEEPEST, NoLines, read_sections};

    /// A unit, a function and an inlined call. Each has children, and an address and a length of one byte.
    const ABBREVIATIONS: &[u8] = b"\x01\x11\x01\x11\x01\x12\x0b\0\0\
        \x02\x2e\x01\x11\x01\x12\x0b\0\0\x03\x1d\x01\x11\x01\x12\x0b\0\0\0";

    /// Looks into a function at address 1 that has this many inlined calls, one inside the other.
    fn look_into(calls: usize, budget: usize) -> Result<(), NoLines> {
        let header = b"\x04\0\0\0\0\0\x01\x01\x01\x09\x02\x01\x09".to_vec();
        let unit = [header, [3, 1, 9].repeat(calls), vec![0; calls + 2]].concat();
        let info = [&(unit.len() as u32).to_le_bytes()[..], &unit].concat();
        let section = |name: &str| match name {
            ".debug_abbrev" => Some(ABBREVIATIONS),
            ".debug_info" => Some(&info[..]),
            _ => None,
        };
        read_sections(section, budget, |tables| tables.place(1).map(drop))
    }

    #[test]
    fn depth_and_work_are_limited() {
        let deepest = DEEPEST as usize - 2;
        assert_eq!(look_into(deepest, usize::MAX), Ok(()));
        assert_eq!(look_into(1 << 20, usize::MAX), Err(NoLines::Unreadable));
        assert_eq!(look_into(deepest, 1000), Err(NoLines::Unreadable));
    }
}
