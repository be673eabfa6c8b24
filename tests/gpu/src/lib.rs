//! Kernels beside their expected output, run on every back end.
