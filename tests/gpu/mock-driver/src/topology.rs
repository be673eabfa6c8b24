//! The files in which the driver describes the machine: one CPU node, then the GPUs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, io, process};

use crate::config::{CONFIG, FIRST_RENDER_MINOR, Gpu, gpu_id};
use crate::give_up;

pub const SYSFS_FOLDER: &[u8] = b"/sys/devices/virtual/kfd/kfd/topology";
pub const MEMORY_BYTES: u64 = 8 << 30;

/// The folder that stands in for [`SYSFS_FOLDER`].
pub static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    write(&files()).unwrap_or_else(|error| give_up(format!("cannot write the topology: {error}")))
});

/// Few, because the runtimes size the grids of their copy kernels by it.
const COMPUTE_UNITS: u64 = 4;

const CAPABILITY_DOORBELL_TYPE_2: u64 = 2 << 12;
const CAPABILITY_SRAMECC: u64 = 1 << 26;
const CAPABILITY_EXCEPTIONS: u64 = 1 << 29;

const HEAP_SYSTEM: u64 = 0;
const HEAP_HIDDEN_FROM_CPU: u64 = 2;

const CACHE_OF_DATA_ON_THE_GPU: u64 = 1 | 8;

const LINK_PCIE: u64 = 2;
const LINK_ENABLED: u64 = 1;
const LINK_NO_ATOMICS: u64 = 4 | 8;

type Files = Vec<(String, String)>;

fn files() -> Files {
    let platform = [("platform_oem", 0), ("platform_id", 0), ("platform_rev", 0)];
    let mut files = vec![
        ("generation_id".into(), "1\n".into()),
        ("system_properties".into(), properties(&platform)),
    ];
    let cpu = [("cpu_cores_count", 1), ("mem_banks_count", 1)];
    node(&mut files, 0, 0, properties(&cpu), HEAP_SYSTEM);
    for (index, gpu) in CONFIG.gpus.iter().enumerate() {
        let number = index as u64 + 1;
        node(
            &mut files,
            number,
            gpu_id(index),
            gpu_properties(index, gpu),
            HEAP_HIDDEN_FROM_CPU,
        );
        files.push(link_to_cpu(number));
        // ROCr asserts that there is a first-level data cache.
        let cache = [
            ("level", 1),
            ("size", 32),
            ("type", CACHE_OF_DATA_ON_THE_GPU),
        ];
        files.push((
            format!("nodes/{number}/caches/0/properties"),
            properties(&cache),
        ));
    }
    files
}

fn properties(values: &[(&str, u64)]) -> String {
    values
        .iter()
        .map(|(name, value)| format!("{name} {value}\n"))
        .collect()
}

fn node(files: &mut Files, number: u64, id: u32, description: String, heap: u64) {
    let bank = [
        ("heap_type", heap),
        ("size_in_bytes", MEMORY_BYTES),
        ("width", 64),
    ];
    files.push((format!("nodes/{number}/gpu_id"), format!("{id}\n")));
    files.push((format!("nodes/{number}/properties"), description));
    files.push((
        format!("nodes/{number}/mem_banks/0/properties"),
        properties(&bank),
    ));
}

/// There is none the other way: that would tell HIP that the CPU can reach device memory.
fn link_to_cpu(from: u64) -> (String, String) {
    let flags = LINK_ENABLED
        | if CONFIG.pcie_atomics {
            0
        } else {
            LINK_NO_ATOMICS
        };
    let values = [
        ("type", LINK_PCIE),
        ("node_from", from),
        ("node_to", 0),
        ("weight", 20),
        ("flags", flags),
    ];
    (
        format!("nodes/{from}/io_links/0/properties"),
        properties(&values),
    )
}

fn gpu_properties(index: usize, gpu: &Gpu) -> String {
    let (major, minor, stepping) = gpu.version;
    let (simds, wave_size) = if major == 9 { (4, 64) } else { (2, 32) };
    let sramecc = if gpu.sramecc { CAPABILITY_SRAMECC } else { 0 };
    properties(&[
        ("simd_count", COMPUTE_UNITS * simds),
        ("simd_per_cu", simds),
        ("max_waves_per_simd", 32 / simds),
        ("wave_front_size", wave_size),
        ("array_count", 1),
        ("simd_arrays_per_engine", 1),
        ("cu_per_simd_array", COMPUTE_UNITS),
        ("max_slots_scratch_cu", 32),
        ("lds_size_in_kb", 64),
        ("mem_banks_count", 1),
        ("caches_count", 1),
        ("io_links_count", 1),
        (
            "gfx_target_version",
            (major * 10_000 + minor * 100 + stepping).into(),
        ),
        (
            "capability",
            CAPABILITY_DOORBELL_TYPE_2 | CAPABILITY_EXCEPTIONS | sramecc,
        ),
        ("vendor_id", 0x1002),
        ("location_id", (index as u64 + 1) << 8),
        ("drm_render_minor", (FIRST_RENDER_MINOR + index) as u64),
        ("num_sdma_engines", 2),
        ("num_sdma_queues_per_engine", 6),
        ("num_cp_queues", 24),
        ("num_xcc", 1),
        ("max_engine_clk_fcompute", 1000),
    ])
}

/// Names the folder after its contents, so that processes share it and none has to remove it.
fn write(files: &Files) -> io::Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let folder = CONFIG.folder.join(format!("{:016x}", hasher.finish()));
    if !folder.exists() {
        let draft = folder.with_extension(process::id().to_string());
        for (name, text) in files {
            let path = draft.join(name);
            fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
            fs::write(path, text)?;
        }
        // Fails when another process wrote the same folder first.
        if fs::rename(&draft, &folder).is_err() {
            fs::remove_dir_all(draft)?;
        }
    }
    Ok(folder)
}
