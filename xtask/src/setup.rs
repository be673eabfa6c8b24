//! Installs what the builds and tests need.

use std::env;
use std::path::{Path, PathBuf};

use crate::steps::{Steps, in_ci, root};

const DEBIAN_PACKAGES: &str = "autoconf clang-22 clang-tools-22 cmake dpkg-dev g++ libc++-22-dev libglm-dev liboffload-22 liboffload-22-dev libomp-22-dev libstb-dev lld-22 llvm-22 make nlohmann-json3-dev python3 python3-mpmath";

/// A program that installs conda-forge's packages.
pub fn conda() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let find = |name| {
        env::split_paths(&path)
            .map(|folder| folder.join(name))
            .find(|file| file.is_file())
    };
    ["micromamba", "mamba", "conda"].into_iter().find_map(find)
}

fn rustc(steps: &Steps, arguments: &str) -> String {
    let output = steps
        .command("rustc", arguments)
        .output()
        .map(|output| output.stdout);
    String::from_utf8_lossy(&output.unwrap_or_default())
        .trim()
        .to_owned()
}

/// Gets `core`'s source from rustup, or else from conda-forge, and says whether that worked.
pub fn rust_src(steps: &mut Steps) -> bool {
    let library = |prefix: &Path| {
        Some(prefix.join("lib/rustlib/src/rust/library")).filter(|path| path.join("core").is_dir())
    };
    let sysroot = PathBuf::from(rustc(steps, "--print sysroot"));
    if library(&sysroot).is_some() {
        return true;
    }
    let version = rustc(steps, "--version");
    let version = version.split(' ').nth(1).unwrap_or_default();
    let tools = root().join("target/tools");
    let prefix = tools.join(format!("rust-src-{version}"));
    if library(&prefix).is_none() {
        // If this fails, conda-forge is next.
        let _ = steps.command("rustup", "component add rust-src").status();
        if library(&sysroot).is_some() {
            return true;
        }
        if let Some(conda) = conda() {
            let arguments = format!(
                "create --yes --quiet --no-deps --override-channels --channel conda-forge rust-src={version} --prefix"
            );
            let mut install = steps.command(conda, &arguments);
            install
                .arg(&prefix)
                .env("CONDA_PKGS_DIRS", tools.join("conda-packages"))
                .stdout(std::io::stderr());
            steps.run("install rust-src", &mut install);
        }
    }
    steps.rust_src = library(&prefix);
    if steps.rust_src.is_none() {
        steps.fail("rust-src is missing, and neither rustup nor micromamba, mamba or conda could install it".into());
    }
    steps.rust_src.is_some()
}

/// Only CI may change the system. Elsewhere the tests that need these say that they were skipped.
pub fn system_packages(steps: &mut Steps) {
    let installed = || {
        let query = steps
            .command(
                "dpkg-query",
                &format!("--show --showformat ${{db:Status-Status}}. {DEBIAN_PACKAGES}"),
            )
            .output();
        query.is_ok_and(|query| {
            query.stdout == b"installed.".repeat(DEBIAN_PACKAGES.split(' ').count())
        })
    };
    if in_ci() && !installed() {
        steps.run(
            "update the package lists",
            &mut steps.command("apt-get", "update -qq"),
        );
        let mut install = steps.command(
            "apt-get",
            &format!("install -qq --yes --no-install-recommends {DEBIAN_PACKAGES}"),
        );
        steps.run(
            "install LLVM 22 and the libraries that tests build",
            install.env("DEBIAN_FRONTEND", "noninteractive"),
        );
    }
}
