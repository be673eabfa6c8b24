//! Launches GPU kernels and completes their wavelibc calls.
