//! How the host tells a kernel which messages of the `log` crate it wants.

/// A `u32` in a code object that has the `log` feature: from 0 for none to 5 for `trace`. The host
/// writes it when it attaches.
pub const LEVEL_SYMBOL: &str = "__wavelibc_log_level";
