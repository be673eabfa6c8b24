//! The integers, sorting and random numbers of `stdlib.h`.

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::null_mut;

use fastrand::Rng;

use crate::{ROUNDS, boundaries, boundary_ints, text};

#[test]
fn integers_are_parsed_as_by_glibc() {
    let (strtol, strtoul, atoi) = (
        both!(strtol(_, _, _)),
        both!(strtoul(_, _, _)),
        both!(atoi(_)),
    );
    let mut random = Rng::with_seed(3);
    let limits = boundaries().flat_map(|number| [format!("{number}"), format!("-{number:#x}0")]);
    let mut texts: Vec<_> = limits.map(|text| CString::new(text).unwrap()).collect();
    texts.extend((0..ROUNDS).map(|_| text(&mut random, b" -+00x179fZ", 8)));
    for text in &texts {
        let start = text.as_ptr();
        for base in [0, 2, 8, 10, 16, 36, 1, 37, -1] {
            let mut end: *mut c_char = null_mut();
            let place = &raw mut end;
            // SAFETY: it is a C string, and `place` is a local's.
            unsafe {
                strtol.agree((text, base), |f| {
                    (f(start, place, base), place.replace(null_mut()))
                });
                strtoul.agree((text, base), |f| {
                    (f(start, place, base), place.replace(null_mut()))
                });
            }
        }
        // SAFETY: it is a C string.
        atoi.agree(text, |f| unsafe { f(start) });
    }
}

#[test]
fn signs_and_bits_are_glibcs_at_every_boundary() {
    // SAFETY: each takes any number.
    unsafe {
        for both in [both!(abs(_)), both!(ffs(_))] {
            boundary_ints().for_each(|number| both.agree(number, |f| f(number)));
        }
        for both in [both!(labs(_)), both!(llabs(_)), both!(imaxabs(_))] {
            boundaries().for_each(|number| both.agree(number, |f| f(number)));
        }
        for both in [both!(ffsl(_)), both!(ffsll(_))] {
            boundaries().for_each(|number| both.agree(number, |f| f(number)));
        }
    }
}

#[test]
fn rand_has_glibcs_sequence_for_any_seed() {
    for seed in boundary_ints().map(c_int::cast_unsigned) {
        wavelibc::libc::srand(seed);
        // SAFETY: no other test uses glibc's generator.
        unsafe {
            libc::srand(seed);
            (0..40).for_each(|_| assert_eq!(wavelibc::libc::rand(), libc::rand(), "{seed}"));
        }
    }
}

#[test]
fn qsort_is_stable_for_any_size_of_element_and_bsearch_finds_each() {
    unsafe extern "C" fn by_first_byte(left: *const c_void, right: *const c_void) -> c_int {
        // SAFETY: no element is empty.
        unsafe { c_int::from(*left.cast::<u8>()) - c_int::from(*right.cast::<u8>()) }
    }
    let mut random = Rng::with_seed(4);
    for _ in 0..ROUNDS / 10 {
        let (count, size) = (random.usize(..200), random.usize(1..20));
        let mut bytes: Vec<_> = (0..count * size).map(|_| random.u8(..40)).collect();
        let mut expected: Vec<_> = bytes.chunks(size).map(<[_]>::to_vec).collect();
        expected.sort_by_key(|element| element[0]);
        let (start, key) = (bytes.as_mut_ptr().cast(), random.u8(..40));
        // SAFETY: the vector has `count` elements of `size` bytes.
        let found = unsafe {
            wavelibc::libc::qsort(start, count, size, by_first_byte);
            let found =
                wavelibc::libc::bsearch((&raw const key).cast(), start, count, size, by_first_byte);
            found.cast::<u8>().as_ref().copied()
        };
        assert_eq!(bytes, expected.concat());
        assert_eq!(
            found,
            expected
                .iter()
                .map(|element| element[0])
                .find(|&first| first == key)
        );
    }
}
