//! How much machine code a kernel can reach: its own, and that of the functions that it refers to,
//! directly or through data.

use std::ops::Range;

/// A function or a variable that the symbol table names.
pub struct Named<'a> {
    pub addresses: Range<u64>,
    /// The machine code of a function, and nothing for a variable.
    pub code: &'a [u8],
}

/// The address of a pointer in data, and what it points to.
pub type Pointer = (u64, u64);

/// The loaded file, cut into pieces that are reached as a whole.
pub struct Pieces {
    /// In order. Each piece ends where the next starts, and the first starts at 0.
    starts: Vec<u64>,
    code_sizes: Vec<u64>,
    targets: Vec<Vec<usize>>,
}

/// The most references to follow for all kernels together. No compiler's file comes near it.
const MAX_STEPS: usize = 1 << 26;

impl Pieces {
    pub fn new(mut named: Vec<Named>, pointers: Vec<Pointer>) -> Pieces {
        // An alias, or any other symbol that overlaps an earlier one, would count twice.
        named.retain(|each| !each.addresses.is_empty());
        named.sort_by_key(|each| (each.addresses.start, !each.addresses.end));
        named.dedup_by(|next, last| next.addresses.start < last.addresses.end);

        let mut references = pointers;
        for Named { addresses, code } in &named {
            references.extend(addresses_in(code, addresses.start).map(|to| (addresses.start, to)));
        }
        // Private constants, such as Rust's vtables, have no symbols. Each is taken to end where
        // the next one that anything refers to begins.
        let is_unnamed = |address: &u64| {
            let before = named.partition_point(|each| each.addresses.start <= *address);
            !named[..before]
                .last()
                .is_some_and(|each| each.addresses.contains(address))
        };
        let mut starts = vec![0];
        starts.extend(references.iter().map(|&(_, to)| to).filter(is_unnamed));
        starts.extend((named.iter()).flat_map(|each| [each.addresses.start, each.addresses.end]));
        starts.sort_unstable();
        starts.dedup();

        let mut pieces = Pieces {
            code_sizes: vec![0; starts.len()],
            targets: vec![Vec::new(); starts.len()],
            starts,
        };
        for Named { addresses, code } in named {
            let piece = pieces.at(addresses.start);
            pieces.code_sizes[piece] = code.len() as u64;
        }
        for (from, to) in references {
            let (from, to) = (pieces.at(from), pieces.at(to));
            pieces.targets[from].push(to);
        }
        for targets in &mut pieces.targets {
            targets.sort_unstable();
            targets.dedup();
        }
        pieces
    }

    fn at(&self, address: u64) -> usize {
        self.starts.partition_point(|&start| start <= address) - 1
    }

    /// The bytes of code that each of these entry points reaches. Beyond [`MAX_STEPS`], all code counts.
    pub fn code_sizes(&self, entries: &[u64]) -> Vec<u64> {
        let (mut steps, all_code) = (0, self.code_sizes.iter().sum());
        let mut last_reached_by = vec![None; self.starts.len()];
        let size = |(number, &entry): (usize, &u64)| {
            let (mut size, mut pending) = (0, vec![self.at(entry)]);
            while let Some(piece) = pending.pop() {
                if steps > MAX_STEPS {
                    return all_code;
                }
                if last_reached_by[piece].replace(number) != Some(number) {
                    size += self.code_sizes[piece];
                    steps += self.targets[piece].len();
                    pending.extend(&self.targets[piece]);
                }
            }
            size
        };
        entries.iter().enumerate().map(size).collect()
    }
}

/// The addresses that machine code at `start` works out, each with `s_getpc_b64` and then `s_add_u32`
/// of a literal. Words are matched without decoding: no other code or literal looks like such a pair.
fn addresses_in(code: &[u8], start: u64) -> impl Iterator<Item = u64> {
    /// On gfx9, gfx10, and gfx11 and later, with no register.
    const GET_PC: [u32; 3] = [0xbe80_1c00, 0xbe80_1f00, 0xbe80_4700];
    const ADD_LITERAL: u32 = 0x8000_ff00;
    const DESTINATION: u32 = 0x7f << 16;
    /// A sign extension and waits may come between the two.
    const MAX_GAP: usize = 4;

    let words = code.as_chunks().0;
    let word = move |at: usize| words.get(at).copied().map(u32::from_le_bytes);
    (0..words.len()).filter_map(move |at| {
        let get_pc = word(at).filter(|word| GET_PC.contains(&(word & !DESTINATION)))?;
        let register = get_pc & DESTINATION;
        let add = Some(ADD_LITERAL | register | register >> 16);
        let literal = word((at + 1..=at + 1 + MAX_GAP).find(|&next| word(next) == add)? + 1)?;
        let pc = start.wrapping_add(4 * (at as u64 + 1));
        Some(pc.wrapping_add_signed(literal.cast_signed().into()))
    })
}
