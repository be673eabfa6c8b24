//! A kernel, and the arguments of its launch.

use crate::source::{self, Value};

/// One kernel, as a module that compiles for the GPU and for the CPU.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    pub(crate) seed: u64,
    pub(crate) source: String,
    /// Those that follow the shared buffer.
    pub(crate) arguments: Vec<Value>,
}

impl Kernel {
    /// The kernel of this seed. Every eighth is a large one that spills scalar registers.
    pub fn generate(seed: u64) -> Kernel {
        source::generate(seed)
    }

    /// A kernel without arguments that has these statements, and is reported as `seed`.
    pub fn with_body(seed: u64, body: &str) -> Kernel {
        Kernel::new(seed, "", &[], body)
    }

    /// `items` are the functions and tables that `body` uses.
    pub(crate) fn new(
        seed: u64,
        items: &str,
        parameters: &[(String, Value)],
        body: &str,
    ) -> Kernel {
        let declared: String = parameters
            .iter()
            .map(|(name, value)| format!(", {name}: {}", value.ty))
            .collect();
        let head = format!("fn {}(shared: Shared{declared})", name(seed));
        let kernel = source::braces("kernel!", &source::braces(&head, body));
        Kernel {
            seed,
            source: format!("use crate::{{both::*, side::*}};\n\n{items}{kernel}"),
            arguments: parameters.iter().map(|&(_, value)| value).collect(),
        }
    }

    /// Names both the module and the function.
    pub(crate) fn name(&self) -> String {
        name(self.seed)
    }
}

fn name(seed: u64) -> String {
    format!("seed_{seed}")
}
