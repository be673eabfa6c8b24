//! What is found, and what is said when nothing is.

use wavelibc_host::{BackendKind, Error, Gpu, devices};

use crate::machine::{Machine, ROCM};

const AUTO: &[BackendKind] = &[BackendKind::Auto];

fn open(backend: BackendKind) -> Result<Gpu, Error> {
    Gpu::builder()
        .backend(backend)
        .target("gfx1100".parse().unwrap())
        .open()
}

#[test]
fn every_gpu_is_listed_with_its_target_id() {
    Machine::bare("gfx1100,gfx942:sramecc+:xnack-").check(AUTO, |_| {
        for backend in ROCM {
            let found = devices()
                .into_iter()
                .find(|entry| entry.0 == backend)
                .unwrap()
                .1
                .unwrap();
            let listed: Vec<_> = found
                .iter()
                .map(|gpu| (gpu.index, gpu.target.to_string(), gpu.pcie_atomics))
                .collect();
            assert_eq!(
                listed,
                [
                    (0, "gfx1100".into(), true),
                    (1, "gfx942:sramecc+:xnack-".into(), true)
                ]
            );
            assert_eq!(found[0].name, "Emulated GPU behind the mock driver");
            assert_eq!(
                Gpu::builder()
                    .backend(backend)
                    .device(1)
                    .open()
                    .unwrap()
                    .info(),
                &found[1]
            );
            let error = Gpu::builder()
                .backend(backend)
                .device(2)
                .open()
                .unwrap_err();
            assert_eq!(
                error.to_string(),
                format!("there is no device 2: the {backend} back end has 2, counted from 0")
            );
        }
        let gpu = Gpu::open().unwrap();
        assert_eq!(
            (gpu.info().backend, gpu.fallback_reason()),
            (BackendKind::Hsa, None)
        );
    });
}

#[test]
fn the_first_gpu_that_runs_the_code_is_taken() {
    let machine = Machine::bare("gfx942,gfx1100,gfx1100").and_object("gfx1100", None);
    machine.check(AUTO, |child| {
        assert_eq!(Gpu::open_for(child.code()).unwrap().info().index, 1);
        for backend in ROCM {
            assert_eq!(open(backend).unwrap().info().index, 1);
            let builder = Gpu::builder().backend(backend).code(child.code());
            assert_eq!(builder.device(0).open().unwrap().info().index, 0);
        }
    });
}

#[test]
fn rocm_that_finds_no_gpu_under_wsl_is_no_reason_to_emulate() {
    Machine::bare("none")
        .variable("WAVELIBC_MOCK_WSL", 1)
        .check(AUTO, |_| {
            for backend in [BackendKind::Auto, BackendKind::Hsa, BackendKind::Hip] {
                let error = open(backend).unwrap_err();
                assert!(
                    matches!(&error, Error::UnusableGpu(text) if text.contains("ROCm for WSL")),
                    "{error:?}"
                );
            }
        });
}

/// The device is there for any vendor's GPU.
#[test]
fn wsl_without_rocm_emulates() {
    without_libraries(Machine::bare("none").variable("WAVELIBC_MOCK_WSL", 1)).check(AUTO, |_| {
        let gpu = open(BackendKind::Auto).unwrap();
        assert_eq!(gpu.info().backend, BackendKind::Emulator);
    });
}

#[test]
fn real_libraries_without_a_gpu_say_so() {
    Machine::bare("none").check(AUTO, |_| {
        for (backend, name) in ROCM.into_iter().zip(["ROCr", "HIP"]) {
            let error = open(backend).unwrap_err();
            assert!(matches!(error, Error::NoGpu(_)), "{error:?}");
            assert_eq!(
                error.to_string(),
                format!("{name} is installed, but there is no AMD GPU")
            );
        }
        let gpu = open(BackendKind::Auto).unwrap();
        assert_eq!(gpu.info().backend, BackendKind::Emulator);
        assert!(gpu.fallback_reason().unwrap().contains("emulated gfx1100"));
    });
}

fn without_libraries(machine: Machine) -> Machine {
    let variables = [
        "WAVELIBC_HSA_LIBRARY",
        "WAVELIBC_HIP_LIBRARY",
        "WAVELIBC_CUDA_LIBRARY",
    ];
    variables.into_iter().fold(machine, |machine, name| {
        machine.variable(name, "libnot-installed.so")
    })
}

#[test]
fn missing_libraries_say_so() {
    without_libraries(Machine::bare("none")).check(AUTO, |_| {
        for backend in [BackendKind::Hsa, BackendKind::Hip, BackendKind::Cuda] {
            let error = open(backend).unwrap_err();
            assert!(
                matches!(&error, Error::NoRuntime(text) if text.contains("is not installed")),
                "{error:?}"
            );
        }
        assert_eq!(
            open(BackendKind::Auto).unwrap().info().backend,
            BackendKind::Emulator
        );
    });
}

#[test]
fn a_gpu_without_rocm_is_no_reason_to_emulate() {
    without_libraries(Machine::bare("gfx1100")).check(AUTO, |_| {
        let error = open(BackendKind::Auto).unwrap_err();
        assert!(
            matches!(&error, Error::UnusableGpu(text) if text.contains("ROCr is not installed")),
            "{error:?}"
        );
    });
}

#[test]
fn a_gpu_without_permission_is_no_reason_to_emulate() {
    Machine::bare("gfx1100").variable("WAVELIBC_MOCK_PERMISSION", 0).check(AUTO, |_| {
        for backend in [BackendKind::Auto, BackendKind::Hsa, BackendKind::Hip] {
            let error = open(backend).unwrap_err();
            assert!(matches!(&error, Error::UnusableGpu(text) if text.contains("permission to open /dev/kfd")), "{error:?}");
        }
    });
}

#[test]
fn a_gpu_too_new_for_rocm_is_no_reason_to_emulate() {
    Machine::bare("gfx1290").check(AUTO, |_| {
        let error = open(BackendKind::Auto).unwrap_err();
        assert!(
            matches!(&error, Error::UnusableGpu(text) if text.contains("may not support it")),
            "{error:?}"
        );
    });
}

#[test]
fn a_gpu_hidden_on_purpose_is_named_as_such() {
    Machine::bare("gfx1100")
        .variable("ROCR_VISIBLE_DEVICES", "")
        .check(AUTO, |_| {
            let error = open(BackendKind::Hsa).unwrap_err();
            assert!(
                matches!(&error, Error::NoGpu(text) if text.contains("ROCR_VISIBLE_DEVICES")),
                "{error:?}"
            );
        });
}

#[test]
fn a_gpu_that_only_rocm_knows_does_not_hide_the_others() {
    Machine::bare("gfx940,gfx1100").check(AUTO, |_| {
        for backend in ROCM {
            assert_eq!(open(backend).unwrap().info().target.to_string(), "gfx1100");
        }
    });
}
