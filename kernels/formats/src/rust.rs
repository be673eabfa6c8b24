//! Rust's macros. Each thread prints its own values.

use wavelibc::gpu::thread_id;
use wavelibc_rust_cases::cases;
use wavelibc_rust_cases::values::Seed;

macro_rules! seeded {
    ($($name:ident),*) => {$(
        kernel!($name() {
            cases::$name(&mut Seed(thread_id().x.into()));
        });
    )*};
}

seeded!(
    integers,
    floats,
    text,
    pointers,
    arguments,
    collections,
    derived,
    value_types,
    recursive
);

kernel!(scalars(i: i32, x: f32, big: u64) {
    wavelibc::println!("i={i} x={x:.3} {big:#x} {:?}", (i > 0, [x, -x]));
});

kernel!(long_slice(pairs: *const [u32; 2], len: usize) {
    let pairs = core::slice::from_raw_parts(pairs, len);
    wavelibc::println!("{pairs:?} {:x?}", pairs.as_flattened());
});

kernel!(streams(x: i32) {
    wavelibc::print!("out ");
    wavelibc::eprint!("err ");
    wavelibc::eprintln!("{x}");
    wavelibc::println!("{}", wavelibc::dbg!(x + 1) * 2);
});

kernel!(assertions(x: i32) {
    wavelibc::assert!(x != 1);
    wavelibc::assert_eq!(Some(x).filter(|&x| x == 2), None, "x is {x}");
    wavelibc::assert_ne!(x, 3);
    wavelibc::println!("passed");
});

kernel!(narrow(bits: u64) {
    let halves = [0, 1, 2, 3].map(|i| bits as u16 ^ (0x1111 * i));
    let bytes = [bits as u8, (bits >> 8) as u8, (bits >> 16) as u8];
    wavelibc::printf!("%v4hu %v3hhu\n", halves, bytes);
    wavelibc::println!("{halves:?} {bytes:?}");
});

kernel!(half_float(bits: u16) {
    let half = f16::from_bits(bits);
    wavelibc::println!("{half} {half:e} {:.5?}", [half; 17].split_at(15).1);
});

kernel!(written(x: i32) {
    let stream = if thread_id().x == 0 { wavelibc::stdout() } else { wavelibc::stderr() };
    wavelibc::write!(stream, "{x:>3}").unwrap();
    wavelibc::writeln!(stream, " {:?}", x..).unwrap();
    wavelibc::writeln!(stream).unwrap();
});
