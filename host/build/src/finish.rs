//! Turns the compilers' bitcode into a code object.
//!
//! The whole program becomes one module, the [rewrites](crate::rewrites) run over it, and
//! `rust-lld` optimises it and generates the code. Unlike rustc's own link-time optimisation, that
//! reports every error of LLVM's.

mod agreement;
mod by_value;
mod failure;
mod formats;
mod libc;
mod link;
mod lld;
mod remarks;
mod source;
mod spills;
mod stack_limit;

use std::collections::BTreeSet;
use std::path::Path;

use wavelibc_wire::stack::OVERFLOW_SYMBOL;
use wavelibc_wire::target::{TargetId, Vendor};

use crate::cures::Cures;
use crate::flags::Sorted;
use crate::input::Input;
use crate::llvm::{Context, Module};
use crate::rewrites::{
    block_limit, computed_goto, convergent, finite_values, flat_scratch, generic_pointers,
    global_pointers, hidden_arguments, internal, kernel_ends, large_locals, library_fences, math,
    modes, never_inline, out_of_line, panics, processor, program, shared_memory, stack_checks,
    static_locals, struct_parameters, target_features, thread_locals, unanswered, version,
};
use crate::rustc::Rustc;
use crate::{Error, builtins, settings};
use link::{Objects, Unit};
use lld::Lld;

pub use libc::LIBC;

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
    pub cures: &'a Cures,
    pub code_object_version: Option<u32>,
    /// If there are any, the result is bitcode that exports these functions.
    pub library_of: &'a [String],
}

pub struct Finished {
    pub code: Vec<u8>,
    pub warnings: String,
}

impl Job<'_> {
    pub fn run(&self, rustc: &Rustc) -> Result<Finished, Error> {
        let llvm = rustc.toolchain.llvm()?;
        let context = Context::new(llvm.api);
        let (mut units, objects) = link::read(&context, self.inputs)?;
        for unit in &mut units {
            processor::apply(&unit.module, self.gpu);
            generic_pointers::apply(&mut unit.module);
        }
        agreement::check(&units, &objects, self.gpu)?;
        by_value::check(&units).map_err(self.failure())?;
        let default_version = || version::default(self.gpu, &objects.inputs);
        let version = self.code_object_version.or_else(default_version);
        let mut lld = Lld::new(self, &llvm, version, rustc.target_dir)?;
        let mut warnings = formats::check(&units, self.gpu).map_err(self.failure())?;

        let vendor = self.gpu.vendor();
        for Unit { module, .. } in &mut units {
            computed_goto::apply(module);
            static_locals::apply(module);
            if vendor == Vendor::Amd {
                struct_parameters::apply(module);
            }
            self.cures.rewrite_input(module, vendor);
        }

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
        if let Some(kernels) =
            program::kernels(&context, &module, vendor).map_err(self.failure())?
        {
            prepare(&kernels);
            module.link(kernels).map_err(self.failure())?;
            program::apply(&module);
        }
        panics::apply(&mut module);
        let mut exports = objects.symbols();
        exports.extend(self.library_of.iter().cloned());
        let mut shared = &exports | &libc::needs(&module);
        shared.insert(OVERFLOW_SYMBOL.into());
        internal::apply(&mut module, &shared);
        unanswered::apply(&mut module);
        kernel_ends::give_back_input(&module);
        shared_memory::apply(&mut module).map_err(self.failure())?;
        if vendor == Vendor::Amd {
            never_inline::apply(&module);
            library_fences::apply(&mut module);
            global_pointers::apply(&mut module);
            let handlers = kernel_ends::exit_handlers(&context, &module);
            if let Some(handlers) = handlers.map_err(self.failure())? {
                prepare(&handlers);
                module.link(handlers).map_err(self.failure())?;
            }
        }

        let builtins = || {
            let library = Unit::parse(&context, "the builtins", &builtins::build(rustc)?)?.module;
            processor::apply(&library, self.gpu);
            prepare(&library);
            Ok::<_, Error>(library)
        };
        let mut missing = self.missing(&module, &objects);
        if missing.iter().any(|name| libc::may_have(name)) {
            libc::supply(&mut module, builtins()?, &missing, &objects);
            // A block from `strdup` must not go to the driver's `free`.
            missing = &objects.missing_with(&module) - &self.missing(&module, &objects);
            if !missing.is_empty() && libc::uses_heap(&module) {
                libc::supply(&mut module, builtins()?, &missing, &objects);
            }
        }
        libc::seal(&mut module);
        let mut for_stacks = exports.clone();
        for_stacks.extend(
            (large_locals::FUNCTIONS.into_iter().chain([OVERFLOW_SYMBOL])).map(String::from),
        );
        internal::apply(&mut module, &for_stacks);
        thread_locals::apply(&mut module).map_err(self.failure())?;
        if vendor == Vendor::Amd && self.library_of.is_empty() {
            large_locals::apply(&mut module, self.gpu);
            exports.extend(stack_checks::may_be_needed(&module).then(|| OVERFLOW_SYMBOL.into()));
        }
        internal::apply(&mut module, &exports);

        // Builtins are optimised with their callers, which may bring out the need for more.
        for round in 1.. {
            module = lld.optimise(&context, module)?;
            math::apply(&mut module, vendor).map_err(self.failure())?;
            let missing = self.missing(&module, &objects);
            if missing.is_empty() {
                break;
            }
            if round > MOST_ROUNDS || !libc::supply(&mut module, builtins()?, &missing, &objects) {
                return Err(self.failure()(undefined(&module, &missing)));
            }
            libc::seal(&mut module);
            flat_scratch::apply(&module);
        }

        libc::choose_exports(&mut module);
        if !self.library_of.is_empty() {
            module.drop_debug_information();
            let code = module.bitcode();
            return Ok(Finished { code, warnings });
        }
        if vendor == Vendor::Amd {
            if objects.is_empty() {
                hidden_arguments::apply(&module);
            }
            module = lld.prepare(&context, module, &objects)?;
            lld.set_stack_checks(stack_checks::apply(&mut module));
        } else {
            block_limit::apply(&module);
        }
        self.cures.rewrite_last(&mut module, vendor);
        let code = lld.generate(&module, &objects)?;
        stack_limit::check(&code).map_err(self.failure())?;
        warnings += &lld.into_warnings();
        Ok(Finished { code, warnings })
    }

    fn missing(&self, module: &Module, objects: &Objects) -> BTreeSet<String> {
        let mut missing = objects.missing_with(module);
        if self.gpu.vendor() == Vendor::Nvidia {
            missing.retain(|name| !FROM_THE_DRIVER.contains(&name.as_str()));
        }
        missing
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
    if names.iter().any(|name| name.starts_with(libc::BRIDGE)) {
        return "error: the heap, the streams and the clocks need the `wavelibc` crate, of the builder's own release"
            .into();
    }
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
