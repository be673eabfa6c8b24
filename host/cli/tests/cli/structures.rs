//! Structures and arrays as a kernel's parameters.

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;
use wavelibc_host::bytemuck::{Pod, Zeroable};
use wavelibc_host::output::Capture;
use wavelibc_host::{Arg, BackendKind, CodeObject, Gpu, Launch, Options};

use crate::support::*;

/// A folder with `k.elf`, built from `structures.c`.
fn built() -> TempDir {
    static CODE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let dir = folder(&[]);
        let mut build = wavelibc("build --gpu gfx1100 -o k.elf");
        build
            .arg(repository("host/cli/tests/c/structures.c"))
            .current_dir(&dir)
            .prints();
        fs::read(dir.path().join("k.elf")).unwrap()
    });
    folder(&[("k.elf", &CODE)])
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "wavelibc_host::bytemuck")]
#[repr(C)]
struct Particle {
    position: [f32; 3],
    id: i32,
}

#[test]
fn a_launch_takes_plain_data() {
    if !has_tools("a_launch_takes_plain_data", &["clang-22"]) {
        return;
    }
    let code = CodeObject::read(built().path().join("k.elf")).unwrap();
    let gpu = Gpu::builder()
        .backend(BackendKind::Emulator)
        .code(&code)
        .open()
        .unwrap();
    let (output, out) = (Capture::new(), gpu.buffer::<i32>(1).unwrap());
    let mut module = gpu
        .load(&code, Options::new().sink(output.clone()))
        .unwrap();
    let weights: [i16; 37] = std::array::from_fn(|at| at as i16 - 5);
    let with = |second: Arg<'static>| {
        Launch::kernel("plain")
            .arg(true)
            .arg(second)
            .arg(weights)
            .arg(&out)
    };

    let particle = Particle {
        position: [1.5, -2.0, 4.0],
        id: 7,
    };
    module.launch(&with(particle.into())).unwrap();
    assert_eq!(output.stdout(), "1 1.5 -2 4 7 -5 31\n");
    assert_eq!(out.to_vec().unwrap(), [7]);

    let error = module.launch(&with(particle.position.into())).unwrap_err();
    assert_holds(
        &error.to_string(),
        &["argument 2", "128 bits", "[f32; 3]", "96 bits"],
    );
}

#[test]
fn the_command_lays_fields_out_as_c_does() {
    if !has_tools("the_command_lays_fields_out_as_c_does", &["clang-22"]) {
        return;
    }
    let dir = built();
    let run = |fields: &str| {
        let mut command = wavelibc(&format!(
            "run k.elf --backend emulator --kernel padded --arg struct:{fields} --arg i32:9"
        ));
        command.current_dir(&dir);
        command
    };
    assert_eq!(
        run("i8:-3,[i16:500,f64:0.25],out:4:saved,bool:true").prints(),
        "-3 500 0.25 1 9\n"
    );
    assert_eq!(fs::read(dir.path().join("saved")).unwrap(), b"abcd");

    run("i8:1,i32:2").is_refused(&["argument 1", "320 bits", "8 bytes"]);
    run("i8:1,in:absent").is_refused(&["absent"]);
    for (fields, cause) in [
        ("i8:1,[i16:2", "brackets"),
        ("i8:1,i8:300", "\"i8:300\""),
        ("", "TYPE:VALUE"),
    ] {
        assert_holds(&run(fields).ends_with(2).stderr, &[cause]);
    }
}
