//! Crates that use the library as a real kernel does.

use std::fs;

use wavelibc_build::Builder;
use wavelibc_host::CodeObject;

use crate::support::*;

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn the_derive_works_when_the_library_is_renamed_and_inspect_marks_what_it_costs() {
    let source = r#"#[derive(gpu::Format)] struct Plain(u8);
        #[derive(gpu::Format)] struct Mixed(u8, core::net::Ipv4Addr);
        #[unsafe(no_mangle)] extern "gpu-kernel" fn k() {
            gpu::println!("plain {:?}", Plain(1));
            gpu::println!("mixed {:?}", Mixed(2, core::net::Ipv4Addr::LOCALHOST));
        }"#;
    let dir = outside_crate(source, "");
    let manifest = dir.path().join("Cargo.toml");
    let text = fs::read_to_string(&manifest).unwrap();
    fs::write(
        manifest,
        text.replace("wavelibc.path", "gpu.package = 'wavelibc'\ngpu.path"),
    )
    .unwrap();

    let in_dir = |arguments: &str| wavelibc(arguments).current_dir(&dir).prints();
    assert_eq!(
        in_dir("run . --backend emulator"),
        "plain Plain(1)\nmixed Mixed(2, 127.0.0.1)\n"
    );
    for gpu in ["gfx1100", "sm_90"] {
        in_dir(&format!("build . --gpu {gpu} -o built"));
        let formats =
            "\"plain {:?}\\n\"\n  src/lib.rs:7  \"mixed {:?}\\n\"  (formats on the device)\n";
        assert_holds(&in_dir("inspect built"), &[formats]);
    }
}

#[test]
#[ignore = "part of `cargo xtask test-all`"]
fn no_kind_of_panic_links_formatting_or_takes_more_than_36_registers() {
    let source = r#"macro_rules! kernels { ($($name:ident $body:expr;)*) => {$(
            #[unsafe(no_mangle)] extern "gpu-kernel" fn $name(words: &mut [u32]) {
                let body: fn(&mut [u32], usize) = $body;
                body(words, wavelibc::gpu::thread_id().x as usize)
            }
        )*} }
        kernels! {
            index |words, me| words[me] += 1;
            range |words, me| words[me..2 * me].reverse();
            unwrap |words, me| *words.get_mut(me).unwrap() += 1;
            expect |words, me| *words.get_mut(me).expect("a word") += 1;
            result |words, me| words[0] = u8::try_from(me).unwrap().into();
            literal |_, me| { assert!(me != 7); if me == 9 { panic!("nine") } };
            division |words, me| words[0] /= me as u32;
            values |words, me| { assert_eq!(words[0], 3); assert!(me < 5, "{:e}", me as f32) };
        }"#;
    let dir = outside_crate(source, "");
    for gpu in ["gfx1100", "gfx942"] {
        let built = Builder::new(dir.path())
            .gpu(gpu)
            .line_tables(false)
            .build()
            .unwrap();
        let code = CodeObject::parse(built.bytes()).unwrap();
        assert_eq!(code.kernels().len(), 8);
        for kernel in code.kernels() {
            let is_small = kernel.vgprs <= 36 && kernel.scratch == 0 && !kernel.dynamic_stack;
            assert!(is_small, "{gpu}: {kernel:?}");
        }
        // Its symbols would name `core::fmt` if any kernel had linked it.
        assert!(!built.bytes().windows(9).any(|name| name == b"4core3fmt"));
    }
}

/// From gfx10 on, the instruction for a shuffle stays within each half of such a wave.
#[test]
fn a_shuffle_crosses_the_halves_of_a_wave_of_64() {
    let source = r#"use wavelibc::gpu::*;
        #[unsafe(no_mangle)] extern "gpu-kernel" fn k() {
            wavelibc::println!("{}", shuffle(thread_id().x, wave_size() - 1 - lane_id()));
        }"#;
    let mut run = wavelibc(
        "run --backend emulator --block 64 --llvm-flag -mattr=-wavefrontsize32,+wavefrontsize64",
    );
    let expected: String = (0..64).rev().map(|lane| format!("{lane}\n")).collect();
    let dir = outside_crate(source, "");
    assert_eq!(run.arg(dir.path()).prints(), expected);
}
