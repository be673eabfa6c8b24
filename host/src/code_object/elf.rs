//! AMD code objects.

use std::collections::HashMap;
use std::ffi::CStr;

use object::elf::{self, FileHeader64, Rela64, SectionHeader64, Sym64};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, Sym};
use object::{LittleEndian, LittleEndian as LE};
use wavelibc_wire::target::TargetId;

use super::reach::{Named, Pieces, Pointer};
use super::{Contents, Kernel, metadata};

type Header = FileHeader64<LittleEndian>;
type Section = SectionHeader64<LittleEndian>;
type Symbols<'a> = HashMap<&'a [u8], &'a Sym64<LittleEndian>>;

const ELFOSABI_AMDGPU_HSA: u8 = 64;
const NT_AMDGPU_METADATA: u32 = 32;
const KERNEL_DESCRIPTOR_SIZE: usize = 64;
const MAX_LOADED_SIZE: u64 = 16 << 30;
const MAX_METADATA_SIZE: usize = 32 << 20;
const MAX_NOTE_SECTIONS: usize = 16;

struct File<'a> {
    bytes: &'a [u8],
    sections: &'a [Section],
}

pub fn parse(bytes: &[u8]) -> Result<Contents, String> {
    let header = header(bytes)?;
    let version = u32::from(header.e_ident.abi_version) + 2;
    if !(4..=6).contains(&version) {
        return Err(format!(
            "code object version {version} cannot be read: versions 4 to 6 can (clang takes \
             -mcode-object-version=6)"
        ));
    }
    let target = TargetId::from_elf_flags(header.e_flags(LE)).map_err(|why| why.to_string())?;
    let file = File::new(header, bytes)?;
    let symbols = file.global_symbols()?;
    let mut kernels = file.kernels()?;
    let entries = kernels.iter().map(|kernel| file.entry(kernel, &symbols));
    let entries: Vec<u64> = entries.collect::<Result<_, _>>()?;
    let pieces = Pieces::new(file.named(), file.pointers());
    for (kernel, size) in kernels.iter_mut().zip(pieces.code_sizes(&entries)) {
        kernel.code_size = size;
    }
    let client = symbols.get(wavelibc_wire::client::SYMBOL.as_bytes());
    let wire_version = client.map(|symbol| {
        let word = file.initial_bytes(symbol).and_then(<[u8]>::first_chunk);
        word.map(|word| u32::from_le_bytes(*word))
            .ok_or_else(|| damaged("its wire version is missing"))
    });
    Ok(Contents {
        target,
        version: Some(version),
        kernels,
        sites: file
            .section_named(header, wavelibc_wire::site::SECTION)?
            .to_vec(),
        wire_version: wire_version.transpose()?,
        uses_llvm_rpc: symbols.contains_key(wavelibc_wire::llvm_rpc::SYMBOL.as_bytes()),
        variables: (super::VARIABLES.into_iter())
            .filter(|name| symbols.contains_key(name.as_bytes()))
            .collect(),
    })
}

fn header(bytes: &[u8]) -> Result<&Header, String> {
    // The machine is at the same place in every class of ELF file.
    let Some(&[low, high]) = bytes
        .get(18..20)
        .filter(|_| bytes.len() >= size_of::<Header>())
    else {
        return Err(truncated(bytes, "its header"));
    };
    let other = match u16::from_le_bytes([low, high]) {
        elf::EM_AMDGPU => None,
        elf::EM_X86_64 => Some("x86-64".to_owned()),
        elf::EM_AARCH64 => Some("AArch64".to_owned()),
        190 => return Err("a cubin: for NVIDIA only PTX can be read".into()),
        number => Some(format!("machine {number}")),
    };
    if let Some(machine) = other {
        return Err(format!("an ELF file for {machine}, not for an AMD GPU"));
    }
    let header = Header::parse(bytes).and_then(|header| header.endian().map(|_| header));
    let header = header.map_err(damaged)?;
    if header.e_ident.os_abi != ELFOSABI_AMDGPU_HSA {
        return Err("an AMD GPU file for graphics or another system, not for amdhsa".into());
    }
    if header.e_type(LE) != elf::ET_DYN {
        return Err(
            "an object file that is not linked yet: a code object is a shared object".into(),
        );
    }
    Ok(header)
}

impl<'a> File<'a> {
    /// Checks every range that the headers name: HIP takes a code object without its length.
    fn new(header: &'a Header, bytes: &'a [u8]) -> Result<File<'a>, String> {
        let within = |(offset, size): (u64, u64), part: &str| match offset.checked_add(size) {
            Some(end) if end <= bytes.len() as u64 => Ok(()),
            _ => Err(truncated(bytes, part)),
        };
        let table =
            |offset: u64, count: u16, size: u16| (offset, u64::from(count) * u64::from(size));
        within(
            table(
                header.e_phoff(LE),
                header.e_phnum(LE),
                header.e_phentsize(LE),
            ),
            "its segment table",
        )?;
        within(
            table(
                header.e_shoff(LE),
                header.e_shnum(LE),
                header.e_shentsize(LE),
            ),
            "its section table",
        )?;
        for segment in header.program_headers(LE, bytes).map_err(damaged)? {
            within(segment.file_range(LE), "a segment")?;
            let size = segment.p_memsz(LE);
            if segment.p_filesz(LE) > size && segment.p_type(LE) == elf::PT_LOAD {
                return Err(damaged("a segment is larger in the file than in memory"));
            }
            if segment.p_vaddr(LE).saturating_add(size) > MAX_LOADED_SIZE {
                return Err(damaged("it would take more than 16 GiB when loaded"));
            }
        }
        let sections = header.section_headers(LE, bytes).map_err(damaged)?;
        for section in sections {
            within(section.file_range(LE).unwrap_or_default(), "a section")?;
            if section.sh_link(LE) as usize >= sections.len() {
                return Err(damaged("a section refers to one that does not exist"));
            }
        }
        Ok(File { bytes, sections })
    }

    fn data(&self, index: usize) -> Result<&'a [u8], String> {
        let section = self
            .sections
            .get(index)
            .ok_or_else(|| damaged("a section is missing"))?;
        section.data(LE, self.bytes).map_err(damaged)
    }

    fn of_type(&self, kind: u32) -> impl Iterator<Item = &'a Section> {
        self.sections
            .iter()
            .filter(move |section| section.sh_type(LE) == kind)
    }

    /// The section's contents, which are empty if there is none.
    fn section_named(&self, header: &Header, name: &str) -> Result<&'a [u8], String> {
        let names = self.data(header.shstrndx(LE, self.bytes).map_err(damaged)? as usize)?;
        let index = self.sections.iter().position(|section| {
            let rest = names
                .get(section.sh_name(LE) as usize..)
                .unwrap_or_default();
            rest.strip_prefix(name.as_bytes())
                .is_some_and(|rest| rest.first() == Some(&0))
        });
        index.map_or(Ok(&[]), |index| self.data(index))
    }

    fn global_symbols(&self) -> Result<Symbols<'a>, String> {
        let table = self.of_type(elf::SHT_SYMTAB).next().ok_or(
            "the code object is stripped, and ROCm finds kernels through its symbol table: build \
             it without `strip`",
        )?;
        let names = self.data(table.sh_link(LE) as usize)?;
        let entries: &[Sym64<LittleEndian>] =
            table.data_as_array(LE, self.bytes).map_err(damaged)?;
        // Names may overlap, so their total length has no natural bound.
        let mut budget = 4 * self.bytes.len();
        let mut symbols = Symbols::new();
        for symbol in entries
            .iter()
            .filter(|symbol| !symbol.is_local() && !symbol.is_undefined(LE))
        {
            let rest = names.get(symbol.st_name(LE) as usize..).unwrap_or_default();
            let name = CStr::from_bytes_until_nul(&rest[..rest.len().min(budget)]);
            let name = name
                .map_err(|_| damaged("a symbol's name has no end"))?
                .to_bytes();
            budget -= name.len();
            symbols.insert(name, symbol);
        }
        Ok(symbols)
    }

    /// Each object file that was linked in has a note of its own.
    fn kernels(&self) -> Result<Vec<Kernel>, String> {
        let (mut kernels, mut size) = (Vec::new(), 0);
        for section in self.of_type(elf::SHT_NOTE).take(MAX_NOTE_SECTIONS) {
            for note in section
                .notes(LE, self.bytes)
                .map_err(damaged)?
                .into_iter()
                .flatten()
            {
                let note = note.map_err(damaged)?;
                if note.name() == b"AMDGPU" && note.n_type(LE) == NT_AMDGPU_METADATA {
                    size += note.desc().len();
                    if size > MAX_METADATA_SIZE {
                        return Err(damaged("it has more than 32 MiB of kernel metadata"));
                    }
                    kernels.extend(metadata::kernels(note.desc())?);
                }
            }
        }
        if size == 0 {
            return Err(damaged("it has no kernel metadata"));
        }
        Ok(kernels)
    }

    fn initial_bytes(&self, symbol: &Sym64<LittleEndian>) -> Option<&'a [u8]> {
        let index = usize::from(symbol.st_shndx(LE));
        let start = symbol
            .st_value(LE)
            .checked_sub(self.sections.get(index)?.sh_addr(LE))?;
        let rest = self.data(index).ok()?.get(usize::try_from(start).ok()?..)?;
        rest.get(..usize::try_from(symbol.st_size(LE)).ok()?)
    }

    /// The address of the kernel's code, or 0 if that has no symbol.
    fn entry(&self, kernel: &Kernel, symbols: &Symbols<'a>) -> Result<u64, String> {
        let name = &kernel.name;
        let descriptor = symbols.get(format!("{name}.kd").as_bytes()).ok_or_else(|| {
            format!("kernel {name:.100} cannot be launched: its symbol {name:.100}.kd is not exported")
        })?;
        if self.initial_bytes(descriptor).map(<[u8]>::len) != Some(KERNEL_DESCRIPTOR_SIZE) {
            return Err(damaged(format!("kernel {name:.100} has no descriptor")));
        }
        Ok(symbols
            .get(name.as_bytes())
            .map_or(0, |code| code.st_value(LE)))
    }

    /// The entries of the first section of this type. One that is missing or damaged has none.
    fn table<T: object::Pod>(&self, kind: u32) -> &'a [T] {
        let entries = |section: &Section| section.data_as_array(LE, self.bytes).ok();
        self.of_type(kind)
            .next()
            .and_then(entries)
            .unwrap_or_default()
    }

    fn named(&self) -> Vec<Named<'a>> {
        let symbols = self.table::<Sym64<LE>>(elf::SHT_SYMTAB).iter();
        let named = symbols.filter_map(|symbol| {
            let section = self.sections.get(usize::from(symbol.st_shndx(LE)))?;
            let code = match symbol.st_type() {
                _ if section.sh_flags(LE) & u64::from(elf::SHF_ALLOC) == 0 => return None,
                elf::STT_FUNC => self.initial_bytes(symbol)?,
                elf::STT_OBJECT => &[],
                _ => return None,
            };
            let start = symbol.st_value(LE);
            let addresses = start..start.checked_add(symbol.st_size(LE))?;
            Some(Named { addresses, code })
        });
        // Sections may overlap, so the total length of the code has no natural bound.
        let mut budget = Some(4 * self.bytes.len());
        let fits = |each: &Named| {
            budget = budget.and_then(|left| left.checked_sub(each.code.len()));
            budget.is_some()
        };
        named.take_while(fits).collect()
    }

    /// Those that the loader fills in.
    fn pointers(&self) -> Vec<Pointer> {
        let symbols = self.table::<Sym64<LE>>(elf::SHT_DYNSYM);
        let pointer = |relocation: &Rela64<LE>| {
            // A relative one names symbol 0, whose value is 0.
            let base = symbols
                .get(relocation.r_sym(LE, false) as usize)?
                .st_value(LE);
            let target = base.wrapping_add_signed(relocation.r_addend.get(LE));
            Some((relocation.r_offset.get(LE), target))
        };
        self.table(elf::SHT_RELA)
            .iter()
            .filter_map(pointer)
            .collect()
    }
}

fn truncated(bytes: &[u8], part: &str) -> String {
    format!(
        "truncated ELF file: {part} lies beyond its {} bytes",
        bytes.len()
    )
}

fn damaged(why: impl std::fmt::Display) -> String {
    format!("damaged ELF file: {why}")
}
