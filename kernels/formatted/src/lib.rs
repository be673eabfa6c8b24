//! Kernels that format on the device. `tests/suite/formats/formatted.rs` says what each must print.

#![no_std]
#![feature(abi_gpu_kernel)]

use core::cell::Cell;
use core::fmt::{self, Formatter, from_fn};

use wavelibc::gpu::{block_dim, block_id, thread_id};
use wavelibc::{Format, println, write, writeln};
use wavelibc_rust_cases::formatted::{self, Celsius};
use wavelibc_rust_cases::values::Seed;

fn id() -> u32 {
    block_id().x * block_dim().x + thread_id().x
}

macro_rules! seeded {
    ($($name:ident),*) => {$(
        #[unsafe(no_mangle)]
        extern "gpu-kernel" fn $name() {
            formatted::$name(&mut Seed(id().into()));
        }
    )*};
}

seeded!(by_hand, as_fields, long_texts, from_core);

fn counted(f: &mut Formatter, numbers: u32) -> fmt::Result {
    (0..numbers).try_for_each(|number| write!(f, " {number}"))
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn counting(numbers: u32) {
    let _ = writeln!(
        wavelibc::stdout(),
        "{}{}",
        id(),
        from_fn(|f| counted(f, numbers))
    );
}

/// Prints in the middle of a long text, and counts how often it runs.
#[unsafe(no_mangle)]
extern "gpu-kernel" fn with_effects() {
    let runs = Cell::new(0);
    let text = from_fn(|f| {
        runs.set(runs.get() + 1);
        counted(f, 100)?;
        println!("{} inner{}", id(), from_fn(|f| counted(f, 200)));
        counted(f, 100)
    });
    println!("{} outer{text}", id());
    println!("{} ran {}", id(), runs.get());
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn failing(how: u32) {
    let text = from_fn(|f| {
        counted(f, 100)?;
        match how {
            0 => panic!("in the middle"),
            1 => Err(fmt::Error),
            _ => Ok(()),
        }
    });
    println!("before");
    wavelibc::assert_eq!(Celsius(3).0, 4, "{} after{text}", Celsius(3));
}

#[derive(Format)]
struct Tree<'a>(u32, &'a [Tree<'a>]);

#[unsafe(no_mangle)]
extern "gpu-kernel" fn sent_as_it_is() {
    let leaves = [Tree(id(), &[])];
    println!("{:?} is recursive", Tree(1, core::hint::black_box(&leaves)));
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn logging() {
    if id().is_multiple_of(2) {
        wavelibc::log::init();
        log::error!("even {}", id());
    }
    wavelibc::log::init();
    log::info!(target: "rows", "{}: {}", id(), Celsius(20));
    log::trace!("done");
}
