//! What keeps LLVM from generating wrong code. `docs/faults.md` has the fault behind each cure.
//!
//! An optimisation of AMD's back end is off unless the benchmark needs it. What has no switch gets
//! plain operations from a rewrite, after the last of LLVM's own changes to the module.

use wavelibc_wire::target::Vendor;

use crate::Error;
use crate::llvm::Module;
use crate::rewrites::{
    absolute_differences, barriers, division, float_choices, frame_addresses, free_casts,
    fresh_loads, half_products, half_ranges, joined_loads, long_products, matrix_registers,
    padding, scaled_sums, traps, variable_locals, waits, wide_or, zero_sums,
};

enum Cure {
    /// Options for AMD's back end.
    Options(&'static [&'static str]),
    /// A rewrite of each input for AMD.
    Early(fn(&mut Module)),
    /// A rewrite of each input for any GPU, and one that undoes it after the optimiser.
    Around([fn(&mut Module); 2]),
    /// A rewrite just before AMD's instructions are selected.
    Late(fn(&mut Module)),
    /// The same, and for NVIDIA's too.
    LateForAll(fn(&mut Module)),
}

use Cure::{Around, Early, Late, LateForAll, Options};

/// The rewrites run in this order.
const ALL: &[(&str, Cure)] = &[
    ("padding", Early(padding::apply)),
    ("barriers", Early(barriers::apply)),
    (
        "half-ranges",
        Around([half_ranges::add_fences, half_ranges::remove_fences]),
    ),
    (
        "plain-preparation",
        Options(&[
            "-opt-disable=amdgpu-codegenprepare,amdgpu-late-codegenprepare",
            "-amdgpu-scalar-ir-passes=false",
            "-amdgpu-simplify-libcall=false",
            "-amdgpu-enable-uniform-intrinsic-combine=false",
        ]),
    ),
    (
        "plain-atomics",
        Options(&["-amdgpu-atomic-optimizer-strategy=None"]),
    ),
    (
        "plain-locals",
        Options(&[
            "-disable-promote-alloca-to-lds",
            "-disable-promote-alloca-to-vector",
        ]),
    ),
    ("variable-locals", Late(variable_locals::apply)),
    ("wide-or", Late(wide_or::apply)),
    ("absolute-differences", Late(absolute_differences::apply)),
    ("long-products", Late(long_products::apply)),
    ("division", Late(division::apply)),
    ("scaled-sums", Late(scaled_sums::apply)),
    ("zero-sums", Late(zero_sums::apply)),
    ("float-choices", LateForAll(float_choices::apply)),
    ("half-products", Late(half_products::apply)),
    ("frame-addresses", Late(frame_addresses::apply)),
    ("free-casts", Late(free_casts::apply)),
    ("waits", Late(waits::apply)),
    ("fresh-loads", Late(fresh_loads::apply)),
    ("joined-loads", Late(joined_loads::apply)),
    ("matrix-registers", Late(matrix_registers::apply)),
    ("traps", Late(traps::apply)),
    // This pass cannot be skipped, so it runs as for -O0: the back end then combines no operations.
    (
        "plain-selection",
        Options(&["-opt-disable=amdgpu-isel", "-fast-isel=false"]),
    ),
    (
        "plain-operands",
        // SDWA's own switch would also take away the clean-up after it.
        Options(&["-opt-disable=si-peephole-sdwa", "-amdgpu-dpp-combine=false"]),
    ),
    ("no-peephole", Options(&["-disable-peephole"])),
    ("no-sharing", Options(&["-disable-machine-cse"])),
    (
        "no-sinking",
        Options(&[
            "-disable-machine-sink",
            "-disable-postra-machine-sink",
            "-amdgpu-enable-merge-m0=false",
        ]),
    ),
    (
        "plain-registers",
        Options(&[
            "-amdgpu-opt-vgpr-liverange=false",
            "-amdgpu-opt-exec-mask-pre-ra=false",
            "-amdgpu-enable-pre-ra-optimizations=false",
            "-amdgpu-enable-rewrite-partial-reg-uses=false",
            "-amdgpu-spill-vgpr-to-agpr=false",
        ]),
    ),
    // The registers that hold spilled scalars are set aside, and never split or spilled themselves.
    (
        "spill-registers",
        Options(&["-amdgpu-prealloc-sgpr-spill-vgprs"]),
    ),
    ("single-issue", Options(&["-amdgpu-enable-vopd=false"])),
    ("far-jumps", Options(&["-amdgpu-long-branch-factor=0"])),
    // LLVM otherwise fears that a trap calls back, so that any kernel which can panic might
    // recurse and gets a dynamic stack.
    (
        "final-traps",
        Options(&["-force-attribute=llvm.trap:nocallback"]),
    ),
];

/// All cures, but for those that a test has taken out.
#[derive(Clone, Debug, Default, Hash)]
pub struct Cures {
    pub left_out: Vec<String>,
}

impl Cures {
    pub fn names() -> impl Iterator<Item = &'static str> {
        ALL.iter().map(|&(name, _)| name)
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

    /// For AMD's back end.
    pub fn options(&self) -> impl Iterator<Item = String> {
        let lists = self.chosen().filter_map(|cure| match cure {
            Options(list) => Some(*list),
            _ => None,
        });
        lists.flatten().map(|&option| option.to_owned())
    }

    pub fn rewrite_input(&self, module: &mut Module, vendor: Vendor) {
        for cure in self.chosen() {
            match cure {
                Early(rewrite) if vendor == Vendor::Amd => rewrite(module),
                Around([rewrite, _]) => rewrite(module),
                _ => {}
            }
        }
    }

    pub fn rewrite_last(&self, module: &mut Module, vendor: Vendor) {
        for cure in self.chosen() {
            match cure {
                Late(rewrite) if vendor == Vendor::Amd => rewrite(module),
                LateForAll(rewrite) | Around([_, rewrite]) => rewrite(module),
                _ => {}
            }
        }
    }

    fn chosen(&self) -> impl Iterator<Item = &'static Cure> {
        (ALL.iter())
            .filter(|(name, _)| !self.left_out.iter().any(|other| other == name))
            .map(|(_, cure)| cure)
    }
}
