//! Changes to the whole program's module, a file each. `docs/builder.md` lists them, and
//! [`crate::finish`] gives their order.

pub mod barrier_scope;
pub mod convergent;
pub mod finite_values;
pub mod flat_scratch;
pub mod generic_pointers;
pub mod global_pointers;
pub mod half_products;
pub mod hidden_arguments;
pub mod internal;
pub mod math;
pub mod modes;
pub mod out_of_line;
pub mod panics;
pub mod processor;
pub mod program;
pub mod shared_memory;
pub mod target_features;
pub mod thread_locals;
pub mod traps;
pub mod unanswered;
pub mod version;
