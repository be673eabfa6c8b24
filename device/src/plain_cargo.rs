//! Stops a build for a GPU that would not go through wavelibc's link step.
//!
//! The constant is evaluated only when code is generated, so `cargo check` and clippy still work.

#[allow(
    clippy::extra_unused_type_parameters,
    reason = "it puts off the evaluation"
)]
fn stop<Never>() {
    const {
        panic!(
            "cargo alone would give wrong GPU code: build this crate with `wavelibc build DIR -o FILE`, or with `wavelibc_build::Builder` in a build script"
        )
    }
}

#[unsafe(no_mangle)]
extern "C" fn __wavelibc_plain_cargo() {
    stop::<()>();
}
