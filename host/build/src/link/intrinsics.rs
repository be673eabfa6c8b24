//! Links the intrinsics that the optimised program calls.

use std::collections::BTreeSet;

use super::units::Objects;
use crate::llvm::Module;
use crate::passes::internal;

/// Links what `library` has of `missing`, and says whether there was anything.
pub fn supply<'c>(
    module: &mut Module<'c>,
    mut library: Module<'c>,
    missing: &BTreeSet<String>,
    objects: &Objects,
) -> bool {
    let has = |name: &&String| {
        library
            .function(name)
            .is_some_and(|each| each.is_exported())
    };
    let supplied: BTreeSet<String> = missing.iter().filter(has).cloned().collect();
    internal::apply(&mut library, &supplied);
    module
        .link(library)
        .expect("it defines only what is missing");
    for name in supplied.iter().filter(|name| !objects.need(name)) {
        let function = module.function(name).expect("it has just been linked");
        function.make_internal();
        // The optimiser may change its parameters, so a later round must not find it.
        function.rename(&format!(
            "intrinsic_{}",
            name.trim_start_matches("__wavelibc_builtin_")
        ));
    }
    !supplied.is_empty()
}
