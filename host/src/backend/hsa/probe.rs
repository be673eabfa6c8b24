//! Asks the kernel driver whether there is an AMD GPU. ROCr and HIP give one answer for "none" and
//! for "not for you".

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::backend::Unavailable;

const NODES: &str = "/sys/devices/virtual/kfd/kfd/topology/nodes";
const WSL_DEVICE: &str = "/dev/dxg";

/// Where ROCm's libraries are when the loader does not know.
pub(in crate::backend) fn rocm_folders() -> Vec<PathBuf> {
    let roots = env::var_os("ROCM_PATH")
        .into_iter()
        .chain(["/opt/rocm".into()]);
    roots.map(|root| Path::new(&root).join("lib")).collect()
}

enum Presence {
    Absent,
    /// Windows's subsystem for Linux, with a GPU of some vendor.
    Wsl,
    /// This device file cannot be opened.
    Forbidden(String),
    Present,
}

fn presence() -> Presence {
    let open = |path: &str| {
        fs::File::options()
            .read(true)
            .write(true)
            .open(path)
            .map_err(|error| error.kind())
    };
    let kfd = open("/dev/kfd");
    if let Err(ErrorKind::NotFound) = kfd {
        return match open(WSL_DEVICE) {
            Err(ErrorKind::NotFound) => Presence::Absent,
            _ => Presence::Wsl,
        };
    }
    let nodes =
        (0..).map_while(|node| fs::read_to_string(format!("{NODES}/{node}/properties")).ok());
    let render_minor = |properties: String| {
        let minor = properties
            .lines()
            .find_map(|line| line.strip_prefix("drm_render_minor "))?;
        minor.parse().ok().filter(|&minor: &u32| minor != 0)
    };
    let mut presence = Presence::Absent;
    for minor in nodes.filter_map(render_minor) {
        let render_node = format!("/dev/dri/renderD{minor}");
        presence = match (&kfd, open(&render_node)) {
            // Another container's GPU.
            (_, Err(ErrorKind::NotFound)) => continue,
            (Err(ErrorKind::PermissionDenied), _) => Presence::Forbidden("/dev/kfd".into()),
            (_, Err(ErrorKind::PermissionDenied)) => Presence::Forbidden(render_node),
            _ => return Presence::Present,
        };
    }
    presence
}

/// Why a runtime that loaded has no GPU, given its own `complaint`.
pub(in crate::backend) fn explain(runtime: &str, complaint: &str) -> Unavailable {
    const FILTERS: [&str; 3] = [
        "ROCR_VISIBLE_DEVICES",
        "HIP_VISIBLE_DEVICES",
        "CUDA_VISIBLE_DEVICES",
    ];
    let filters = if runtime == "HIP" {
        &FILTERS[..]
    } else {
        &FILTERS[..1]
    };
    match (
        presence(),
        filters.iter().find(|name| env::var_os(name).is_some()),
    ) {
        (Presence::Absent, _) => {
            Unavailable::NoGpu(format!("{runtime} is installed, but there is no AMD GPU"))
        }
        (Presence::Forbidden(file), _) => Unavailable::Unusable(format!(
            "an AMD GPU is present, but you have no permission to open {file}: join the group that owns it (render or video)"
        )),
        (Presence::Present | Presence::Wsl, Some(filter)) => Unavailable::NoGpu(format!(
            "{runtime} is installed, but {filter} leaves no AMD GPU visible"
        )),
        // Nobody installs ROCm without an AMD GPU.
        (Presence::Wsl, None) => Unavailable::Unusable(format!(
            "{runtime} is installed under WSL, but cannot use a GPU through {WSL_DEVICE} ({complaint}): install AMD's ROCm for WSL and its Windows driver, or choose the emulator"
        )),
        (Presence::Present, None) => Unavailable::Unusable(format!(
            "an AMD GPU is present, but {runtime} cannot use it ({complaint}): this ROCm release may not support it"
        )),
    }
}

/// A missing ROCr is a reason to fall back only on a machine without an AMD GPU.
pub(super) fn without_runtime(reason: Unavailable) -> Unavailable {
    match (reason, presence()) {
        (Unavailable::NoRuntime(why), Presence::Present | Presence::Forbidden(_)) => {
            Unavailable::Unusable(format!(
                "an AMD GPU is present, but {why}; install ROCm or choose the emulator"
            ))
        }
        (reason, _) => reason,
    }
}
