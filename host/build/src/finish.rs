//! Turns the compilers' bitcode into a code object.
//!
//! The whole program becomes one module, the [rewrites](crate::rewrites) run over it, and
//! `rust-lld` optimises it and generates the code. Unlike rustc's own link-time optimisation, that
//! reports every error of LLVM's.

mod agreement;
mod failure;
mod formats;
mod link;
mod lld;
mod source;
mod spills;

use std::collections::BTreeSet;
use std::path::Path;

use wavelibc_wire::target::{TargetId, Vendor};

use crate::flags::Sorted;
use crate::input::Input;
use crate::llvm::{Context, Module};
use crate::rewrites::{
    barrier_scope, convergent, finite_values, flat_scratch, half_products, hidden_arguments,
    internal, math, modes, out_of_line, panics, processor, shared_memory, target_features, traps,
    version,
};
use crate::rustc::Rustc;
use crate::{Error, builtins, settings};
use link::Unit;
use lld::Lld;

/// The NVIDIA driver defines these.
const FROM_THE_DRIVER: [&str; 4] = ["__assertfail", "free", "malloc", "vprintf"];

/// Of linking builtins. Two are enough unless one of them needs itself.
const MOST_ROUNDS: u32 = 4;

/// All that decides the code object, apart from the builder's own source.
#[derive(Hash)]
pub struct Job<'a> {
    /// The crate, for messages.
    pub path: &'a Path,
    pub gpu: TargetId,
    pub inputs: &'a [Input],
    pub flags: &'a Sorted,
    pub code_object_version: Option<u32>,
}

pub struct Finished {
    pub code: Vec<u8>,
    pub warnings: String,
}

impl Job<'_> {
    pub fn run(&self, rustc: &Rustc) -> Result<Finished, Error> {
        let llvm = rustc.toolchain.llvm()?;
        let context = Context::new(llvm.api);
        let (units, objects) = link::read(&context, self.inputs)?;
        for unit in &units {
            processor::apply(&unit.module, self.gpu);
        }
        agreement::check(&units, &objects, self.gpu)?;
        let default_version = || version::default(self.gpu, &objects.inputs);
        let version = self.code_object_version.or_else(default_version);
        let mut lld = Lld::new(self, &llvm, version, rustc.target_dir)?;
        let mut warnings = formats::check(&units, self.gpu).map_err(self.failure())?;

        let mut features = settings::target_features(self.gpu);
        if !lld.takes_modes_as_flags(&context)? {
            features.extend(modes::as_features(self.gpu));
        }
        lld.set_features(&features);
        let prepare = |module: &Module| {
            convergent::apply(module);
            out_of_line::apply(module);
            finite_values::apply(module);
            version::apply(module, version);
            modes::set_flags(module, self.gpu);
            target_features::apply(module, &features, &self.flags.features);
        };
        units.iter().for_each(|unit| prepare(&unit.module));
        let mut module = link::all(units, &objects).map_err(self.failure())?;
        panics::apply(&mut module);
        internal::apply(&mut module, &objects.symbols());
        shared_memory::apply(&mut module).map_err(self.failure())?;
        if self.gpu.vendor() == Vendor::Amd {
            barrier_scope::apply(&mut module);
        }

        // Builtins are optimised with their callers, which may bring out the need for more.
        for round in 1.. {
            module = lld.optimise(&context, module)?;
            math::apply(&mut module, self.gpu.vendor()).map_err(self.failure())?;
            let mut missing = objects.missing_with(&module);
            if self.gpu.vendor() == Vendor::Nvidia {
                missing.retain(|name| !FROM_THE_DRIVER.contains(&name.as_str()));
            }
            if missing.is_empty() {
                break;
            }
            let library = Unit::parse(&context, "the builtins", &builtins::build(rustc)?)?;
            processor::apply(&library.module, self.gpu);
            prepare(&library.module);
            if round > MOST_ROUNDS
                || !link::builtins(&mut module, library.module, &missing, &objects)
            {
                return Err(self.failure()(undefined(&module, &missing)));
            }
            flat_scratch::apply(&module);
        }

        refuse_thread_locals(&module).map_err(self.failure())?;
        if self.gpu.vendor() == Vendor::Amd {
            traps::apply(&module);
            half_products::apply(&module);
            if objects.is_empty() {
                hidden_arguments::apply(&module);
            }
        }
        let code = lld.generate(&module, &objects)?;
        warnings += &lld.into_warnings();
        Ok(Finished { code, warnings })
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
        let symbol = module.symbols().find(|symbol| symbol.name() == *name);
        let user = match symbol.and_then(|symbol| symbol.used_by()) {
            Some(function) => format!(", used by `{}`", function.source_name()),
            None => String::new(),
        };
        let name = rustc_demangle::demangle(name);
        format!("error: undefined symbol: {name:#}{user}")
    };
    names.iter().map(describe).collect::<Vec<_>>().join("\n")
}

/// AMD's back end crashes on one, and NVIDIA's lets all threads share it.
fn refuse_thread_locals(module: &Module) -> Result<(), String> {
    let mut variables = module.variables().filter(|each| each.is_thread_local());
    match variables.find_map(|variable| Some((variable, variable.used_by()?))) {
        Some((variable, function)) => Err(format!(
            "error: `{}` uses the thread-local variable `{:#}`, and GPUs have none",
            function.source_name(),
            rustc_demangle::demangle(&variable.name())
        )),
        None => Ok(()),
    }
}
