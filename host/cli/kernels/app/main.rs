//! The host program. With no GPU, its kernel runs on the emulator.

use kernels::Limits;
use wavelibc_host::{CodeObject, Error, Gpu, Launch, Options};

const BLOCK: u32 = 64;

fn clamp(values: &[f32], limits: Limits) -> Result<Vec<f32>, Error> {
    let code = CodeObject::parse(include_bytes!(env!("KERNELS")))?;
    let gpu = Gpu::open_for(&code)?;
    let mut module = gpu.load(&code, Options::default())?;
    let (given, clamped) = (gpu.buffer_from(values)?, gpu.buffer::<f32>(values.len())?);
    let launch = Launch::of(kernels::clamp, (&given, limits, &clamped));
    module.launch(
        &launch
            .grid((values.len() as u32).div_ceil(BLOCK))
            .block(BLOCK),
    )?;
    clamped.to_vec()
}

fn main() -> Result<(), Error> {
    let limits = Limits {
        low: 0.0,
        high: 5.0,
    };
    println!("{:?}", clamp(&[3.0, -0.25, 8.0], limits)?);
    Ok(())
}

#[test]
fn both_limits_hold() -> Result<(), Error> {
    let limits = Limits {
        low: 1.0,
        high: 2.0,
    };
    assert_eq!(clamp(&[0.5, 1.5, 2.5], limits)?, [1.0, 1.5, 2.0]);
    Ok(())
}
