//! AMD's MessagePack note, which describes each kernel.

use serde::Deserialize;

use super::{Kernel, Parameter, ParameterKind};

/// The note nests five deep; a limit keeps a damaged one from overflowing the stack.
const MAX_DEPTH: usize = 16;

#[derive(Deserialize)]
struct Note {
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<KernelEntry>,
}

#[derive(Deserialize)]
struct KernelEntry {
    #[serde(rename = ".symbol")]
    symbol: String,
    #[serde(rename = ".kernarg_segment_size")]
    kernarg_size: u32,
    #[serde(rename = ".vgpr_count")]
    vgprs: u32,
    #[serde(rename = ".sgpr_count")]
    sgprs: u32,
    #[serde(rename = ".private_segment_fixed_size")]
    scratch: u32,
    #[serde(rename = ".group_segment_fixed_size")]
    lds: u32,
    #[serde(rename = ".wavefront_size")]
    wave_size: u32,
    #[serde(rename = ".max_flat_workgroup_size")]
    max_block: u32,
    #[serde(rename = ".reqd_workgroup_size")]
    required_block: Option<[u32; 3]>,
    #[serde(rename = ".uses_dynamic_stack", default)]
    dynamic_stack: bool,
    #[serde(rename = ".args", default)]
    args: Vec<ArgumentEntry>,
}

#[derive(Deserialize)]
struct ArgumentEntry {
    #[serde(rename = ".offset")]
    offset: u32,
    #[serde(rename = ".size")]
    size: u32,
    #[serde(rename = ".value_kind")]
    kind: String,
    #[serde(rename = ".name")]
    name: Option<String>,
}

pub fn kernels(note: &[u8]) -> Result<Vec<Kernel>, String> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(note);
    reader.set_max_depth(MAX_DEPTH);
    let note =
        Note::deserialize(&mut reader).map_err(|why| format!("damaged kernel metadata: {why}"))?;
    note.kernels
        .into_iter()
        .map(|entry| Kernel::from(entry).checked())
        .collect()
}

impl From<KernelEntry> for Kernel {
    fn from(entry: KernelEntry) -> Kernel {
        let is_hidden = |arg: &Parameter| matches!(&arg.kind, ParameterKind::Other(kind) if kind.starts_with("hidden_"));
        let (hidden_args, args) = entry
            .args
            .into_iter()
            .map(Parameter::from)
            .partition(is_hidden);
        Kernel {
            name: entry
                .symbol
                .strip_suffix(".kd")
                .unwrap_or(&entry.symbol)
                .to_owned(),
            args,
            hidden_args,
            kernarg_size: entry.kernarg_size,
            vgprs: entry.vgprs,
            sgprs: entry.sgprs,
            scratch: entry.scratch,
            lds: entry.lds,
            dynamic_stack: entry.dynamic_stack,
            wave_size: entry.wave_size,
            max_block: entry.max_block,
            required_block: entry.required_block.filter(|size| !size.contains(&0)),
            code_size: 0,
        }
    }
}

impl From<ArgumentEntry> for Parameter {
    fn from(entry: ArgumentEntry) -> Parameter {
        let kind = match entry.kind.as_str() {
            "by_value" => ParameterKind::Value,
            "global_buffer" => ParameterKind::Pointer,
            _ => ParameterKind::Other(entry.kind),
        };
        Parameter {
            offset: entry.offset,
            size: entry.size,
            kind,
            name: entry.name,
        }
    }
}
