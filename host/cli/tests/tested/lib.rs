//! A library with tests. It has no kernel and no panic handler, and calls wavelibc `renamed`.

#![no_std]
#![cfg_attr(
    any(target_arch = "amdgpu", target_arch = "nvptx64"),
    feature(core_intrinsics),
    allow(internal_features)
)]
#![deny(warnings, unsafe_code)]

#[cfg(all(test, any(target_arch = "amdgpu", target_arch = "nvptx64")))]
#[allow(unsafe_code)]
mod ends;
#[cfg(test)]
mod launch;
#[cfg(test)]
mod portable;

#[renamed::test]
fn at_the_top() {
    assert!(cfg!(test));
}
