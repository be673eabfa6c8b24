//! Refuses a kernel that no runtime could launch, since its frames are too large. LLVM's limit is higher.

use object::{Object, ObjectSection, ObjectSymbol};
use wavelibc_wire::stack::most_bytes;

/// Places in a kernel's descriptor.
const STACK_BYTES: usize = 4;
const PROPERTIES: usize = 56;
const WAVE32: u32 = 1 << 10;

pub fn check(code: &[u8]) -> Result<(), String> {
    // PTX has no descriptors.
    let Ok(file) = object::File::parse(code) else {
        return Ok(());
    };
    let excess = file.dynamic_symbols().find_map(|symbol| {
        let name = symbol.name().ok()?.strip_suffix(".kd")?;
        let section = file.section_by_index(symbol.section_index()?).ok()?;
        let descriptor = section.data_range(symbol.address(), symbol.size()).ok()??;
        let word = |offset: usize| Some(u32::from_le_bytes(*descriptor.get(offset..)?.first_chunk()?));
        let most = most_bytes(if word(PROPERTIES)? & WAVE32 == 0 { 64 } else { 32 });
        let bytes = word(STACK_BYTES).filter(|&bytes| bytes > most)?;
        Some(format!(
            "error: the kernel `{name}` needs a stack of {bytes} bytes, and a thread can have {most}: \
             take its large locals from the heap"
        ))
    });
    excess.map_or(Ok(()), Err)
}
