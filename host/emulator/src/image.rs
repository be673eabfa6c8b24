//! Loads a code object: segments, relocations and symbols.

use std::collections::HashMap;

use object::LittleEndian as Le;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader, Rela, SectionHeader, SectionTable, Sym};

use crate::Error;
use crate::memory::Region;
use crate::pages::Pages;
use crate::processor::{self, Processor};

const MAX_IMAGE: u64 = 1 << 30;
const R_AMDGPU_NONE: u32 = 0;
const R_AMDGPU_ABS32_LO: u32 = 1;
const R_AMDGPU_ABS32_HI: u32 = 2;
const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_RELATIVE64: u32 = 13;

/// A code object in GPU memory. `Gpu::unmap(image.base())` unloads it.
#[derive(Clone, Debug)]
pub struct Image {
    base: u64,
    size: u64,
    symbols: HashMap<String, Symbol>,
}

/// A global variable, a function or a kernel descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its GPU address.
    pub address: u64,
    /// Its size in bytes.
    pub size: u64,
}

impl Image {
    /// The GPU address of ELF address 0.
    pub fn base(&self) -> u64 {
        self.base
    }

    /// The bytes of GPU memory that it takes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Looks up a symbol that is not local. A kernel's descriptor is `NAME.kd`.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.get(name).copied()
    }
}

pub(crate) fn bad(why: impl ToString) -> Error {
    Error::CodeObject(why.to_string())
}

/// An amdgcn ELF file whose header has been checked.
pub(crate) struct Elf<'a> {
    pub bytes: &'a [u8],
    pub processor: &'static Processor,
    pub sections: SectionTable<'a, FileHeader64<Le>>,
    header: &'a FileHeader64<Le>,
}

impl<'a> Elf<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let header = FileHeader64::<Le>::parse(bytes).map_err(|_| bad("not a 64-bit ELF file"))?;
        if header.endian().is_err() || header.e_machine(Le) != elf::EM_AMDGPU {
            return Err(bad("the ELF file is not for amdgcn"));
        }
        let flags = header.e_flags(Le);
        Ok(Self {
            bytes,
            processor: processor::from_elf_flags(flags)
                .ok_or_else(|| bad(format!("unknown processor {:#x}", flags as u8)))?,
            sections: header.sections(Le, bytes).map_err(bad)?,
            header,
        })
    }

    fn segments(&self) -> Result<impl Iterator<Item = &'a elf::ProgramHeader64<Le>>, Error> {
        let all = self.header.program_headers(Le, self.bytes).map_err(bad)?;
        Ok(all.iter().filter(|s| s.p_type(Le) == elf::PT_LOAD))
    }

    /// The bytes of GPU memory that the image takes.
    pub fn size(&self) -> Result<u64, Error> {
        let ends = self
            .segments()?
            .map(|s| s.p_vaddr(Le).saturating_add(s.p_memsz(Le)));
        match ends.max() {
            None => Err(bad("it has no segments; link it as a shared object")),
            // Pages are mapped whole, and compilers widen loads up to an alignment boundary.
            Some(size @ ..=MAX_IMAGE) => Ok(size.max(1).next_multiple_of(4096)),
            Some(size) => Err(bad(format!("it needs {size} bytes; the limit is 1 GiB"))),
        }
    }

    /// Calls `each` with every defined symbol of both symbol tables.
    pub fn symbols(&self, mut each: impl FnMut(&str, &elf::Sym64<Le>)) -> Result<(), Error> {
        for kind in [elf::SHT_DYNSYM, elf::SHT_SYMTAB] {
            let table = self.sections.symbols(Le, self.bytes, kind).map_err(bad)?;
            for symbol in table.iter().filter(|s| !s.is_undefined(Le)) {
                let name = table.symbol_name(Le, symbol).map_err(bad)?;
                each(&String::from_utf8_lossy(name), symbol);
            }
        }
        Ok(())
    }

    pub fn load(&self, base: u64) -> Result<(Image, Region), Error> {
        let mut block = Pages::of_zeros(self.size()?)?;
        let mut writable_from = u64::MAX;
        for segment in self.segments()? {
            let data = segment
                .data(Le, self.bytes)
                .map_err(|()| bad("it is truncated"))?;
            if data.len() as u64 > segment.p_memsz(Le) {
                return Err(bad("a segment is larger in the file than in memory"));
            }
            block.bytes()[segment.p_vaddr(Le) as usize..][..data.len()].copy_from_slice(data);
            if segment.p_flags(Le) & elf::PF_W != 0 {
                writable_from = writable_from.min(segment.p_vaddr(Le));
            }
        }
        self.relocate(base, block.bytes())?;

        let mut region = Region::owned(base, block);
        region.writable_from = writable_from;
        let mut symbols = HashMap::new();
        self.symbols(|name, symbol| {
            let (offset, size) = (symbol.st_value(Le), symbol.st_size(Le));
            if symbol.st_type() == elf::STT_FUNC {
                let range = offset..offset.saturating_add(size);
                region.functions.push((range, name.to_owned()));
            }
            if !symbol.is_local() {
                let address = base.wrapping_add(offset);
                symbols.insert(name.to_owned(), Symbol { address, size });
            }
        })?;
        let size = region.len;
        Ok((
            Image {
                base,
                size,
                symbols,
            },
            region,
        ))
    }

    fn relocate(&self, base: u64, image: &mut [u8]) -> Result<(), Error> {
        let loaded =
            |s: &&elf::SectionHeader64<Le>| s.sh_flags(Le) & u64::from(elf::SHF_ALLOC) != 0;
        for section in self.sections.iter().filter(loaded) {
            let Some((relocations, table)) = section.rela(Le, self.bytes).map_err(bad)? else {
                continue;
            };
            for relocation in relocations {
                let target = match relocation.symbol(Le, false) {
                    Some(index) => self.resolve(base, table, index)?,
                    None => base,
                };
                let value = target
                    .wrapping_add_signed(relocation.r_addend(Le))
                    .to_le_bytes();
                let value = match relocation.r_type(Le, false) {
                    R_AMDGPU_NONE => continue,
                    R_AMDGPU_ABS32_LO => &value[..4],
                    R_AMDGPU_ABS32_HI => &value[4..],
                    R_AMDGPU_ABS64 | R_AMDGPU_RELATIVE64 => &value[..],
                    other => return Err(bad(format!("unsupported relocation type {other}"))),
                };
                image
                    .get_mut(relocation.r_offset(Le) as usize..)
                    .and_then(|rest| rest.get_mut(..value.len()))
                    .ok_or_else(|| bad("a relocation lies outside the image"))?
                    .copy_from_slice(value);
            }
        }
        Ok(())
    }

    fn resolve(
        &self,
        base: u64,
        table: object::SectionIndex,
        index: object::SymbolIndex,
    ) -> Result<u64, Error> {
        let table = self
            .sections
            .symbol_table_by_index(Le, self.bytes, table)
            .map_err(bad)?;
        let symbol = table.symbol(index).map_err(bad)?;
        if !symbol.is_undefined(Le) {
            Ok(base.wrapping_add(symbol.st_value(Le)))
        } else if symbol.is_weak() {
            Ok(0)
        } else {
            let name = String::from_utf8_lossy(table.symbol_name(Le, symbol).map_err(bad)?);
            Err(bad(format!("undefined symbol `{}`", name.escape_debug())))
        }
    }
}
