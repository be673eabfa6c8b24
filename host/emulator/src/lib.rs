//! Executes amdgcn machine code on the CPU.
