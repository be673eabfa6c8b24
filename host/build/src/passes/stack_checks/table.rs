//! Fills in the table that the guards read, once the frames' sizes are known.

use std::collections::HashMap;

use object::{Object, ObjectSection, ObjectSymbol};
use wavelibc_wire::stack::NEEDS_SYMBOL;

use super::call_graph::{self, deepest};

/// For a function with a local of variable size: its rounding, and the arguments of its calls.
const SLACK: u64 = 512;

/// The functions of a module that has guards.
pub struct Table {
    /// In the order of the entries.
    names: Vec<String>,
    callees: Vec<Vec<usize>>,
    padding: Vec<u64>,
    guards: Vec<String>,
}

impl Table {
    pub fn new(nodes: &[call_graph::Node], guards: Vec<String>) -> Self {
        Self {
            names: nodes.iter().map(|node| node.function.name()).collect(),
            callees: call_graph::callees(nodes),
            padding: nodes.iter().map(|node| node.padding).collect(),
            guards,
        }
    }

    /// `frames` has the bytes of each function that reached the file.
    pub fn fill_in(&self, code: &mut [u8], frames: &HashMap<&str, u64>) -> Result<(), String> {
        let frame = |name: &String| frames.get(name.as_str()).copied().unwrap_or(0);
        if !self
            .guards
            .iter()
            .any(|name| frames.contains_key(name.as_str()))
        {
            return Err("error: LLVM has not said how large the frames are".into());
        }
        let own =
            (self.names.iter().zip(&self.padding)).map(|(name, padding)| frame(name) + padding);
        let depths = deepest(&self.callees, own);
        // The next guard must fit as well.
        let spare = self.guards.iter().map(frame).max().unwrap_or(0);
        let entries = depths.iter().enumerate().flat_map(|(number, &depth)| {
            let below = self.callees[number]
                .iter()
                .map(|&callee| depths[callee])
                .max();
            [depth, below.unwrap_or(0) + self.padding[number] + SLACK]
        });
        let bytes: Vec<u8> = entries
            .flat_map(|need| ((need + spare) as u32).to_le_bytes())
            .collect();
        let start =
            offset_in(code).ok_or("error: the linker has dropped the table of stack sizes")?;
        code[start..][..bytes.len()].copy_from_slice(&bytes);
        Ok(())
    }
}

fn offset_in(code: &[u8]) -> Option<usize> {
    let file = object::File::parse(code).ok()?;
    let symbol = file
        .dynamic_symbols()
        .find(|each| each.name() == Ok(NEEDS_SYMBOL))?;
    let section = file.section_by_index(symbol.section_index()?).ok()?;
    Some((section.file_range()?.0 + symbol.address() - section.address()) as usize)
}
