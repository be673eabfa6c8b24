//! How Rust's parameters arrive, and which of its calls stay calls.

use std::fs;

use object::{Object, ObjectSymbol};
use wavelibc_build::Builder;
use wavelibc_host::output::Capture;
use wavelibc_host::{BackendKind, CodeObject, Gpu, Launch, Options};

use crate::support::*;

const STRUCTS: &str = r#"use wavelibc::{println, gpu::{barrier, thread_id}};
    #[repr(C)] pub struct Triple { x: f32, y: f32, z: f32 }
    #[repr(C)] #[derive(Debug)] pub struct Uneven { flag: bool, weight: f64 }
    #[repr(C)] pub struct Span { start: *mut u32, len: usize }
    #[repr(C, align(16))] pub struct Aligned(u8);
    #[repr(C)] pub struct Large { tag: u8, words: [u32; 100] }
    macro_rules! kernels { ($(fn $name:ident $parameters:tt $body:block)*) => {$(
        #[unsafe(no_mangle)] #[allow(improper_gpu_kernel_arg, improper_ctypes_definitions)]
        extern "gpu-kernel" fn $name $parameters $body
    )*} }
    kernels! {
        fn laid_out(a: u8, b: Uneven, c: Triple, d: [u16; 3], _: Uneven, e: Aligned, f: &[u32]) {
            println!("{a} {} {} {} {d:?} {} {}", b.flag, b.weight, c.x + c.y * c.z, e.0, f.len())
        }
        fn own_copies(mut triple: Triple, mut pair: Uneven, mut large: Large, Span { start, len }: Span) {
            let me = thread_id().x;
            triple.y += me as f32;
            pair.weight *= f64::from(me);
            large.words[len] += me;
            barrier();
            let (triple, pair, large) = core::hint::black_box((&triple, &pair, &large));
            let sum = triple.y as u32 + pair.weight as u32 + large.words[len] + u32::from(large.tag);
            unsafe { *start.add(me as usize) = sum }
        }
    }"#;

/// The same types in C.
const STRUCTS_IN_C: &str = "#include <gpuintrin.h>
    typedef struct { float x, y, z; } Triple;
    typedef struct { _Bool flag; double weight; } Uneven;
    typedef struct { unsigned short halves[3]; } Halves;
    typedef struct { _Alignas(16) char byte; } Aligned;
    __gpu_kernel void in_c(char a, Uneven b, Triple c, Halves d, Uneven _, Aligned e, int *f, long len) {}";

#[test]
fn a_kernels_struct_is_one_value_as_in_c_and_each_threads_own() {
    if !has_tools("a_kernels_struct_is_one_value", &["clang-22"]) {
        return;
    }
    let dir = outside_crate(STRUCTS, "");
    fs::write(dir.path().join("same.c"), STRUCTS_IN_C).unwrap();
    for gpu in processors() {
        let builder = Builder::new(&dir).gpu(gpu).link(dir.path().join("same.c"));
        let code = CodeObject::parse(builder.build().unwrap().bytes()).unwrap();
        let places = |name| -> Vec<_> {
            let all = code.kernel(Some(name)).unwrap().args.iter();
            all.map(|each| (each.offset, each.size)).collect()
        };
        assert_eq!(places("laid_out"), places("in_c"));

        let gpu = Gpu::builder().backend(BackendKind::Emulator).code(&code);
        let (gpu, output) = (gpu.open().unwrap(), Capture::new());
        let options = Options::new().sink(output.clone());
        let mut module = gpu.load(&code, options).unwrap();
        let sums = gpu.buffer::<u32>(100).unwrap();
        let uneven = [1, 2.5f64.to_bits()];
        let launch = Launch::kernel("laid_out").arg(7u8).arg(uneven);
        let launch = launch
            .arg([1f32, 2.0, 3.0])
            .arg([4u16, 5, 6])
            .arg([0u64; 2]);
        let launch = launch.arg([9u8; 16]).arg(&sums).arg(100u64);
        module.launch(&launch).unwrap();
        assert_eq!(output.stdout(), "7 true 2.5 7 [4, 5, 6] 9 100\n");

        let large: [u32; 101] = std::array::from_fn(|index| index as u32 + 1);
        let launch = Launch::kernel("own_copies")
            .block(100)
            .arg([0f32, 10.0, 0.0]);
        let launch = launch.arg([0, 2f64.to_bits()]).arg(large);
        module.launch(&launch.arg([sums.address(), 50])).unwrap();
        let expected = (0..100).map(|me| (10 + me) + 2 * me + (52 + me) + 1);
        assert_eq!(sums.to_vec().unwrap(), expected.collect::<Vec<u32>>());
    }
}

#[test]
fn a_struct_goes_between_rust_and_c_whole_or_not_at_all() {
    if !has_tools("a_struct_goes_between_rust_and_c", &["clang-22"]) {
        return;
    }
    let run = |fields: &str, values: &str, status| {
        let source = format!(
            r#"#[repr(C)] pub struct S({fields});
            unsafe extern "C" {{ safe fn doubled(s: S) -> S; }}
            #[unsafe(no_mangle)] extern "gpu-kernel" fn k() {{
                wavelibc::println!("{{}}", doubled(S({values})).1) }}"#
        );
        let dir = outside_crate(&source, "");
        let fields = fields.split(", ").zip('a'..);
        let fields: String = fields.map(|(ty, name)| format!("{ty} {name};")).collect();
        let in_c = format!(
            "typedef unsigned short u16; typedef int i32; typedef double f64;
            struct S {{ {fields} }}; struct S doubled(struct S s) {{ s.b *= 2; return s; }}"
        );
        fs::write(dir.path().join("other.c"), in_c).unwrap();
        let mut command = wavelibc("run . --backend emulator --link other.c");
        command.current_dir(&dir).ends_with(status)
    };
    assert_eq!(run("i32, f64", "1, 2.25", 0).stdout, "4.5\n");
    for fields in ["i32, i32, i32", "u16, u16, i32"] {
        assert_holds(
            &run(fields, "1, 2, 3", 2).stderr,
            &["`doubled`", "a pointer"],
        );
    }
}

#[test]
fn what_is_never_to_be_inlined_stays_a_function() {
    let source = r#"use core::hint::black_box;
        #[inline(never)] fn plain(x: u32) -> u32 { x + 1 }
        fn small(x: u32) -> u32 { x + 2 }
        /// It is called once.
        #[inline(never)]
        #[must_use]
        pub fn generic<T: core::ops::Not>(x: T) -> T::Output { !x }
        struct Counter(u32);
        impl Counter { #[cfg_attr(target_arch = "amdgpu", inline(never))] fn method(&mut self) { self.0 *= 3 } }
        #[unsafe(no_mangle)] extern "gpu-kernel" fn k(x: u32) {
            let mut counter = Counter(generic(plain(small(x))));
            counter.method();
            black_box(counter.0);
        }
        use wavelibc as _;"#;
    let dir = outside_crate(source, "");
    for builder in [
        Builder::new(&dir),
        Builder::new(&dir).rustc_flag("-Cdebuginfo=0"),
    ] {
        let built = builder.build().unwrap();
        let file = object::File::parse(built.bytes()).unwrap();
        let has = |name| {
            file.symbols()
                .any(|each| each.name().unwrap().contains(name))
        };
        assert_eq!(
            ["plain", "generic", "method", "small"].map(has),
            [true, true, true, false]
        );
    }
}

#[test]
fn an_array_on_the_stack_takes_no_shared_memory() {
    let source = r#"#[unsafe(no_mangle)] extern "gpu-kernel" fn k(words: &mut [u32; 64]) {
            let mut counts = [0u32; 8];
            words.iter().for_each(|&word| counts[word as usize % 8] += 1);
            words[0] = counts[wavelibc::gpu::thread_id().x as usize % 8];
        }"#;
    let dir = outside_crate(source, "");
    let built = Builder::new(&dir).build().unwrap();
    let code = CodeObject::parse(built.bytes()).unwrap();
    let kernel = code.kernel(None).unwrap();
    assert!(kernel.lds == 0 && kernel.scratch >= 32, "{kernel:?}");
}
