//! What a code object says about one kernel.

/// A kernel's signature and the resources it needs.
///
/// PTX leaves registers, code size and a stack that is not dynamic to the driver's compiler: they
/// are 0 there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// The name, without `.kd`.
    pub name: String,
    /// The arguments that the caller passes, in order. Each lies within `kernarg_size`.
    pub args: Vec<Parameter>,
    /// The arguments that the runtime fills in. Each lies within `kernarg_size`.
    pub hidden_args: Vec<Parameter>,
    /// Bytes of arguments, hidden ones included.
    pub kernarg_size: u32,
    /// Vector registers per thread.
    pub vgprs: u32,
    /// Scalar registers per wave.
    pub sgprs: u32,
    /// Bytes of scratch per thread. A dynamic stack may need more.
    pub scratch: u32,
    /// Bytes of static LDS per workgroup.
    pub lds: u32,
    /// Whether recursion or indirect calls hide how much stack it needs.
    pub dynamic_stack: bool,
    /// Lanes per wave.
    pub wave_size: u32,
    /// The most threads that a workgroup may have.
    pub max_block: u32,
    /// The one workgroup size that it was compiled for, if it has one.
    pub required_block: Option<[u32; 3]>,
    /// Bytes of machine code, with every function that it calls or whose address it can reach
    /// through code and initial data.
    pub code_size: u64,
}

/// One argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Where it lies among the arguments, in bytes.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
    /// What it is.
    pub kind: ParameterKind,
    /// Its name, if the compiler kept it.
    pub name: Option<String>,
}

/// What an argument is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A scalar or a structure.
    Value,
    /// An address in global memory.
    Pointer,
    /// Anything else, by its name in AMD's metadata, such as `hidden_block_count_x`.
    Other(String),
}

impl Kernel {
    /// Refuses what would make a launch write out of bounds or allocate without limit.
    pub(super) fn checked(self) -> Result<Kernel, String> {
        const MAX_KERNARG_SIZE: u32 = 1 << 20;
        let outside = |arg: &Parameter| {
            u64::from(arg.offset) + u64::from(arg.size) > u64::from(self.kernarg_size)
        };
        let fault = if self.name.is_empty() || self.name.len() > 1 << 16 || self.name.contains('\0')
        {
            "an impossible name"
        } else if self.kernarg_size > MAX_KERNARG_SIZE {
            "more than 1 MiB of arguments"
        } else if self.args.iter().chain(&self.hidden_args).any(outside) {
            "an argument outside its argument block"
        } else if !matches!(self.wave_size, 32 | 64) {
            "a wave size other than 32 or 64"
        } else {
            return Ok(self);
        };
        Err(format!("kernel {:.100} has {fault}", self.name))
    }
}
