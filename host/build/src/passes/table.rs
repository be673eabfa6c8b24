//! Every pass, in the order in which they run. `docs/internals/faults.md` has the fault behind each cure.
//!
//! An optimisation of AMD's back end is off unless the benchmark needs it. What has no switch gets
//! plain operations from a pass, after the last of LLVM's own changes to the module.

use wavelibc_wire::target::Vendor;

use self::Action::{Checked, Informed, Options, Plain};
use super::Stage::{self, *};
use super::*;
use crate::link::libc;
use crate::llvm::Module;
use crate::toolchain::settings;

pub struct Pass {
    /// The name by which a test can take it out.
    pub cure: Option<&'static str>,
    pub stage: Stage,
    /// `None` for a pass that both vendors need.
    pub only: Option<Vendor>,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub enum Action {
    Plain(fn(&mut Module)),
    /// One that needs to know about the build.
    Informed(fn(&mut Module, &mut Facts)),
    /// One that can refuse the program.
    Checked(fn(&mut Module, &Facts) -> Result<(), String>),
    /// Options for each run of LLVM.
    Options(&'static [&'static str]),
}

const AMD: Option<Vendor> = Some(Vendor::Amd);
const NVIDIA: Option<Vendor> = Some(Vendor::Nvidia);
const BOTH: Option<Vendor> = None;

const fn pass(stage: Stage, only: Option<Vendor>, action: Action) -> Pass {
    Pass {
        cure: None,
        stage,
        only,
        action,
    }
}

const fn cure(name: &'static str, stage: Stage, only: Option<Vendor>, action: Action) -> Pass {
    Pass {
        cure: Some(name),
        ..pass(stage, only, action)
    }
}

#[rustfmt::skip]
pub const PASSES: &[Pass] = &[
    pass(Read, AMD, Informed(|module, facts| processor::apply(module, facts.gpu))),
    pass(Read, AMD, Informed(|module, facts| version::apply(module, facts.version))),
    pass(Read, AMD, Informed(|module, facts| if facts.is_offload { offload::use_our_libc(module) })),
    pass(Read, AMD, Plain(generic_pointers::apply)),

    pass(Input, BOTH, Plain(computed_goto::apply)),
    pass(Input, BOTH, Plain(static_locals::apply)),
    pass(Input, AMD, Plain(struct_parameters::apply)),
    cure("padding", Input, AMD, Plain(padding::apply)),
    cure("barriers", Input, AMD, Plain(barriers::apply)),
    cure("pointer-masks", Input, BOTH, Plain(pointer_masks::apply)),
    cure("half-ranges", Input, BOTH, Plain(half_ranges::add_fences)),

    pass(Program, AMD, Plain(offload::call_earlier_runtime)),
    pass(Program, BOTH, Informed(|module, facts| if facts.wants_main { program::drop_kernels(module) })),
    pass(Program, BOTH, Checked(|module, facts| program::apply(module, facts.gpu.vendor()))),

    pass(Whole, BOTH, Plain(libc::settle)),
    pass(Whole, BOTH, Plain(panics::apply)),
    pass(Whole, BOTH, Informed(|module, facts| internal::but_for_passes(module, facts))),
    pass(Whole, BOTH, Informed(|module, facts| unanswered::apply(module, facts.gpu.vendor()))),
    pass(Whole, BOTH, Plain(kernel_ends::give_back_input)),
    pass(Whole, AMD, Checked(|module, _| kernel_ends::exit_handlers(module))),
    pass(Whole, BOTH, Plain(jumps::mark_sources)),
    pass(Whole, BOTH, Plain(parts::apply)),
    pass(Whole, BOTH, Plain(jumps::apply)),
    pass(Whole, BOTH, Informed(|module, facts| internal::but_for_stacks(module, facts))),
    pass(Whole, BOTH, Checked(|module, _| shared_memory::apply(module))),
    pass(Whole, AMD, Plain(never_inline::apply)),
    pass(Whole, AMD, Plain(library_fences::apply)),
    pass(Whole, AMD, Plain(global_pointers::apply)),
    pass(Whole, BOTH, Checked(|module, _| thread_locals::apply(module))),
    pass(Whole, AMD, Informed(|module, facts| large_locals::apply(module, facts.gpu))),
    pass(Whole, BOTH, Informed(|module, facts| internal::all(module, facts))),

    pass(Functions, BOTH, Plain(convergent::apply)),
    pass(Functions, BOTH, Plain(out_of_line::apply)),
    pass(Functions, BOTH, Plain(finite_values::apply)),
    pass(Functions, BOTH, Informed(|module, facts| {
        target_features::apply(module, &settings::target_features(facts.gpu), &facts.user_features)
    })),
    // It would rebuild the state machine of a runtime whose names it may not know.
    cure("plain-openmp", Functions, AMD, Options(&["-openmp-opt-disable"])),

    pass(Optimised, BOTH, Checked(|module, facts| math::apply(module, facts.gpu.vendor()))),

    pass(Again, AMD, Plain(flat_scratch::apply)),

    pass(Complete, AMD, Plain(prints_in_loops::apply)),
    cure("locks", Complete, AMD, Plain(locks::apply)),
    cure("blocks", Complete, AMD, Plain(blocks::apply)),
    pass(Complete, AMD, Plain(whole_rows::apply)),
    pass(Complete, BOTH, Plain(internal::unused_variables)),
    pass(Complete, AMD, Informed(|module, facts| if !facts.has_machine_code { hidden_arguments::apply(module) })),
    pass(Complete, NVIDIA, Plain(block_limit::apply)),
    cure("plain-preparation", Complete, AMD, Options(&[
        "-opt-disable=amdgpu-codegenprepare,amdgpu-late-codegenprepare",
        "-amdgpu-scalar-ir-passes=false",
        "-amdgpu-simplify-libcall=false",
        "-amdgpu-enable-uniform-intrinsic-combine=false",
    ])),
    cure("plain-atomics", Complete, AMD, Options(&["-amdgpu-atomic-optimizer-strategy=None"])),
    cure("plain-locals", Complete, AMD, Options(&["-disable-promote-alloca-to-lds", "-disable-promote-alloca-to-vector"])),

    pass(Last, AMD, Informed(|module, facts| facts.stack_checks = stack_checks::apply(module))),
    pass(Last, AMD, Informed(|module, facts| {
        if facts.stack_checks.is_some() && !facts.has_machine_code { hidden_arguments::drop_unread_inputs(module) }
    })),
    cure("half-ranges", Last, BOTH, Plain(half_ranges::remove_fences)),
    cure("variable-locals", Last, AMD, Plain(variable_locals::apply)),
    cure("wide-or", Last, AMD, Plain(wide_or::apply)),
    cure("absolute-differences", Last, AMD, Plain(absolute_differences::apply)),
    cure("long-products", Last, AMD, Plain(long_products::apply)),
    cure("division", Last, AMD, Plain(division::apply)),
    cure("scaled-sums", Last, AMD, Plain(scaled_sums::apply)),
    cure("zero-sums", Last, AMD, Plain(zero_sums::apply)),
    cure("float-choices", Last, BOTH, Plain(float_choices::apply)),
    cure("half-products", Last, AMD, Plain(half_products::apply)),
    cure("constant-tables", Last, AMD, Plain(constant_tables::apply)),
    cure("frame-addresses", Last, AMD, Plain(frame_addresses::apply)),
    cure("free-casts", Last, AMD, Plain(free_casts::apply)),
    cure("waits", Last, AMD, Plain(waits::apply)),
    cure("fresh-loads", Last, AMD, Plain(fresh_loads::apply)),
    cure("joined-loads", Last, AMD, Plain(joined_loads::apply)),
    cure("matrix-registers", Last, AMD, Plain(matrix_registers::apply)),
    cure("traps", Last, AMD, Plain(traps::apply)),
    // This pass cannot be skipped, so it runs as for -O0: the back end then combines no operations.
    cure("plain-selection", Last, AMD, Options(&["-opt-disable=amdgpu-isel", "-fast-isel=false"])),
    // SDWA's own switch would also take away the clean-up after it.
    cure("plain-operands", Last, AMD, Options(&["-opt-disable=si-peephole-sdwa", "-amdgpu-dpp-combine=false"])),
    cure("no-peephole", Last, AMD, Options(&["-disable-peephole"])),
    cure("no-sharing", Last, AMD, Options(&["-disable-machine-cse"])),
    cure("no-sinking", Last, AMD, Options(&[
        "-disable-machine-sink",
        "-disable-postra-machine-sink",
        "-amdgpu-enable-merge-m0=false",
    ])),
    cure("plain-registers", Last, AMD, Options(&[
        "-amdgpu-opt-vgpr-liverange=false",
        "-amdgpu-opt-exec-mask-pre-ra=false",
        "-amdgpu-enable-pre-ra-optimizations=false",
        "-amdgpu-enable-rewrite-partial-reg-uses=false",
        "-amdgpu-spill-vgpr-to-agpr=false",
    ])),
    // The registers that hold spilled scalars are set aside, and never split or spilled themselves.
    cure("spill-registers", Last, AMD, Options(&["-amdgpu-prealloc-sgpr-spill-vgprs"])),
    cure("single-issue", Last, AMD, Options(&["-amdgpu-enable-vopd=false"])),
    cure("far-jumps", Last, AMD, Options(&["-amdgpu-long-branch-factor=0"])),
    // LLVM otherwise fears that a trap calls back, so that any kernel which can panic might
    // recurse and gets a dynamic stack.
    cure("final-traps", Last, AMD, Options(&["-force-attribute=llvm.trap:nocallback"])),
];

#[test]
fn the_table_is_in_the_order_of_the_stages() {
    assert!(PASSES.is_sorted_by_key(|pass| pass.stage));
}
