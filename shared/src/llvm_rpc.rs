//! What the device and the tools both know about LLVM's RPC protocol.

/// The global that makes LLVM's offload runtime serve a code object.
pub const SYMBOL: &str = "__llvm_rpc_client";
