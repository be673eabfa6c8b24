//! What the device and the tools both know about LLVM's RPC protocol.

/// The LLVM release whose server the `llvm-rpc` transport speaks to. LLVM calls the protocol unstable.
pub const RELEASE: u32 = 22;

/// The global that makes LLVM's offload runtime serve a code object.
pub const SYMBOL: &str = "__llvm_rpc_client";
