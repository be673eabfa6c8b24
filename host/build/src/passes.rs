//! Changes to the program's module, a file each, and the one table that orders them.

mod absolute_differences;
mod barriers;
mod block_limit;
mod blocks;
mod callers;
mod computed_goto;
mod constant_tables;
mod convergent;
mod division;
mod finite_values;
mod flat_scratch;
mod float_choices;
mod frame_addresses;
mod free_casts;
mod fresh_loads;
mod generic_pointers;
mod global_pointers;
mod half_products;
mod half_ranges;
mod hidden_arguments;
pub mod internal;
mod joined_loads;
mod jumps;
mod kernel_ends;
mod large_locals;
mod library_fences;
mod locks;
mod long_products;
mod math;
mod matrix_registers;
mod never_inline;
mod offload;
mod out_of_line;
mod padding;
pub mod panics;
mod parts;
mod pointer_masks;
mod prints_in_loops;
mod processor;
pub mod program;
mod scaled_sums;
mod shared_memory;
pub mod stack_checks;
mod static_locals;
mod struct_parameters;
mod table;
pub mod target_features;
mod thread_locals;
mod traps;
mod unanswered;
mod variable_locals;
pub mod version;
mod waits;
mod whole_rows;
mod wide_or;
mod zero_sums;

use std::collections::BTreeSet;

use wavelibc_wire::target::{TargetId, Vendor};

use self::table::{Action, PASSES, Pass};
use crate::Error;
use crate::llvm::Module;

/// When a pass runs, and on what.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// On each module, as soon as it is read.
    Read,
    /// On each input, once its formats have been checked.
    Input,
    /// On the linked inputs, before the C names are connected.
    Program,
    /// On the whole program, before the optimiser.
    Whole,
    /// On all that is about to be optimised: the whole program, and intrinsics that join it.
    Functions,
    /// After each run of the optimiser.
    Optimised,
    /// Before each further run, when intrinsics have joined.
    Again,
    /// Once nothing is missing.
    Complete,
    /// Just before instructions are selected, so that LLVM cannot undo it.
    Last,
}

/// What the passes know of a build, and what one of them leaves for the code generator.
pub struct Facts {
    pub gpu: TargetId,
    /// AMD's code object version.
    pub version: Option<u32>,
    /// From LLVM's `-mattr`.
    pub user_features: Vec<String>,
    /// The symbols that objects of machine code define or use.
    pub of_machine_code: BTreeSet<String>,
    pub has_machine_code: bool,
    /// Whether this is the device's half of a HIP or OpenMP program.
    pub is_offload: bool,
    /// Whether `main` wins over kernels.
    pub wants_main: bool,
    pub stack_checks: Option<stack_checks::Checks>,
}

/// The passes, but for the cures that a test has taken out.
#[derive(Clone, Debug, Default, Hash)]
pub struct Cures {
    pub left_out: Vec<String>,
}

impl Cures {
    pub fn names() -> impl Iterator<Item = &'static str> {
        BTreeSet::from_iter(PASSES.iter().filter_map(|pass| pass.cure)).into_iter()
    }

    pub fn check(&self) -> Result<(), Error> {
        let names: Vec<&str> = Cures::names().collect();
        match (self.left_out.iter()).find(|name| !names.contains(&name.as_str())) {
            Some(name) => Err(Error::Unsupported(format!(
                "there is no cure named {name:?}: there are {}",
                names.join(", ")
            ))),
            None => Ok(()),
        }
    }

    /// LLVM's options.
    pub fn options(&self, vendor: Vendor) -> impl Iterator<Item = String> {
        let lists = self.chosen(vendor).filter_map(|pass| match pass.action {
            Action::Options(list) => Some(list),
            _ => None,
        });
        lists.flatten().map(|&option| option.to_owned())
    }

    pub fn run(&self, stage: Stage, module: &mut Module, facts: &mut Facts) -> Result<(), String> {
        for pass in self
            .chosen(facts.gpu.vendor())
            .filter(|pass| pass.stage == stage)
        {
            match pass.action {
                Action::Plain(apply) => apply(module),
                Action::Informed(apply) => apply(module, facts),
                Action::Checked(apply) => apply(module, facts)?,
                Action::Options(_) => {}
            }
        }
        Ok(())
    }

    fn chosen(&self, vendor: Vendor) -> impl Iterator<Item = &'static Pass> {
        let is_left_out = |name: &str| self.left_out.iter().any(|other| other == name);
        (PASSES.iter())
            .filter(move |pass| pass.only.is_none_or(|only| only == vendor))
            .filter(move |pass| !pass.cure.is_some_and(is_left_out))
    }
}
