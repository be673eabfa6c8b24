//! Lists a code object's instructions, for tests that inspect or patch them.

use object::LittleEndian as Le;
use object::elf::{SHF_EXECINSTR, STT_FUNC};
use object::read::elf::{SectionHeader, Sym};

use crate::Error;
use crate::image::{Elf, bad};
use crate::isa::{self, Dialect};
use crate::launch::Descriptor;
use crate::llvm::Disassembler;

/// One instruction of a code object.
#[doc(hidden)]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listed {
    /// Where it is in the file.
    pub offset: usize,
    /// Its length in bytes.
    pub len: usize,
    /// LLVM's text, or `.long` and a word that is no instruction.
    pub text: String,
    /// The function that it is in.
    pub function: String,
    /// Why the emulator could not execute it, if so.
    pub unsupported: Option<String>,
}

/// Lists the instructions of every function, in file order, for any processor from gfx900 on.
#[doc(hidden)]
pub fn disassemble(code_object: &[u8]) -> Result<Vec<Listed>, Error> {
    let elf = Elf::parse(code_object)?;
    let mut functions = Vec::new();
    let mut lanes = if elf.processor.name.starts_with("gfx9") {
        64
    } else {
        32
    };
    elf.symbols(|name, symbol| {
        let Ok(section) = elf
            .sections
            .section(object::SectionIndex(symbol.st_shndx(Le).into()))
        else {
            return;
        };
        let in_section = symbol.st_value(Le).wrapping_sub(section.sh_addr(Le));
        let offset = section.sh_offset(Le).wrapping_add(in_section) as usize;
        if symbol.st_type() == STT_FUNC && section.sh_flags(Le) & u64::from(SHF_EXECINSTR) != 0 {
            functions.push((offset, symbol.st_size(Le) as usize, name.to_owned()));
        } else if name.ends_with(".kd")
            && let Some(descriptor) = code_object.get(offset..).and_then(<[u8]>::first_chunk)
            && !Descriptor(*descriptor).is_wave32()
        {
            lanes = 64;
        }
    })?;
    functions.sort();
    functions.dedup_by_key(|function| function.0);

    let mut disassembler = Disassembler::new(elf.processor, lanes)?;
    let (mut listing, mut offset) = (Vec::new(), 0);
    for (start, size, function) in functions {
        let code = code_object.get(..start.saturating_add(size));
        let code = code.ok_or_else(|| bad("a function lies outside the file"))?;
        offset = offset.max(start);
        while let Some(&word) = code.get(offset..).and_then(<[u8]>::first_chunk) {
            let word = u32::from_le_bytes(word);
            let decoded = disassembler.decode(&code[offset..]);
            let (len, text) = decoded.unwrap_or_else(|| (4, format!(".long {word:#010x}")));
            let unsupported = match elf.processor.family {
                Some(family) => isa::lower(
                    &text,
                    word,
                    Dialect {
                        family,
                        lanes,
                        weak_memory: false,
                    },
                )
                .err(),
                None => Some(format!("{} is not emulated", elf.processor.name)),
            };
            let function = function.clone();
            listing.push(Listed {
                offset,
                len,
                text,
                function,
                unsupported,
            });
            offset += len;
        }
    }
    Ok(listing)
}
