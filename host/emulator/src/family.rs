//! How the families of processors differ, apart from the instructions that each one has.
//!
//! The facts are from AMD's ISA manuals, and from "Initial Kernel Execution State" and "Memory
//! Model" in LLVM's AMDGPUUsage.

use crate::screen;
use crate::weak::Scope;

/// Modifiers that an instruction must all have, in LLVM's spelling.
pub(crate) type Modifiers = &'static [&'static str];

/// Who tells the memory unit where a wave's scratch is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScratchSetup {
    /// The hardware, before the wave starts. LLVM calls this architected flat scratch.
    Hardware,
    /// The kernel's first instructions, from addresses that they find in scalar registers.
    Kernel,
}

/// What the processors of one family have in common.
pub(crate) struct Family {
    pub name: &'static str,

    /// Whether a kernel may ask for waves of 32 lanes.
    pub has_wave32: bool,
    pub scratch_setup: ScratchSetup,
    /// Whether the three work-item ids share `v0`. Otherwise each has a register.
    pub packs_item_ids: bool,
    /// Whether the workgroup's id and the wave's number are in the trap handler's registers.
    pub group_id_in_trap_registers: bool,
    /// Whether a kernel may ask to find its first arguments in scalar registers.
    pub preloads_arguments: bool,

    /// Whether an operand can name half of a vector register.
    pub names_register_halves: bool,
    /// Whether the 16-bit operations that gfx8 already had clear the other half of their target.
    pub clears_other_half: bool,
    /// Whether `v_cmpx` writes a scalar register as well as EXEC.
    pub cmpx_has_target: bool,
    /// The most lanes that `ds_permute` and `ds_bpermute` move values among.
    pub permute_span: usize,
    /// How many hardware registers the cycle counter has.
    pub cycle_registers: u32,
    /// Whether LLVM can safely decode the instruction that starts with these two words.
    pub is_safe_to_decode: fn(u32, u32) -> bool,

    /// Whether `vmcnt` counts stores too. Otherwise they have a counter of their own.
    pub vmcnt_counts_stores: bool,
    /// Whether a kernel may have the waves of a workgroup on two compute units.
    pub has_unit_pairs: bool,
    /// Whether stores of less than the device's scope stay in an L2 that not all waves share.
    pub has_split_l2: bool,
    /// How a load, a store or a cache instruction asks for each scope, the widest first.
    pub scopes: &'static [(Scope, Modifiers)],
    /// A scalar load that misses every cache.
    pub fresh_scalar_load: Modifiers,
    /// The least scope of a store that goes through every cache to the host. `None` if the page
    /// table decides that instead.
    pub through_store: Option<Scope>,
}

impl Family {
    pub fn scope_of(&self, modifiers: &[&str]) -> Scope {
        let mut scopes = self.scopes.iter();
        let found = scopes.find(|(_, wanted)| wanted.iter().all(|each| modifiers.contains(each)));
        found.map_or(Scope::Wave, |&(scope, _)| scope)
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// gfx90a.
pub(crate) const CDNA2: Family = Family {
    name: "CDNA 2",

    has_wave32: false,
    scratch_setup: ScratchSetup::Kernel,
    packs_item_ids: true,
    group_id_in_trap_registers: false,
    preloads_arguments: true,

    names_register_halves: false,
    clears_other_half: true,
    cmpx_has_target: true,
    permute_span: 64,
    cycle_registers: 0,
    is_safe_to_decode: screen::is_safe_on_cdna2,

    vmcnt_counts_stores: true,
    has_unit_pairs: false,
    has_split_l2: false,
    scopes: &[(Scope::System, &["glc"])],
    fresh_scalar_load: &["glc"],
    through_store: None,
};

/// gfx942 and gfx950.
pub(crate) const CDNA3: Family = Family {
    name: "CDNA 3",
    scratch_setup: ScratchSetup::Hardware,
    is_safe_to_decode: screen::is_safe_on_cdna3,
    has_split_l2: true,
    scopes: &[
        (Scope::System, &["sc0", "sc1"]),
        (Scope::Device, &["sc1"]),
        (Scope::Group, &["sc0"]),
    ],
    through_store: Some(Scope::System),
    ..CDNA2
};

/// gfx1030 to gfx1036.
pub(crate) const RDNA2: Family = Family {
    name: "RDNA 2",

    has_wave32: true,
    scratch_setup: ScratchSetup::Kernel,
    packs_item_ids: false,
    group_id_in_trap_registers: false,
    preloads_arguments: false,

    names_register_halves: false,
    clears_other_half: false,
    cmpx_has_target: false,
    permute_span: 32,
    cycle_registers: 1,
    is_safe_to_decode: screen::is_safe_on_rdna2,

    vmcnt_counts_stores: false,
    has_unit_pairs: true,
    has_split_l2: false,
    // `glc` misses the compute unit's cache, and `dlc` the shader array's.
    scopes: &[(Scope::System, &["glc", "dlc"]), (Scope::Group, &["glc"])],
    fresh_scalar_load: &["glc", "dlc"],
    // No cache keeps dirty lines of host memory.
    through_store: Some(Scope::Wave),
};

/// gfx11.
pub(crate) const RDNA3: Family = Family {
    name: "RDNA 3",
    scratch_setup: ScratchSetup::Hardware,
    packs_item_ids: true,
    names_register_halves: true,
    is_safe_to_decode: |_, _| true,
    scopes: &[(Scope::System, &["glc"])],
    fresh_scalar_load: &["glc"],
    ..RDNA2
};

/// gfx12.
pub(crate) const RDNA4: Family = Family {
    name: "RDNA 4",
    group_id_in_trap_registers: true,
    permute_span: 64,
    cycle_registers: 2,
    is_safe_to_decode: screen::is_safe_on_rdna4,
    scopes: &[
        (Scope::System, &["scope:SCOPE_SYS"]),
        (Scope::Device, &["scope:SCOPE_DEV"]),
        (Scope::Group, &["scope:SCOPE_SE"]),
    ],
    fresh_scalar_load: &["scope:SCOPE_SYS"],
    through_store: Some(Scope::System),
    ..RDNA3
};
