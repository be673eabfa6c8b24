//! Checks that all inputs are for one target. LLVM would compile each function for whichever
//! processor it names, and say nothing.

use wavelibc_wire::target::TargetId;

use super::units::{Objects, Unit};
use crate::llvm::Module;
use crate::passes::target_features;
use crate::toolchain::settings::ANY_AMD_PROCESSOR;
use crate::{Error, artifact};

pub fn check(units: &[Unit], objects: &Objects, gpu: TargetId) -> Result<(), Error> {
    let refuse = |name: &str, found: &str| {
        Error::Unsupported(format!(
            "{name} is for {found}, which cannot be linked into code for {gpu}"
        ))
    };
    let mut found: Vec<(&str, String)> = Vec::new();
    for input in &objects.inputs {
        let target = artifact::elf_target(&input.bytes).and_then(Result::ok);
        let target = target.ok_or_else(|| refuse(&input.name, "an unknown processor"))?;
        found.push((&input.name, target.to_string()));
    }
    for Unit { name, module, .. } in units {
        let triple = module.triple();
        if !triple.starts_with(gpu.triple()) {
            return Err(refuse(name, &triple));
        }
        let own = gpu.processor().to_string();
        let mut named = module
            .functions()
            .filter_map(|each| each.setting("target-cpu"));
        let processor = named
            .find(|processor| *processor != own && processor != ANY_AMD_PROCESSOR)
            .unwrap_or(own);
        found.push((name, processor + &modes_of(module)));
    }

    let mut targets: Vec<(&str, TargetId)> = Vec::new();
    for (name, text) in found {
        let target = text.parse::<TargetId>().ok();
        let target = target.filter(|target| target.processor() == gpu.processor());
        let target = target.ok_or_else(|| refuse(name, &text))?;
        if let Some((other_name, other)) = targets.iter().find(|each| clash(each.1, target)) {
            return Err(Error::Unsupported(format!(
                "{other_name} is for {other} and {name} is for {target}, so they cannot be linked"
            )));
        }
        targets.push((name, target));
    }
    // The crate fixes no mode until the builder gives it those of `gpu`.
    let (Some((name, target)), Some(own)) =
        (targets.iter().find(|each| clash(each.1, gpu)), units.last())
    else {
        return Ok(());
    };
    Err(Error::Unsupported(format!(
        "{name} is for {target} and {} is for {gpu}, so they cannot be linked",
        own.name
    )))
}

fn clash(one: TargetId, other: TargetId) -> bool {
    let mut pairs = one.features().into_iter().zip(other.features());
    pairs.any(|((_, one), (_, other))| one.sign().zip(other.sign()).is_some_and(|(a, b)| a != b))
}

/// The modes that a compiler has fixed, as the end of a target ID: `:xnack-`.
fn modes_of(module: &Module) -> String {
    let features: Vec<String> = module.functions().flat_map(target_features::of).collect();
    let sign = |name| (features.iter()).find_map(|feature| feature.strip_suffix(name));
    (["sramecc", "xnack"].into_iter())
        .filter_map(|name| Some(format!(":{name}{}", sign(name)?)))
        .collect()
}
