//! Target IDs, against clang and against real builds.

use std::process::Command;

use wavelibc_build::TargetId;
use wavelibc_wire::target::Mode;

use crate::support::*;

fn id(text: &str) -> TargetId {
    text.parse().unwrap()
}

fn elf_flags(elf: &[u8]) -> u32 {
    u32::from_le_bytes(elf[48..52].try_into().unwrap())
}

#[test]
fn every_spelling_gives_the_same_id() {
    for text in [
        "gfx942:sramecc+:xnack-",
        "gfx942:xnack-:sramecc+",
        " GFX942:XNACK-:SramEcc+ ",
        "amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-",
        "AMDGCN-AMD-AMDHSA-gfx942:xnack-:sramecc+",
        "amdgpu-amd-amdhsa--gfx942:sramecc+:xnack-",
        "amdgcn-amd-amdhsa-unknown-gfx942:sramecc+:xnack-",
    ] {
        assert_eq!(id(text).to_string(), "gfx942:sramecc+:xnack-");
    }
    assert_eq!(id("nvptx64-nvidia-cuda--SM_90A").to_string(), "sm_90a");
    for text in [
        "",
        "gfx",
        "gfx942:",
        "gfx942:xnack+:xnack+",
        "gfx942:wave64+",
        "sm_",
        "sm_+90",
        "sm_90x",
        "sm_90:xnack-",
        "amdgcn-amd-amdhsa--sm_90",
        "gfx94é",
    ] {
        assert!(text.parse::<TargetId>().is_err(), "{text}");
    }
}

#[test]
fn what_runs_where() {
    for (code, device, runs) in [
        ("gfx942", "gfx942:sramecc+:xnack-", true),
        ("gfx942:xnack-", "gfx942:sramecc+:xnack-", true),
        ("gfx942:xnack+", "gfx942:sramecc+:xnack-", false),
        ("gfx942:sramecc-", "gfx942:sramecc+:xnack-", false),
        ("gfx942", "gfx950:sramecc+:xnack-", false),
        ("gfx9-4-generic:xnack-", "gfx950:sramecc+:xnack-", true),
        ("gfx9-generic", "gfx906:sramecc+:xnack-", true),
        ("gfx9-generic", "gfx90a:sramecc+:xnack-", false),
        ("gfx11-generic", "gfx1151", true),
        ("gfx1100", "gfx11-generic", false),
        ("sm_80", "sm_90", true),
        ("sm_90", "sm_80", false),
        ("sm_90a", "sm_100", false),
        ("sm_90", "gfx1100", false),
    ] {
        assert_eq!(id(code).runs_on(&id(device)), runs, "{code} on {device}");
    }
}

#[test]
fn the_processor_table_agrees_with_clang() {
    if !has_tools("the_processor_table_agrees_with_clang", &["clang-22"]) {
        return;
    }
    let clang = |target: &str| {
        let flags =
            format!("--target=amdgcn-amd-amdhsa -mcpu={target} -nogpulib -c -x c /dev/null -o -");
        let output = Command::new("clang-22")
            .args(flags.split(' '))
            .output()
            .unwrap();
        elf_flags(&output.stdout)
    };
    let mut targets: Vec<TargetId> = TargetId::amd_processors().collect();
    assert_eq!(
        targets
            .iter()
            .filter(|target| target.sramecc() == Mode::Any)
            .count(),
        8
    );
    targets.extend(
        [
            "gfx90a:xnack+",
            "gfx906:sramecc-",
            "gfx9-4-generic:sramecc+:xnack-",
        ]
        .map(id),
    );
    for target in targets {
        let flags = clang(&target.to_string());
        assert_eq!(target.elf_flags(), Some(flags), "{target}");
        assert_eq!(TargetId::from_elf_flags(flags), Ok(target));
    }
}

#[test]
fn modes_reach_the_elf_flags() {
    // The values are those of LLVM's AMDGPUUsage. Other processors cost a build of `core` each.
    let mut cases = vec![
        ("gfx942", 0x54c),
        ("gfx942:xnack+:sramecc-", 0xb4c),
        ("gfx942:xnack-:sramecc+", 0xe4c),
    ];
    if std::env::var_os("WAVELIBC_ALL_PROCESSORS").is_some_and(|value| value == "1") {
        cases.extend([
            ("gfx1010", 0x133),
            ("gfx1010:xnack-", 0x233),
            ("gfx90a", 0x53f),
            ("gfx90a:xnack-", 0x63f),
        ]);
    }
    for (gpu, flags) in cases {
        let built = wavelibc_build::Builder::new(repository("examples/reduction"))
            .gpu(gpu)
            .build()
            .unwrap();
        assert_eq!(
            (elf_flags(built.bytes()), built.warnings()),
            (flags, ""),
            "{gpu}"
        );
        let code = wavelibc_host::CodeObject::parse(built.bytes()).unwrap();
        let xnack_on = id(&format!("{}:xnack+", id(gpu).processor()));
        match code.for_device(&xnack_on) {
            Ok(_) => assert!(!gpu.contains('-'), "{gpu}"),
            Err(error) => assert_holds(
                &error.to_string(),
                &[&id(gpu).to_string(), &xnack_on.to_string()],
            ),
        }
    }
}
