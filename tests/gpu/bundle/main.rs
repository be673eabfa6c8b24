//! The part of the hardware run that is not the suite. `make` and `run` beside this file call it.

mod flood;
mod timing;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use wavelibc_build::Builder;
use wavelibc_host::{BackendKind, CodeObject, Gpu};
use wavelibc_wire::target::{TargetId, Vendor};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const OURS: &str = "bundle-kernels";
const CUDAS: &str = "bundle-kernels+cuda-vprintf";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let run = || match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["export", target, folder] => export(target.parse()?, folder.as_ref()),
        ["probe"] => probe(),
        ["load", file] => load(file).map(drop),
        ["flood", lines] => flood::run(lines.parse()?),
        ["compare", lines] => timing::compare(lines.parse()?),
        ["time", code, lines] => timing::time(code, lines.parse()?),
        _ => Err(
            "usage: hardware export TARGET DIR | probe | load FILE | flood LINES | compare LINES"
                .into(),
        ),
    };
    if let Err(error) = run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn export(target: TargetId, folder: &Path) -> Result<()> {
    wavelibc_gpu_tests::export(target, folder)?;
    let builder = || Builder::new(wavelibc_gpu_tests::kernel_crate("bundle")).gpu(target);
    fs::write(folder.join(OURS), builder().build()?.bytes())?;
    if target.vendor() == Vendor::Nvidia {
        fs::write(
            folder.join(CUDAS),
            builder()
                .features(["wavelibc/cuda-vprintf"])
                .build()?
                .bytes(),
        )?;
    }
    Ok(())
}

fn code(name: &str) -> Result<CodeObject> {
    let folder =
        env::var_os("WAVELIBC_TEST_PREBUILT").ok_or("WAVELIBC_TEST_PREBUILT is not set")?;
    Ok(CodeObject::read(Path::new(&folder).join(name))?)
}

fn gpu(code: &CodeObject) -> Result<Gpu> {
    Ok(Gpu::builder()
        .backend(wavelibc_gpu_tests::backend())
        .target(code.target())
        .open()?)
}

/// NVIDIA's driver compiles the code then, and keeps the result in its cache.
fn load(name: &str) -> Result<Gpu> {
    let code = code(name)?;
    let gpu = gpu(&code)?;
    gpu.load_detached(&code)?;
    Ok(gpu)
}

fn probe() -> Result<()> {
    let gpu = load(OURS)?;
    let info = gpu.info();
    println!(
        "{} ({}) through {}; PCIe atomics: {}",
        info.name, info.target, info.backend, info.pcie_atomics
    );
    Ok(())
}

fn on_cuda() -> bool {
    wavelibc_gpu_tests::backend() == BackendKind::Cuda
}
