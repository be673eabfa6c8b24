//! What `wavelibc exec` adds to the launches of a kernel that does not print.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};
use wavelibc_build::Builder;

use crate::{Table, output, peers, root};

const LAUNCHES: u32 = 10_000;
const ROUNDS: usize = 75;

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
    // The machine's speed drifts, so each run is compared with its neighbour. The second run alone shows the noise.
    let under_exec = [command.into(), "exec".into(), "--".into()];
    let kinds: [(_, &[OsString]); 3] = [
        ("alone", &[]),
        ("alone again", &[]),
        ("under `exec`", &under_exec),
    ];
    let mut rounds = [[0.0; 3]; ROUNDS];
    for (number, round) in rounds.iter_mut().enumerate() {
        for kind in (number..number + 3).map(|turn| turn % 3) {
            round[kind] = seconds(kinds[kind].1)?;
        }
    }
    let sorted = |mut values: [f64; ROUNDS]| {
        values.sort_by(f64::total_cmp);
        values
    };

    let table = Table::new(
        "exec",
        &[
            "Run",
            "Best, s",
            "Median, s",
            "Added within a round, median",
        ],
    )?;
    for (kind, (name, _)) in kinds.iter().enumerate() {
        let times = sorted(rounds.map(|round| round[kind]));
        let added = sorted(rounds.map(|round| 100.0 * (round[kind] / round[0] - 1.0)));
        table.row(format!(
            "{name}\t{:.3}\t{:.3}\t{:.1}%",
            times[0],
            times[ROUNDS / 2],
            added[ROUNDS / 2]
        ))?;
    }
    Ok(())
}
