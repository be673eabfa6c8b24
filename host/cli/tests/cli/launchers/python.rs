//! Python's packages for AMD's GPUs, under `exec`. They need ROCm 7.

use std::fs;

use super::*;

const PACKAGES: [&str; 3] = [
    "cupy-rocm-7-0==14.2.0",
    "hip-python==10.0.0.0.1.2",
    "pyopencl==2026.1.5",
];
/// CuPy links these, and loading and launching a module calls none of them.
const UNUSED_BY_CUPY: [&str; 9] = [
    "libhipblas.so.3",
    "libhipfft.so.0",
    "libhiprand.so.1",
    "libhipsparse.so.4",
    "librccl.so.1",
    "librocblas.so.5",
    "librocfft.so.0",
    "librocsolver.so.0",
    "libroctracer64.so.4",
];
const RELEASE: (&str, &str) = ("WAVELIBC_MOCK_ROCM", "7.2.4");

fn installed() -> PathBuf {
    let folder = repository("target/tools/python-launchers");
    if !folder.join("installed").exists() {
        let mut pip = Command::new("python3");
        pip.args("-m pip install --quiet --upgrade --target".split(' '));
        pip.arg(&folder).args(PACKAGES).prints();
        for name in UNUSED_BY_CUPY {
            Command::new("cc")
                .args(["-shared", "-xc", "/dev/null", "-o"])
                .arg(folder.join(name))
                .prints();
        }
        fs::write(folder.join("installed"), "").unwrap();
    }
    folder
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn hip_python_cupy_and_pyopencl_are_served() {
    if !is_ready() {
        return;
    }
    let (packages, mut with_rocm) = (installed(), Command::new(repository("tests/gpu/with-rocm")));
    let rocm = with_rocm.arg("--prefix").envs([RELEASE]).prints();
    for package in ["hip_python", "cupy", "pyopencl"] {
        let mut python = exec_on("gfx1100", "");
        python
            .arg("python3")
            .arg(source(&format!("with_{package}.py")))
            .arg(code_for("gfx1100"));
        python
            .envs([RELEASE])
            .envs([("PYTHONPATH", &packages), ("LD_LIBRARY_PATH", &packages)])
            .env(
                "OCL_ICD_VENDORS",
                format!("{}/etc/OpenCL/vendors", rocm.trim_end()),
            );
        assert_eq!(
            python.prints(),
            "first 7 0 0\nfirst 7 1 0\nafter\n",
            "{package}"
        );
    }
}
