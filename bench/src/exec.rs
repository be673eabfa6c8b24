//! What `wavelibc exec` adds to the launches of a kernel that does not print.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};
use wavelibc_build::Builder;

use crate::{output, peers, print_table_head, root};

const LAUNCHES: u32 = 10_000;
const RUNS: usize = 31;

pub fn report() -> Result<()> {
    let with_rocm = || Command::new(root().join("tests/gpu/with-rocm"));
    let rocm = output(with_rocm().arg("--prefix"))?;
    let driver = output(with_rocm().args(["none", "printenv", "WAVELIBC_MOCK_DRIVER"]))?;
    let launcher = peers::work_folder()?.join("module_api");
    output(
        Command::new("cc")
            .arg(root().join("host/cli/tests/launchers/module_api.c"))
            .arg(format!("-L{}/only-rocm", rocm.trim_end()))
            .args(["-O2", "-lamdhip64", "-Wl,--allow-shlib-undefined", "-o"])
            .arg(&launcher),
    )?;
    let code = Builder::new(root().join("kernels/rocm"))
        .gpu("gfx1100")
        .build()?;
    // The command only waits, so its own profile does not matter.
    let mut cargo = Command::new("cargo");
    output(
        cargo
            .args(["build", "--workspace", "--bin", "wavelibc"])
            .current_dir(root()),
    )?;
    let command = root().join("target/debug/wavelibc");
    output(Command::new(&command).args(["flags", "--library"]))?;

    let seconds = |before: &[OsString]| -> Result<f64> {
        let script = format!(
            "launch lines 1 1 0 0 sync clock repeat {LAUNCHES} launch lines 1 1 0 0 sync end clock"
        );
        let mut run = with_rocm();
        run.env("WAVELIBC_MOCK_DRIVER", driver.trim_end())
            .arg("gfx1100")
            .args(before);
        let clocks = output(
            run.arg(&launcher)
                .arg("load")
                .arg(code.path())
                .args(script.split(' ')),
        )?;
        let (start, end) = clocks
            .trim_end()
            .split_once('\n')
            .context("the launcher gave no times")?;
        Ok(end.parse::<f64>()? - start.parse::<f64>()?)
    };
    let (mut plain, mut served) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        plain.push(seconds(&[])?);
        served.push(seconds(&[
            command.clone().into(),
            "exec".into(),
            "--".into(),
        ])?);
    }
    [&mut plain, &mut served]
        .into_iter()
        .for_each(|times| times.sort_by(f64::total_cmp));

    print_table_head(
        "Under `exec`",
        &["Run", "Alone, s", "Under `exec`, s", "Added"],
    );
    for (name, at) in [("best", 0), ("median", RUNS / 2)] {
        let (plain, served) = (plain[at], served[at]);
        println!(
            "| {name} | {plain:.3} | {served:.3} | {:.1}% |",
            100.0 * (served / plain - 1.0)
        );
    }
    Ok(())
}
