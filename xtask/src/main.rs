//! Sets up, checks and tests the project.

mod check;
mod setup;
mod steps;
mod test;

use std::env;
use std::process::ExitCode;

use steps::Steps;

const USAGE: &str = "\
usage: cargo xtask example NAME [ARG...]   build and run examples/NAME, with more flags of `wavelibc run`
       cargo xtask setup                   only install rust-src and, with CI=true, LLVM 22
       cargo xtask test                    run every kind of test, on gfx1100 and gfx942
       cargo xtask test-all                also the other processors, the installations and the long runs
       cargo xtask test-gpu [BACKEND]      run the suite on a real GPU (hsa, hip or cuda; default hsa)
       cargo xtask generate [FLAG...]      compare generated kernels with the CPU (--help lists the flags)
       cargo xtask bench [PART...]         measure wavelibc beside its peers (device, heap, math, strings, builder, host, service, exec)
       cargo xtask math [--part N] [NAME...]   check the bounds of the math functions on the CPU
       cargo xtask headers                 derive the C headers and C names from the libc's source
       cargo xtask check                   formatting, clippy, `cargo check` and docs, for host and GPU";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let task: &dyn Fn(&mut Steps) = match arguments[..] {
        ["example", name, ref flags @ ..] => &move |steps| example(steps, name, flags),
        ["setup"] => &setup::system_packages,
        ["test"] => &test::quick,
        ["test-all"] => &test::all,
        ["test-gpu"] => &|steps| test::on_hardware(steps, "hsa"),
        ["test-gpu", backend @ ("hsa" | "hip" | "cuda")] => {
            &move |steps| test::on_hardware(steps, backend)
        }
        ["generate", ref flags @ ..] => &move |steps| generate(steps, flags),
        ["bench", ref parts @ ..] => &move |steps| bench(steps, parts),
        ["math", ref arguments @ ..] => &move |steps| math(steps, arguments),
        ["headers"] => &|steps| {
            _ = steps.run(
                "headers",
                &mut steps.cargo("run --quiet --package wavelibc-headers"),
            )
        },
        ["check"] => &check::all,
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    let mut steps = Steps::new();
    if setup::rust_src(&mut steps) {
        task(&mut steps);
    }
    steps.finish()
}

fn generate(steps: &mut Steps, flags: &[&str]) {
    let mut command = steps.cargo("run --quiet --package wavelibc-generator --");
    steps.run("generated kernels", command.args(flags));
}

fn bench(steps: &mut Steps, parts: &[&str]) {
    setup::system_packages(steps);
    steps.run(
        "benchmark",
        steps
            .cargo("run --quiet --release --package wavelibc-bench --")
            .args(parts),
    );
}

fn math(steps: &mut Steps, arguments: &[&str]) {
    let mut command = steps
        .cargo("run --quiet --release --package wavelibc-math-tests --target-dir target/native --");
    // Otherwise each fused product is a call.
    command.env("RUSTFLAGS", "-Ctarget-cpu=native");
    steps.run("the bounds of math", command.args(arguments));
}

fn example(steps: &mut Steps, name: &str, flags: &[&str]) {
    let mut command = steps.cargo("run --quiet --package wavelibc-cli -- run");
    steps.run(
        &format!("example {name}"),
        command.arg(format!("examples/{name}")).args(flags),
    );
}
