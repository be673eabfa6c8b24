//! Writes cases out as a crate for the GPU and a program for the CPU.

use std::fs;
use std::path::Path;
use std::slice::Chunks;

use tempfile::TempDir;

use crate::case::Form;
use crate::kernels::{BLOCKS, THREADS};
use crate::text::braces;
use crate::{Case, Error, Id, Kind, Language, Spread, inputs};

/// The root of the CPU's program in Rust. Cargo does not look at it.
pub const CPU_ROOT: &str = "src/on_cpu.rs";
/// All cases in C, for either side.
pub const C_SOURCE: &str = "cases.c";

/// The same versions as the other kernel crates have, so that their builds are shared.
const LOCK: &str = include_str!("../../../examples/hello/Cargo.lock");
const DEVICE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../device");

/// Cases of one kind and language, with different seeds, that are built together.
#[derive(Clone, Copy)]
pub struct Package<'a> {
    pub cases: &'a [Case],
    /// How many formulas a kernel has room for.
    pub slots: usize,
}

type Files = Vec<(String, Vec<u8>)>;

impl<'a> Package<'a> {
    pub fn new(cases: &'a [Case], slots: usize) -> Package<'a> {
        Package { cases, slots }
    }

    /// That of its first case.
    pub fn id(self) -> Id {
        self.cases[0].id
    }

    /// The cases of each kernel, which is named after the first.
    pub fn groups(self) -> Chunks<'a, Case> {
        self.cases.chunks(self.slots)
    }

    pub fn write_temporary(self) -> Result<TempDir, Error> {
        let folder = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        self.write(folder.path())?;
        Ok(folder)
    }

    pub fn write(self, folder: &Path) -> Result<(), Error> {
        let sources = folder.join("src");
        fs::create_dir_all(&sources).map_err(Error::io(&sources))?;
        let mut files = vec![file("Cargo.toml", manifest()), file("Cargo.lock", LOCK)];
        files.extend(match (self.id().kind, self.id().language) {
            (Kind::Kernels, _) => self.printing_kernels(),
            (_, Language::Rust) => self.values_in_rust(),
            (_, Language::C) => self.values_in_c(),
        });
        files.into_iter().try_for_each(|(name, bytes)| {
            let path = folder.join(name);
            fs::write(&path, bytes).map_err(Error::io(&path))
        })
    }

    fn printing_kernels(self) -> Files {
        let mut files = vec![
            file("src/both.rs", include_str!("../support/kernels/both.rs")),
            file("src/gpu.rs", include_str!("../support/kernels/gpu.rs")),
            file("src/cpu.rs", include_str!("../support/kernels/cpu.rs")),
        ];
        let mut items = format!("const BLOCKS: u32 = {BLOCKS};\nconst THREADS: u32 = {THREADS};\n");
        let mut launches = String::new();
        for case in self.cases {
            let Form::Prints { arguments } = &case.form else {
                unreachable!("a package has one kind")
            };
            let name = case.id.symbol();
            let arguments: String = arguments.iter().map(|each| format!(", {each}")).collect();
            items += &format!("mod {name};\n");
            launches += &format!("side::launch(|shared| {name}::{name}(shared{arguments}));\n");
            files.push(file(&format!("src/{name}.rs"), &*case.items));
        }
        files.extend(rust_roots(&items, &launches));
        files
    }

    fn values_in_rust(self) -> Files {
        let mut files = vec![
            file("src/both.rs", include_str!("../support/values/both.rs")),
            file("src/gpu.rs", include_str!("../support/values/gpu.rs")),
            file("src/cpu.rs", include_str!("../support/values/cpu.rs")),
            file("inputs.bin", inputs::table(self.slots)),
        ];
        let mut cases = "use crate::{both::*, side::*};\n\n".to_owned();
        let mut runs = String::new();
        for group in self.groups() {
            let name = group[0].id.symbol();
            let head = format!("#[inline(always)]\npub unsafe fn {name}(row: &Row, out: &mut Out)");
            cases += &function(&head, group);
            cases += &format!("kernels!({name}, {name}_uniform, {name}_per_lane);\n\n");
            runs += &format!("side::run(cases::{name}, {});\n", self.rows());
        }
        files.push(file("src/cases.rs", cases));
        let fields = vec!["T"; self.slots].join(", ");
        let items = format!("#[repr(C)]\nstruct Slots<T>({fields});\n\nmod cases;\n");
        files.extend(rust_roots(&items, &runs));
        files
    }

    fn values_in_c(self) -> Files {
        let mut cases = format!("#define SLOTS {}\n#include \"values.h\"\n\n", self.slots);
        let mut runs = String::new();
        for group in self.groups() {
            let name = group[0].id.symbol();
            let head = format!("INLINE void {name}(const Inputs *row, Slot *out)");
            cases += &(function(&head, group) + &format!("KERNELS({name})\n\n"));
            runs += &format!("run({name}, {});\n", self.rows());
        }
        let main = braces("int main(void)", &runs);
        vec![
            file(C_SOURCE, format!("{cases}#if !ON_GPU\n{main}#endif\n")),
            file("values.h", include_str!("../support/values/values.h")),
            file("src/lib.rs", "#![no_std]\nuse wavelibc as _;\n"),
            file("inputs.bin", inputs::table(self.slots)),
        ]
    }

    /// How many the CPU computes.
    pub fn rows(self) -> usize {
        self.id().kind.rows(Spread::PerLane)
    }
}

/// The items of `group`, and a function that stores each of its formulas for one row.
fn function(head: &str, group: &[Case]) -> String {
    let (mut items, mut body) = (String::new(), String::new());
    for (slot, case) in group.iter().enumerate() {
        let Form::Value(formula) = &case.form else {
            unreachable!("a package has one kind")
        };
        let language = case.id.language;
        let at = |index: usize| language.choose(format!("[{index}]"), format!(".{index}"));
        let mut block = String::new();
        for (index, input) in formula.inputs.iter().enumerate() {
            let load = format!("row{}.{}{}", at(slot), input.ty, at(input.column));
            block += &language.declare(input.ty, &inputs::name(index), &load);
        }
        block += &format!("out{}.{} = {};", at(slot), formula.ty, formula.text);
        items += &case.items;
        body += &braces(&format!("/* {} */", case.id), &block);
    }
    items + &braces(head, &body)
}

fn rust_roots(items: &str, main: &str) -> Files {
    let root = |side: &str| {
        format!(
            "#![allow(warnings, arithmetic_overflow, unconditional_panic)]\n\n\
             #[macro_use]\nmod both;\n#[macro_use]\n#[path = {side:?}]\nmod side;\n\n{items}"
        )
    };
    let gpu = "#![no_std]\n#![feature(abi_gpu_kernel)]\n".to_owned() + &root("gpu.rs");
    let cpu = root("cpu.rs") + &braces("\nfn main()", main);
    vec![file("src/lib.rs", gpu), file(CPU_ROOT, cpu)]
}

fn manifest() -> String {
    format!(
        "[package]\nname = \"generated\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         [dependencies]\nwavelibc.path = {DEVICE:?}\n\n[workspace]\n"
    )
}

fn file(name: &str, bytes: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (name.to_owned(), bytes.into())
}
