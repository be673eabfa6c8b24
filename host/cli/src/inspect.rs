//! `wavelibc inspect`.

use std::path::PathBuf;

use clap::Args;
use wavelibc_host::code_object::{CodeObject, Kernel, Parameter, ParameterKind};

use crate::error::{Error, Result};

#[derive(Args)]
#[command(
    after_help = "Example:\n  wavelibc build kernels -o kernels.elf && wavelibc inspect kernels.elf"
)]
pub struct Inspect {
    /// An AMD code object, an offload bundle or PTX
    file: PathBuf,
}

impl Inspect {
    pub fn execute(self) -> Result {
        if self.file.is_dir() {
            let folder = self.file.display();
            return Err(Error::wrong(format!(
                "{folder} is a folder: inspect the file that `wavelibc build` makes of it"
            )));
        }
        let code = CodeObject::read(&self.file)?;
        for (index, target) in code.targets().iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n" };
            crate::print(format!("{gap}{}", describe(&code.for_device(target)?)))?;
        }
        Ok(())
    }
}

fn describe(code: &CodeObject) -> String {
    let mut text = format!("target: {}\n", code.target());
    text += &match code.version() {
        Some(version) => format!("format: AMD code object version {version}\n"),
        None => "format: PTX\n".to_owned(),
    };
    text += &match code.wire_version() {
        Some(version) => format!("transport: wavelibc's ring\nwire version: {version}\n"),
        None if code.uses_llvm_rpc() => {
            "transport: llvm-rpc, for LLVM's offload runtime\n".to_owned()
        }
        None => "wire version: none (wavelibc is not linked in)\n".to_owned(),
    };
    text += &format!("kernels: {}\n", code.kernels().len());
    for kernel in code.kernels() {
        let parameters: Vec<String> = kernel.args.iter().map(parameter).collect();
        text += &format!(
            "  {}({})\n",
            kernel.name.escape_debug(),
            parameters.join(", ")
        );
        // For PTX the driver's compiler decides all this.
        if code.version().is_some() {
            text += &resources(kernel);
        }
    }
    text += &format!("formats: {}\n", code.sites().iter().len());
    for site in code.sites().iter() {
        let cost = if site.formats_on_device() {
            "  (formats on the device)"
        } else {
            ""
        };
        text += &format!(
            "  {}:{}  {}{cost}\n",
            site.file().escape_debug(),
            site.line(),
            quote(site.format())
        );
    }
    text
}

fn parameter(parameter: &Parameter) -> String {
    match &parameter.kind {
        ParameterKind::Pointer => "buffer".to_owned(),
        ParameterKind::Other(kind) => kind.escape_debug().to_string(),
        _ => format!("{}-bit value", u64::from(parameter.size) * 8),
    }
}

fn resources(kernel: &Kernel) -> String {
    let Kernel {
        vgprs,
        sgprs,
        scratch,
        lds,
        code_size,
        wave_size,
        max_block,
        ..
    } = kernel;
    let dynamic = if kernel.dynamic_stack {
        " and a dynamic stack"
    } else {
        ""
    };
    format!(
        "    VGPRs {vgprs}, SGPRs {sgprs}, scratch {scratch} B{dynamic}, LDS {lds} B, code {code_size} B, wave{wave_size}, block up to {max_block}\n"
    )
}

/// As a string literal, with `\xNN` for what is not UTF-8.
fn quote(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks().map(|chunk| {
        let literal = format!("{:?}", chunk.valid());
        format!(
            "{}{}",
            &literal[1..literal.len() - 1],
            chunk.invalid().escape_ascii()
        )
    });
    format!("\"{}\"", chunks.collect::<String>())
}
