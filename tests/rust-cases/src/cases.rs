//! Calls that cover each type, each option and each way to name an argument.

use core::cell::Cell;
use core::cmp::Reverse;
use core::marker::PhantomData;
use core::num::{NonZero, Saturating, Wrapping};
use core::ops::{Bound, ControlFlow, RangeInclusive};
use core::ptr::NonNull;
use core::task::Poll;
use core::time::Duration;

use wavelibc::gpu::Dim3;

use super::values::{Chain, Event, Grid, Packed, Seed};

pub fn integers(seed: &mut Seed) {
    let (a, b, c): (u8, u16, u32) = seed.any();
    let (d, e, f): (u64, u128, usize) = seed.any();
    case!("{} {} {} {} {} {}", a, b, c, d, e, f);
    case!("{a:#010b} {b:<#8o}| {c:*^12X} {d:+e} {e:#x} {f:.2E}");
    let (a, b, c): (i8, i16, i32) = seed.any();
    let (d, e, f): (i64, i128, isize) = seed.any();
    case!("{a:?} {b:+} {c:08} {d:>24} {e:-} {f:^+24?}");
    case!("{a:b} {b:o} {c:#x?} {d:X} {e:.0e} {f:#X?}");
}

pub fn floats(seed: &mut Seed) {
    let (single, double): (f32, f64) = seed.any();
    case!("{single} {single:?} {single:e} {double} {double:?} {double:E}");
    case!("{single:.0} {single:+010.3} {single:<12.2e}| {double:.30?} {double:é^30.1}");
}

pub fn text(seed: &mut Seed) {
    let (flag, character, text): (bool, char, &str) = seed.any();
    case!("{flag} {flag:>6.3?} {character} {character:?} {character:-^5} {text} {text:?}");
    case!("{{{text:>12.5}}} {:}<8}| {:{>4}", text, flag);
    let owned: heapless::String<32> = seed.any();
    case!("{owned:^30} {owned:?}");
    case!("no arguments, 100% {{literal}}");
    case!("");
}

pub fn pointers(seed: &mut Seed) {
    let (thin, wide, non_null): (*const u32, *mut [u8], NonNull<u8>) = seed.any();
    case!("{thin:p} {thin:#p} {thin:>20?} {non_null:p} {wide:p} {wide:#?}");
}

pub fn arguments(seed: &mut Seed) {
    let (width, precision, x) = (seed.below(14), seed.below(5), seed.any::<f32>());
    case!("{x:width$.precision$} {:1$} {2:.*}", x, precision, x);
    case!(
        "{1} {} {0} {} {name:0$} {name:>+0w$}",
        width,
        'b',
        name = -5,
        w = precision
    );
    let r#type = width + 1;
    case!(
        "{type} {} { } {x :e }",
        width == precision,
        r#type * 2,
        x = -x
    );
    case!(concat!("{}", ' ', 1, " ", stringify!(a + b)), &&x);
}

pub fn collections(seed: &mut Seed) {
    let (small, large, nested): ([f32; 3], [u8; 17], [[i8; 2]; 2]) = seed.any();
    case!("{small:.1?} {large:02x?} {nested:#?} {:?}", [0u8; 0]);
    let (scalars, pairs): (&[i16], &[(u8, &str)]) = seed.any();
    case!("{scalars:+?} {pairs:?} {:5?}", ((), (1,), ('a', true, 2.5)));
    let (option, result): (Option<Option<u16>>, Result<char, (i32,)>) = seed.any();
    case!("{option:?} {result:#?} {}", 7u8);
    let list: heapless::Vec<Option<bool>, 4> = seed.any();
    case!("{list:?}");
}

pub fn derived(seed: &mut Seed) {
    let (event, packed, grid): (Event, Packed, Grid<i64>) = seed.any();
    case!("{event:?} {packed:#x?}");
    case!("{:#6.1?}", (&event, &grid));
}

pub fn value_types(seed: &mut Seed) {
    let (a, b, x): (i16, i16, f32) = seed.any();
    let (inclusive, bound, flow): (RangeInclusive<u8>, Bound<char>, ControlFlow<u8, bool>) =
        seed.any();
    case!(
        "{:4?} {:x?} {:?} {:.1?} {:?} {inclusive:#?}",
        a..b,
        a..,
        ..b,
        ..=x,
        ..
    );
    let (poll, size, duration): (Poll<i8>, Dim3, Duration) = seed.any();
    case!(
        "{bound:?} {flow:#?} {poll:?} {size:?} {duration:>12.2?} {:?}",
        (a.cmp(&b), x.classify())
    );
    let (wrapping, saturating, non_zero) = (Wrapping(a), Saturating(b), NonZero::new(a | 1));
    case!(
        "{wrapping:7} {wrapping:#x} {saturating:?} {non_zero:?} {:?}",
        Reverse(b)
    );
    let text = seed.pick(&[c"", c"it's \"\xff\n\u{e9}"]);
    case!(
        "{:?} {:3?} {:?} {text:9?}",
        Cell::new(x),
        Saturating(a),
        PhantomData::<[u8]>
    );
}

/// A recursive type needs a dynamic stack on the GPU, so it is apart from the others.
pub fn recursive(seed: &mut Seed) {
    let last = Chain(seed.any(), None);
    let middle = Chain(seed.any(), Some(&last));
    let first = Chain(seed.any(), seed.any::<bool>().then_some(&middle));
    case!("{first:?}");
}
