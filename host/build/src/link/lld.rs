//! Runs `rust-lld`, which every Rust toolchain has, as optimiser and code generator.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::fs::{self, File};
use std::mem;
use std::path::Path;
use std::process::Command;

use wavelibc_wire::stack::RESERVE;
use wavelibc_wire::target::Vendor;

use super::units::{Objects, Unit};
use super::{Job, failure, remarks, spills};
use crate::Error;
use crate::llvm::{Context, Module};
use crate::passes::stack_checks::Checks;
use crate::pruning::Scratch;
use crate::toolchain::{Linker, settings};

/// The file that says which functions spill, and how large their frames are.
const REMARKS: &str = "remarks.yaml";

/// After this pass, AMD's code generator changes only the flow of control before it selects instructions.
const LAST_PREPARATION: &str = "amdgpu-unify-divergent-exit-nodes";
/// The two that follow it, and make new phis. `rust-lld` cannot stop at these.
const LOOP_SHAPES: &CStr = c"fix-irreducible,unify-loop-exits";

pub struct Lld<'a> {
    job: &'a Job<'a>,
    linker: Linker,
    dir: Scratch,
    llvm_flags: Vec<String>,
    stack_checks: Option<Checks>,
    warnings: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Output {
    OptimisedBitcode,
    /// The module as text, up to [`LAST_PREPARATION`].
    Prepared,
    /// Machine code as text, up to [`spills::CHOICE`].
    Spills,
    Code,
}

/// What a run that succeeded wrote to its file, and its messages.
struct Written {
    bytes: Vec<u8>,
    log: String,
}

impl<'a> Lld<'a> {
    pub fn new(
        job: &'a Job,
        linker: Linker,
        version: Option<u32>,
        target_dir: &Path,
    ) -> Result<Lld<'a>, Error> {
        Ok(Lld {
            job,
            linker,
            dir: Scratch::new(target_dir).map_err(Error::io(target_dir))?,
            llvm_flags: settings::llvm(job.gpu, version, job.cures),
            stack_checks: None,
            warnings: String::new(),
        })
    }

    /// For the file's header, and for functions that LLVM makes.
    pub fn set_features(&mut self, features: &[String]) {
        let all = [features, &self.job.flags.features].concat();
        (self.llvm_flags).extend(all.iter().map(|feature| format!("-mattr={feature}")));
    }

    /// Chooses how much is inlined.
    pub fn fit_to(&mut self, module: &Module) {
        if module.instructions().nth(settings::LARGE_PROGRAM).is_some() {
            self.llvm_flags.push(settings::FOR_LARGE_PROGRAMS.into());
        }
    }

    /// With no checks, only machine code from another file can leave a stack's depth unknown.
    pub fn set_stack_checks(&mut self, checks: Option<Checks>) {
        let reserve = checks.as_ref().map_or(RESERVE.into(), |each| each.reserve);
        (self.llvm_flags).push(format!("-amdgpu-assume-external-call-stack-size={reserve}"));
        self.stack_checks = checks;
    }

    pub fn optimise<'c>(
        &mut self,
        context: &'c Context,
        mut module: Module<'c>,
    ) -> Result<Module<'c>, Error> {
        if self.job.gpu.vendor() == Vendor::Nvidia {
            // The driver that takes NVIDIA's bitcode runs only the second half of the pipeline.
            module.run_nvidia_passes(c"lto-pre-link<O3>");
        }
        let written = self.run(&module, &Objects::default(), Output::OptimisedBitcode, &[])?;
        self.warnings += &written.log;
        Ok(Unit::parse(context, "the optimised module", &written.bytes)?.module)
    }

    /// Runs the first part of AMD's code generator, so that nothing can undo the last rewrites.
    pub fn prepare<'c>(
        &mut self,
        context: &'c Context,
        module: Module<'c>,
        objects: &Objects,
    ) -> Result<Module<'c>, Error> {
        let written = self.run(&module, objects, Output::Prepared, &[])?;
        self.warnings += &written.log;
        // It is the first of several documents in YAML.
        let text = written.bytes.strip_prefix(b"--- |").unwrap_or_default();
        let text = &text[..find(text, b"\n...\n").unwrap_or_default()];
        let mut module = context.parse("", text).map_err(self.job.failure())?;
        module.run_passes(LOOP_SHAPES);
        Ok(module)
    }

    /// For AMD, the module must come from [`Self::prepare`].
    pub fn generate(&mut self, module: &Module, objects: &Objects) -> Result<Vec<u8>, Error> {
        let amd = self.job.gpu.vendor() == Vendor::Amd;
        let mut plain_calls = amd && module.instructions().nth(spills::LARGE_MODULE).is_some();
        let again = || self.spill_to_memory(module, objects);
        let (mut written, reason) = loop {
            let flags = Vec::from_iter(plain_calls.then_some(spills::PLAIN_CALLS));
            break match self.run(module, objects, Output::Code, &flags) {
                Ok(_) if amd && let Some(name) = self.loses_a_spill(module, plain_calls)? => {
                    if !mem::replace(&mut plain_calls, true) {
                        continue;
                    }
                    let name = rustc_demangle::demangle(&name);
                    (again()?, Some(format!("would lose a value in `{name:#}`")))
                }
                // LLVM can crash when it has to set registers aside for spilled scalars.
                Err(error @ Error::Compile { .. }) if amd => {
                    (again().map_err(|_| error)?, Some("failed".to_owned()))
                }
                other => (other?, None),
            };
        };
        if let Some(reason) = reason {
            self.warnings += &format!(
                "note: scalar registers are spilled to memory, which is slower, since LLVM's usual \
                 way {reason}\n"
            );
        }
        self.warnings += &written.log;
        if let Some(Checks { table, .. }) = &self.stack_checks {
            let remarks = self.remarks()?;
            let frames = remarks::frames(&remarks).collect();
            (table.fill_in(&mut written.bytes, &frames)).map_err(self.job.failure())?;
        }
        // A directive for Windows's linker, which PTX does not have.
        if !amd && let Some(end) = find(&written.bytes, b"\t.addrsig") {
            written.bytes.truncate(end);
        }
        Ok(written.bytes)
    }

    fn spill_to_memory(&self, module: &Module, objects: &Objects) -> Result<Written, Error> {
        let attempt = |more: &[&str]| {
            let flags = [&[spills::SPILL_TO_MEMORY], more].concat();
            self.run(module, objects, Output::Code, &flags)
        };
        let others = spills::OTHER_PRESSURES.into_iter();
        others.fold(attempt(&[]), |result, more| match result {
            Err(error) if error.to_string().contains(spills::NONE_FREE) => attempt(more),
            other => other,
        })
    }

    /// The first function of the code just generated that does.
    fn loses_a_spill(&self, module: &Module, plain_calls: bool) -> Result<Option<String>, Error> {
        let remarks = self.remarks()?;
        let names: BTreeSet<&str> = remarks::spilling_in_loops(&remarks).collect();
        if names.is_empty() {
            return Ok(None);
        }
        let part = plain_calls.then(|| spills::with_only(module, &names));
        let written = self.run(
            part.as_ref().unwrap_or(module),
            &Objects::default(),
            Output::Spills,
            &Vec::from_iter(plain_calls.then_some(spills::PLAIN_CALLS)),
        )?;
        Ok(
            spills::at_risk(&String::from_utf8_lossy(&written.bytes), plain_calls)
                .map(String::from),
        )
    }

    /// Those of the code that was generated last.
    fn remarks(&self) -> Result<String, Error> {
        let path = self.dir.path().join(REMARKS);
        fs::read_to_string(&path).map_err(Error::io(&path))
    }

    pub fn into_warnings(self) -> String {
        self.warnings
    }

    fn run(
        &self,
        module: &Module,
        objects: &Objects,
        output: Output,
        more_flags: &[&str],
    ) -> Result<Written, Error> {
        let attempt = |more_flags: &[&str]| {
            let (mut command, file) = self.command(module, objects, output, more_flags)?;
            // LLVM writes a few bytes at a time, and a pipe would wake us for each.
            let path = self.dir.path().join("log");
            let log = File::create(&path).map_err(Error::io(&path))?;
            let copy = log.try_clone().map_err(Error::io(&path))?;
            let status = (command.stdout(log).stderr(copy).status())
                .map_err(|cause| Error::Toolchain(format!("cannot run rust-lld: {cause}")))?;
            let log = fs::read(&path).map_err(Error::io(&path))?;
            let folder = format!("{}/", self.dir.path().display());
            let log = String::from_utf8_lossy(&log).replace(&folder, "");
            Ok::<_, Error>((status, log, self.dir.path().join(file)))
        };
        let (status, log, file) = attempt(more_flags)?;
        if status.success() {
            let bytes = fs::read(&file).map_err(Error::io(&file))?;
            // The NVIDIA driver defines the only ones that are left.
            let log = without_paragraphs(&log, "rust-lld: warning: undefined symbol");
            return Ok(Written { bytes, log });
        }
        // Many of LLVM's errors do not say where. A second run shows each function as it starts.
        let (_, trace, _) = attempt(&[more_flags, &[failure::TRACE]].concat())?;
        let message = failure::explain(&log, &trace, status);
        Err(self.job.failure()(message))
    }

    /// The command, and the name of the file that it will write.
    fn command(
        &self,
        module: &Module,
        objects: &Objects,
        output: Output,
        more_flags: &[&str],
    ) -> Result<(Command, &'static str), Error> {
        let save = |name: &str, bytes: &[u8]| {
            let path = self.dir.path().join(name);
            fs::write(&path, bytes).map_err(Error::io(&path))?;
            Ok::<_, Error>(path)
        };
        let llvm_flags = (self.llvm_flags.iter().map(String::as_str))
            .chain(self.job.flags.llvm.iter().map(String::as_str))
            .chain(more_flags.iter().copied());
        let result = self.dir.path().join("result");
        let mut lld = self.linker.command();
        if self.job.gpu.vendor() == Vendor::Nvidia {
            // The ELF driver refuses NVIDIA's bitcode. The one for Windows does not look.
            lld.args(settings::LLD_FOR_PTX)
                .args(llvm_flags.map(|flag| format!("/mllvm:{flag}")))
                .arg(format!("/out:{}", result.display()))
                .arg(save("module.bc", &module.bitcode())?);
            for symbol in module.symbols().filter(|each| each.is_exported()) {
                if !symbol.name().starts_with("llvm.") {
                    lld.arg(format!("/include:{}", symbol.name()));
                }
            }
            let (flag, file) = match output {
                Output::OptimisedBitcode => ("/lldemit:llvm", "result"),
                _ => ("/lldemit:asm", "result.lto.s"),
            };
            lld.arg(flag);
            return Ok((lld, file));
        }
        lld.args(settings::LLD_FOR_ELF)
            .args(llvm_flags.flat_map(|flag| ["-mllvm", flag]))
            .arg("-o")
            .arg(result)
            .arg(save("module.bc", &module.bitcode())?);
        if output == Output::OptimisedBitcode {
            lld.args([
                "--lto-newpm-passes=lto-pre-link<O3>,lto<O3>",
                "--lto-emit-llvm",
            ]);
            return Ok((lld, "result"));
        }
        lld.args(["--lto-newpm-passes=verify", "--no-undefined"]);
        for (index, object) in objects.inputs.iter().enumerate() {
            let name = Path::new(&object.name).file_name().unwrap_or_default();
            let path = save(&format!("{index}-{}", name.display()), &object.bytes)?;
            match object.optional {
                true => lld.arg("--start-lib").arg(path).arg("--end-lib"),
                false => lld.arg(path),
            };
        }
        lld.args(&self.job.flags.linker);
        let (start, stop) = match output {
            Output::Prepared => (None, Some(LAST_PREPARATION)),
            Output::Spills => (Some(LAST_PREPARATION), Some(spills::CHOICE)),
            _ => (Some(LAST_PREPARATION), None),
        };
        lld.args(start.map(|pass| format!("--mllvm=-start-after={pass}")));
        if let Some(pass) = stop {
            lld.arg("--lto-emit-asm")
                .arg(format!("--mllvm=-stop-after={pass}"));
            return Ok((lld, "result.lto.s"));
        }
        lld.args([
            "--opt-remarks-passes",
            remarks::PASSES,
            "--opt-remarks-filename",
        ])
        .arg(self.dir.path().join(REMARKS));
        Ok((lld, "result"))
    }
}

/// Drops each message that starts like this, with the lines that belong to it.
fn without_paragraphs(log: &str, start: &str) -> String {
    let mut dropping = false;
    let kept = log.split_inclusive('\n').filter(|line| {
        dropping = line.starts_with(start) || dropping && !line.starts_with("rust-lld:");
        !dropping
    });
    kept.collect()
}

fn find(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    bytes.windows(wanted.len()).position(|each| each == wanted)
}
