//! half's floats, which print as the `f32` of the same value.

use half::{bf16, f16};

use crate::args::format::sent_as;
use crate::args::styles::displayed;

sent_as! {
    [] f16 => f32, |half| half.to_f32();
    [] bf16 => f32, |half| half.to_f32();
}

displayed! {
    [] f16, |half| half.to_f32();
    [] bf16, |half| half.to_f32();
}
