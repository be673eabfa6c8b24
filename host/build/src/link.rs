//! The link step, which every way to a code object goes through.
//!
//! The whole program becomes one module, the [passes](crate::passes) run over it, and `rust-lld`
//! optimises it and generates the code. Unlike rustc's own link-time optimisation, that reports every
//! error of LLVM's.

mod agreement;
mod by_value;
mod failure;
mod formats;
pub mod input;
mod intrinsics;
pub mod libc;
mod lld;
pub mod partial;
mod remarks;
mod source;
mod spills;
mod stack_limit;
mod units;

use std::collections::BTreeSet;
use std::path::Path;

use wavelibc_wire::target::{TargetId, Vendor};

use self::input::Input;
use self::lld::Lld;
use self::units::{Objects, Unit};
use crate::Error;
use crate::llvm::{Context, Module};
use crate::passes::{Cures, Facts, Stage, version};
use crate::toolchain::clang::cpp;
use crate::toolchain::compiled::Compiled;
use crate::toolchain::flags::Sorted;
use crate::toolchain::rustc::Rustc;
use crate::toolchain::{self, settings};

/// How often intrinsics are linked and optimised. Twice is enough unless one of them needs itself.
const MOST_ROUNDS: u32 = 4;

const WITHOUT_LIBC: &str = "\nhelp: C's library is in the `wavelibc` crate, of the builder's own \
    release. A crate that never names it needs `use wavelibc as _;`, and a project from an earlier \
    `wavelibc new` needs `wavelibc upgrade DIR`";

/// All that decides the code object, apart from the builder's own source.
#[derive(Hash)]
pub struct Job<'a> {
    /// The crate, for messages.
    pub path: &'a Path,
    pub gpu: TargetId,
    pub inputs: &'a [Input],
    /// A `no_std` crate that joins them.
    pub compiled: Option<&'a Compiled>,
    /// Whether the last input is a crate with `std`, which needs the libc's C names.
    pub has_std: bool,
    /// Whether `main` wins over kernels.
    pub wants_main: bool,
    pub flags: &'a Sorted,
    pub cures: &'a Cures,
    pub code_object_version: Option<u32>,
    /// Whether this is the device's half of a HIP or OpenMP program.
    pub is_offload: bool,
}

pub struct Finished {
    pub code: Vec<u8>,
    pub warnings: String,
}

impl Job<'_> {
    pub fn run(&self, rustc: &Rustc) -> Result<Finished, Error> {
        self.link(rustc, self.has_std)
    }

    fn link(&self, rustc: &Rustc, with_c_names: bool) -> Result<Finished, Error> {
        let of_crate = self
            .compiled
            .map(|compiled| compiled.inputs(rustc, with_c_names));
        let inputs = [self.inputs, &of_crate.transpose()?.unwrap_or_default()].concat();
        let (context, vendor) = (Context::new(rustc.toolchain.llvm()?), self.gpu.vendor());
        let (mut units, objects) = units::read(&context, &inputs)?;
        let imported = units
            .iter()
            .flat_map(|unit| unit.module.symbols().filter(|each| each.is_imported()));
        let need = imported
            .filter_map(|symbol| cpp::Need::of(&symbol.name()))
            .max();
        if let Some(need) = need.filter(|_| vendor == Vendor::Amd && !self.is_offload) {
            units.extend(units::read(&context, &cpp::library(rustc, need)?)?.0);
        }
        agreement::check(&units, &objects, self.gpu)?;
        by_value::check(&units).map_err(self.failure())?;
        let mut facts = self.facts(&objects);
        let mut run = |stages: &[Stage], module: &mut Module| {
            let run = |&stage| self.cures.run(stage, module, &mut facts);
            stages.iter().try_for_each(run).map_err(self.failure())
        };
        for unit in &mut units {
            run(&[Stage::Read], &mut unit.module)?;
        }
        let mut warnings = formats::check(&units, self.gpu).map_err(self.failure())?;
        for unit in &mut units {
            run(&[Stage::Input], &mut unit.module)?;
        }

        let mut module = units::all(units, &objects).map_err(self.failure())?;
        run(&[Stage::Program], &mut module)?;
        let has_libc = libc::is_linked(&module);
        if with_c_names {
            libc::bind_names(&module, &objects, vendor);
        } else if has_libc && libc::lacks_names(&module, &objects, vendor) {
            return self.link(rustc, true);
        }
        run(&[Stage::Whole, Stage::Functions], &mut module)?;

        let mut lld = Lld::new(
            self,
            rustc.toolchain.linker()?,
            self.version(&objects),
            rustc.target_dir,
        )?;
        lld.set_features(&settings::target_features(self.gpu));
        lld.fit_to(&module);
        // Intrinsics are optimised with their callers, which may bring out the need for more.
        for round in 1.. {
            module = lld.optimise(&context, module)?;
            run(&[Stage::Optimised], &mut module)?;
            let missing = libc::undefined(&module, &objects, vendor);
            if missing.is_empty() {
                break;
            }
            let mut supplied = false;
            if round <= MOST_ROUNDS
                && missing
                    .iter()
                    .all(|name| toolchain::intrinsics::may_have(name))
            {
                let bitcode = toolchain::intrinsics::build(rustc)?;
                let mut library = Unit::parse(&context, "the intrinsics", &bitcode)?.module;
                run(&[Stage::Read, Stage::Functions], &mut library)?;
                supplied = intrinsics::supply(&mut module, library, &missing, &objects);
            }
            if !supplied {
                let help = if has_libc { "" } else { WITHOUT_LIBC };
                return Err(self.failure()(undefined(&module, &missing) + help));
            }
            run(&[Stage::Again], &mut module)?;
        }

        run(&[Stage::Complete], &mut module)?;
        if vendor == Vendor::Amd {
            module = lld.prepare(&context, module, &objects)?;
        }
        run(&[Stage::Last], &mut module)?;
        if vendor == Vendor::Amd {
            lld.set_stack_checks(facts.stack_checks);
        }
        let code = lld.generate(&module, &objects)?;
        stack_limit::check(&code).map_err(self.failure())?;
        warnings += &lld.into_warnings();
        Ok(Finished { code, warnings })
    }

    fn version(&self, objects: &Objects) -> Option<u32> {
        (self.code_object_version).or_else(|| version::default(self.gpu, &objects.inputs))
    }

    fn facts(&self, objects: &Objects) -> Facts {
        Facts {
            gpu: self.gpu,
            version: self.version(objects),
            user_features: self.flags.features.clone(),
            of_machine_code: objects.symbols(),
            has_machine_code: !objects.is_empty(),
            is_offload: self.is_offload,
            wants_main: self.wants_main,
            stack_checks: None,
        }
    }

    fn failure(&self) -> impl FnOnce(String) -> Error {
        |diagnostics| Error::Compile {
            path: self.path.to_owned(),
            gpu: self.gpu,
            diagnostics,
        }
    }
}

fn undefined(module: &Module, names: &BTreeSet<String>) -> String {
    let describe = |name: &String| {
        let user = match module.symbol(name).and_then(|symbol| symbol.used_by()) {
            Some(function) => format!(", used by `{}`", function.source_name()),
            None => String::new(),
        };
        let name = rustc_demangle::demangle(name);
        format!("error: undefined symbol: {name:#}{user}")
    };
    let (known, unknown): (Vec<_>, Vec<_>) = names
        .iter()
        .partition(|name| toolchain::intrinsics::may_have(name));
    let listed = if unknown.is_empty() { known } else { unknown };
    listed
        .into_iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join("\n")
}
