//! Each mistake is followed by a comment that points at the culprit and quotes the error.

#[wavelibc::test]
fn parameter(n: u32) {}
//           ^ a test cannot have parameters

#[wavelibc::test]
fn generic<T>() {}
//        ^ a test cannot be generic

#[wavelibc::test]
pub async fn waits() {}
//  ^ a test cannot be `async`

#[wavelibc::test]
pub unsafe fn dares() {}
//  ^ a test cannot be `unsafe`

#[wavelibc::test]
pub extern "gpu-kernel" fn kernel() {}
//  ^ a test is a plain function

#[wavelibc::test]
pub struct Thing;
//  ^ only a function can be a test

#[wavelibc::test(grid = 2, threads = 4)]
//                         ^ unknown option
fn unknown() {}

#[wavelibc::test(grid = 2, grid = 4)]
//                         ^ `grid` is given twice
fn twice() {}

#[wavelibc::test(block)]
//               ^ `block` needs a value
fn bare() {}

#[wavelibc::test]
#[should_panic(expect = "x")]
//^ expected `#[should_panic]` or
fn misspelt() {}

#[wavelibc::test]
#[should_panic]
fn panics_or_returns() -> Result<(), ()> {
    //                    ^ must return `()`
    Ok(())
}

#[wavelibc::test]
fn returns_a_number() -> u32 {
    //                   ^ a test returns `()` or `Result<(), E>`
    0
}

#[wavelibc::test(block = [1, 2, 3, 4])]
//                       ^ `grid` and `block` take an integer
fn four_dimensions() {}

#[wavelibc::test(dynamic_lds = 0.5)]
//                             ^ a size must be an integer
fn fraction() {}

#[wavelibc::test(grid = 0)]
//                      ^ each dimension of a launch is at least 1
fn empty() {}

#[wavelibc::test(block = -1)]
//                       ^ cannot be negative
fn negative() {}
