//! The code object reader, against LLVM's tools and against damage.

use std::process::Command;

use wavelibc_host::CodeObject;
use wavelibc_host::code_object::ParameterKind;

use crate::support::*;

const SOURCE: &str = "kernels/command/src/lib.rs";

const PTX: &str = r#"
// .entry commented(
.version 7.8
.target sm_80, debug
.file 1 "a { .entry quoted("
.extern .func (.param .b32 r) f(.param .b64 p);
.visible .global .align 4 .u32 __wavelibc_client[4] = {2, 0, 0};
.visible .entry declared(.param .u32 a);
/* .entry hidden( */
.visible .entry mixed(.param .u8 a, .param .u64 .ptr .global .align 1 b, .param .align 16 .b8 c[20], .param .f32 d)
.reqntid 8, 4
{ { ld.global.u32 %r1, [b]; } ret; }
"#;

#[test]
fn inspect_agrees_with_llvm_and_with_the_source() {
    let text = wavelibc("inspect").arg(KERNELS.path()).prints();
    let site = format!(
        "command/src/lib.rs:{}  \"%d %.1f %s\\n\"",
        line_of(SOURCE, "größe")
    );
    assert_holds(
        &text,
        &[
            "target: gfx1100\n",
            "wire version: 2\n",
            "flood(32-bit value, buffer)\n",
            &site,
        ],
    );
    assert!(!text.contains("dynamic stack"), "{text}");
    if !has_tools(
        "inspect_agrees_with_llvm_and_with_the_source",
        &["llvm-readelf-22"],
    ) {
        return;
    }
    let notes = Command::new("llvm-readelf-22")
        .arg("--notes")
        .arg(KERNELS.path())
        .prints();
    let values = |key: &'static str| {
        notes
            .lines()
            .filter_map(move |line| line.strip_prefix("    ")?.strip_prefix(key))
            .map(str::trim)
    };
    assert_holds(
        &text,
        &[&format!("kernels: {}\n", values(".name:").count())],
    );
    for (index, name) in values(".name:").enumerate() {
        let [vgprs, sgprs, scratch] = [
            ".vgpr_count:",
            ".sgpr_count:",
            ".private_segment_fixed_size:",
        ]
        .map(|key| values(key).nth(index).unwrap());
        let shown = text
            .split_once(&format!("  {name}("))
            .unwrap()
            .1
            .lines()
            .nth(1)
            .unwrap();
        assert_holds(
            shown,
            &[&format!(
                "VGPRs {vgprs}, SGPRs {sgprs}, scratch {scratch} B"
            )],
        );
    }
}

#[test]
fn ptx_shows_the_same_kernels_and_formats() {
    let built = kernels().gpu("sm_90").build().unwrap();
    assert_holds(
        &wavelibc("inspect").arg(built.path()).prints(),
        &["target: sm_90\n", "PTX", "wire version: 2\n"],
    );
    let [ptx, elf] =
        [built.bytes(), KERNELS.bytes()].map(|bytes| CodeObject::parse(bytes).unwrap());
    let formats = |code: &CodeObject| -> Vec<_> {
        code.sites()
            .iter()
            .map(|site| (site.id(), site.format().to_vec()))
            .collect()
    };
    assert_eq!(formats(&ptx), formats(&elf));
    let names = |code: &CodeObject| -> Vec<_> {
        code.kernels()
            .iter()
            .map(|kernel| (kernel.name.clone(), kernel.args.len()))
            .collect()
    };
    assert_eq!(names(&ptx), names(&elf));
    let scalars = &ptx.kernel(Some("scalars")).unwrap().args;
    let layout: Vec<_> = scalars.iter().map(|arg| (arg.offset, arg.size)).collect();
    assert_eq!(
        layout,
        [(0, 1), (2, 2), (4, 4), (8, 8), (16, 4), (24, 8), (32, 1)]
    );
}

#[test]
fn ptx_from_other_compilers() {
    let code = CodeObject::parse(PTX).unwrap();
    let kernel = code.kernel(None).unwrap();
    let layout: Vec<_> = kernel
        .args
        .iter()
        .map(|arg| (arg.offset, arg.size))
        .collect();
    assert_eq!(layout, [(0, 1), (8, 8), (16, 20), (36, 4)]);
    assert_eq!(kernel.args[1].kind, ParameterKind::Pointer);
    assert_eq!(
        (kernel.required_block, code.wire_version()),
        (Some([8, 4, 1]), Some(2))
    );
    assert_holds(
        &CodeObject::parse(&PTX[..PTX.len() - 4])
            .unwrap_err()
            .to_string(),
        &["truncated"],
    );
}

#[test]
fn a_bundle_runs_and_a_stripped_object_is_named() {
    if !has_tools(
        "a_bundle_runs_and_a_stripped_object_is_named",
        &["clang-offload-bundler-22", "llvm-strip-22"],
    ) {
        return;
    }
    let gfx942 = kernels().gpu("gfx942:xnack+").build().unwrap();
    let dir = folder(&[("a.elf", KERNELS.bytes()), ("b.elf", gfx942.bytes())]);
    let tool = |name: &str, flags: &str| {
        Command::new(name)
            .args(flags.split_whitespace())
            .current_dir(&dir)
            .prints()
    };
    tool(
        "clang-offload-bundler-22",
        "--type=o --input=/dev/null --input=a.elf --input=b.elf --output=k.co \
         --targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx1100,hipv4-amdgcn-amd-amdhsa--gfx942:xnack+",
    );
    let run = |flags: &str| {
        let mut command = wavelibc(&format!("run --backend emulator --kernel volume {flags}"));
        command.current_dir(&dir);
        command
    };
    assert_holds(
        &wavelibc("inspect k.co").current_dir(&dir).prints(),
        &["target: gfx1100\n", "target: gfx942:xnack+\n"],
    );
    assert_eq!(run("k.co").prints(), "quiet\n");
    assert_eq!(run("k.co --gpu gfx942:xnack+").prints(), "quiet\n");
    run("k.co --gpu gfx1201").is_refused(&["gfx1100, gfx942:xnack+", "--gpu gfx1201"]);
    for flag in ["--strip-all", "--strip-sections"] {
        tool("llvm-strip-22", &format!("{flag} a.elf -o stripped.elf"));
        run("stripped.elf").is_refused(&["stripped", "symbol table"]);
    }
}

fn bundle_of(code: &[u8]) -> Vec<u8> {
    let id = b"hipv4-amdgcn-amd-amdhsa--gfx1100";
    let numbers =
        [1, 56 + id.len(), code.len(), id.len()].map(|number| (number as u64).to_le_bytes());
    [
        b"__CLANG_OFFLOAD_BUNDLE__",
        numbers.as_flattened(),
        id,
        code,
    ]
    .concat()
}

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    // Tables lie at both ends of a file, and matter more than the code between them.
    let near = random.usize(..bytes.len().min(1500));
    let at = [near, bytes.len() - 1 - near, random.usize(..bytes.len())][random.usize(..3)];
    let replacement = match random.u8(..16) {
        0 => return bytes.truncate(at + 1),
        1..6 => vec![random.u8(..)],
        6..9 => [0, 1, 1 << 31, 1 << 63, u64::MAX][random.usize(..5)]
            .to_le_bytes()
            .to_vec(),
        9 => vec![[0x91, 0xdd, b'{', b'9'][random.usize(..4)]; 400],
        _ => bytes[random.usize(..bytes.len())..]
            .iter()
            .take(random.usize(1..40))
            .copied()
            .collect(),
    };
    bytes[at..]
        .iter_mut()
        .zip(replacement)
        .for_each(|(old, new)| *old = new);
}

/// `WAVELIBC_MUTATIONS` sets how many damaged copies of each file are tried.
#[test]
fn damage_gives_one_line_or_a_consistent_object() {
    let rounds = std::env::var("WAVELIBC_MUTATIONS").map_or(2000, |count| count.parse().unwrap());
    let hello = wavelibc_build::Builder::new(repository("examples/hello"))
        .build()
        .unwrap();
    for original in [hello.bytes(), &bundle_of(hello.bytes()), PTX.as_bytes()] {
        let mut refused = 0;
        for seed in 0..rounds {
            let (mut bytes, mut random) = (original.to_vec(), fastrand::Rng::with_seed(seed));
            (0..random.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
            match CodeObject::parse(&bytes).and_then(|code| code.for_device(&code.target())) {
                Ok(code) => {
                    for kernel in code.kernels() {
                        assert!(
                            kernel
                                .args
                                .iter()
                                .all(|arg| arg.offset + arg.size <= kernel.kernarg_size),
                            "seed {seed}"
                        );
                    }
                }
                Err(error) => {
                    refused += 1;
                    assert_eq!(error.to_string().lines().count(), 1, "seed {seed}: {error}");
                }
            }
        }
        assert!(
            (rounds / 20..rounds).contains(&refused),
            "{refused} of {rounds}"
        );
    }
}

/// `WAVELIBC_MUTATIONS` sets ten times the number of damaged copies that are run.
#[test]
fn damaged_line_tables_cost_a_fault_only_its_line() {
    use object::{Object, ObjectSection};
    use wavelibc_host::{Arg, BackendKind, Gpu, Launch};

    let rounds = std::env::var("WAVELIBC_MUTATIONS").map_or(2000, |count| count.parse().unwrap());
    let source = r#"#[unsafe(no_mangle)] pub unsafe extern "gpu-kernel" fn k(word: *const u32) {
        wavelibc::println!("{}", unsafe { word.read() }) }"#;
    let dir = outside_crate(source, "");
    let built = wavelibc_build::Builder::new(&dir).build().unwrap();
    let file = object::File::parse(built.bytes()).unwrap();
    let tables: Vec<(u64, u64)> = (file.sections())
        .filter(|section| section.name().unwrap().starts_with(".debug_"))
        .filter_map(|section| section.file_range())
        .collect();
    let gpu = Gpu::builder()
        .backend(BackendKind::Emulator)
        .open()
        .unwrap();
    let mut unreadable = 0;
    for seed in 0..rounds / 10 {
        let (mut bytes, mut random) = (built.bytes().to_vec(), fastrand::Rng::with_seed(seed));
        let (start, len) = tables[random.usize(..tables.len())];
        for _ in 0..random.u8(1..20) {
            let values = [0, b'\n', 0x80, 0xff, random.u8(..)];
            bytes[random.u64(start..start + len) as usize] = values[random.usize(..values.len())];
        }
        let code = CodeObject::parse(bytes).unwrap();
        let launch = Launch::new().arg(Arg::pointer(0));
        let error = gpu
            .load_detached(&code)
            .unwrap()
            .launch(&launch)
            .unwrap_err();
        let report = error.to_string();
        assert_holds(&report, &["thread 0,0,0", "null pointer", "k+0x"]);
        assert_eq!(report.lines().count(), 1, "seed {seed}: {report}");
        unreadable += u64::from(report.contains("line tables cannot be read"));
    }
    assert!((1..rounds / 10).contains(&unreadable), "{unreadable}");
}
