fn main() -> Result<(), wavelibc_build::Error> {
    wavelibc_build::Builder::new("kernels").embed("KERNELS")?;
    Ok(())
}
