//! A host program with its kernel built in. `cargo run` and `cargo test` need no GPU.

use wavelibc_host::output::Capture;
use wavelibc_host::{CodeObject, Error, Gpu, Launch, Options};

/// Returns the clamped values, and what the kernel printed.
fn clamp(values: &[f32]) -> Result<(Vec<f32>, String), Error> {
    let code = CodeObject::parse(include_bytes!(env!("KERNELS")))?;
    let gpu = Gpu::open_for(&code)?;
    let output = Capture::new();
    let mut module = gpu.load(&code, Options::default().sink(output.clone()))?;
    let buffer = gpu.buffer_from(values)?;
    module.launch(&Launch::new().block(values.len() as u32).arg(&buffer))?;
    Ok((buffer.to_vec()?, output.stdout()))
}

fn main() -> Result<(), Error> {
    let (values, printed) = clamp(&[3.0, -0.25, 8.0, -4.0])?;
    println!("{printed}{values:?}");
    Ok(())
}

#[test]
fn negative_values_are_reported() -> Result<(), Error> {
    let (values, printed) = clamp(&[1.0, -2.5, 3.0])?;
    assert_eq!(values, [1.0, 0.0, 3.0]);
    assert_eq!(printed, "values[1] = -2.5 is negative\n");
    Ok(())
}
