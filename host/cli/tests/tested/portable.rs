//! Tests that end alike under libtest, which is therefore their judge.

use core::hint::black_box;
use core::num::TryFromIntError;

use renamed::{eprintln, println};

macro_rules! namesakes {
    ($($module:ident: $sum:literal),*) => {$(
        mod $module {
            #[renamed::test]
            fn adds_up() {
                assert_eq!(core::hint::black_box(2) + 2, $sum);
            }
        }
    )*};
}

namesakes!(right: 4, wrong: 5);

#[renamed::test]
fn größe() {}

#[renamed::test]
pub fn r#type() {}

#[renamed::test(grid = 1, block = [1, 1])]
fn prints() {
    println!("to stdout");
    eprintln!("to stderr");
    println!("and back");
}

#[renamed::test(dynamic_lds = 4_096)]
#[allow(unsafe_code)]
fn has_shared_memory() {
    // SAFETY: the word is the last of the launch's 4,096 bytes, and there is one thread.
    let read = unsafe {
        let last = renamed::gpu::dynamic_shared::<u32>().add(1023);
        last.write_volatile(7);
        last.read_volatile()
    };
    assert_eq!(read, 7);
}

#[renamed::test]
fn prints_and_fails() {
    println!("last words");
    renamed::assert_eq!(black_box(1), 2);
}

#[renamed::test]
#[ignore]
fn ignored() {}

#[ignore = "it takes 100% of a day"]
#[renamed::test]
fn ignored_with_a_reason() {
    panic!();
}

#[renamed::test]
#[cfg_attr(test, should_panic)]
fn overflows() {
    black_box(black_box(255_u8) + 1);
}

#[should_panic(expected = "7 is \"odd\"")]
#[renamed::test]
fn panics_as_expected() {
    panic!("{} is \"odd\", sadly", black_box(7));
}

#[renamed::test]
#[should_panic = "right: 2"]
fn asserts_as_expected() {
    renamed::assert_eq!(black_box(1), 2);
}

#[renamed::test]
#[should_panic(expected = "portable.rs")]
fn panics_with_another_message() {
    panic!("no file's name");
}

#[renamed::test]
#[should_panic]
fn does_not_panic() {}

#[renamed::test]
fn returns_ok() -> Result<(), TryFromIntError> {
    u8::try_from(black_box(255)).map(drop)
}

#[renamed::test]
fn returns_an_error() -> Result<(), TryFromIntError> {
    u8::try_from(black_box(256)).map(drop)
}
