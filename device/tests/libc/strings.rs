//! `ctype.h`, `string.h`, `strings.h` and multibyte characters.

use std::ffi::{CString, c_char};

use fastrand::Rng;

use crate::{ROUNDS, boundary_ints, copied, text, use_utf8};

/// Two strings, a byte to look for, and a limit.
fn inputs() -> impl Iterator<Item = (CString, CString, i32, usize)> {
    const ALPHABET: &[u8] = b"aab,Az\x80\xff";
    let mut random = Rng::with_seed(1);
    (0..ROUNDS).map(move |_| {
        let (long, short) = (
            text(&mut random, ALPHABET, 40),
            text(&mut random, ALPHABET, 3),
        );
        let byte = random.choice(b"a,\xff\0").unwrap();
        (long, short, i32::from(*byte as i8), random.usize(..6))
    })
}

fn offset<T>(found: *mut T, text: *const c_char) -> Option<usize> {
    (!found.is_null()).then(|| found.addr() - text.addr())
}

#[test]
fn characters_are_classed_as_by_glibc_and_any_other_int_is_in_no_class() {
    use_utf8();
    for class in [
        both!(isalnum(_)),
        both!(isalpha(_)),
        both!(isascii(_)),
        both!(isblank(_)),
        both!(iscntrl(_)),
        both!(isdigit(_)),
        both!(isgraph(_)),
        both!(islower(_)),
        both!(isprint(_)),
        both!(ispunct(_)),
        both!(isspace(_)),
        both!(isupper(_)),
        both!(isxdigit(_)),
    ] {
        for character in -128..256 {
            // SAFETY: glibc's tables cover this range.
            class.agree(character, |is| unsafe { is(character) } != 0);
        }
        for other in boundary_ints().filter(|number| !(0..256).contains(number)) {
            // SAFETY: ours is a safe function.
            assert_eq!(unsafe { (class.ours)(other) }, 0, "{}({other})", class.name);
        }
    }
    for convert in [both!(tolower(_)), both!(toupper(_))] {
        for character in (-300..300).chain(boundary_ints()) {
            // SAFETY: glibc checks the range of these two.
            convert.agree(character, |convert| unsafe { convert(character) });
        }
    }
}

#[test]
fn strings_are_compared_and_searched_as_by_glibc() {
    let orders = [
        both!(strcmp(_, _)),
        both!(strcasecmp(_, _)),
        both!(strcoll(_, _)),
    ];
    let limited_orders = [both!(strncmp(_, _, _)), both!(strncasecmp(_, _, _))];
    let spans = [both!(strspn(_, _)), both!(strcspn(_, _))];
    let searches = [both!(strstr(_, _)), both!(strpbrk(_, _))];
    let byte_searches = [
        both!(strchr(_, _)),
        both!(strrchr(_, _)),
        both!(index(_, _)),
        both!(rindex(_, _)),
    ];
    let (strlen, strnlen) = (both!(strlen(_)), both!(strnlen(_, _)));
    let (memcmp, memchr, memmem) = (
        both!(memcmp(_, _, _)),
        both!(memchr(_, _, _)),
        both!(memmem(_, _, _, _)),
    );
    for input in inputs() {
        let (a, b, byte, limit) = (input.0.as_ptr(), input.1.as_ptr(), input.2, input.3);
        let (a_len, b_len) = (input.0.count_bytes(), input.1.count_bytes());
        // SAFETY: both are C strings, of those lengths.
        unsafe {
            orders
                .iter()
                .for_each(|both| both.agree(&input, |f| f(a, b).signum()));
            limited_orders
                .iter()
                .for_each(|both| both.agree(&input, |f| f(a, b, limit).signum()));
            spans
                .iter()
                .for_each(|both| both.agree(&input, |f| f(a, b)));
            searches
                .iter()
                .for_each(|both| both.agree(&input, |f| offset(f(a, b), a)));
            byte_searches
                .iter()
                .for_each(|both| both.agree(&input, |f| offset(f(a, byte), a)));
            strlen.agree(&input, |f| f(a));
            strnlen.agree(&input, |f| f(a, limit));
            memcmp.agree(&input, |f| f(a.cast(), b.cast(), a_len.min(b_len)).signum());
            memchr.agree(&input, |f| offset(f(a.cast(), byte, a_len), a));
            memmem.agree(&input, |f| offset(f(a.cast(), a_len, b.cast(), b_len), a));
        }
    }
}

/// What a call returns, and leaves in a buffer that starts with `start`.
fn written<T>(start: &CString, call: impl FnOnce(*mut c_char) -> T) -> (T, [u8; 64]) {
    let mut buffer = [b'#'; 64];
    buffer[..=start.count_bytes()].copy_from_slice(start.as_bytes_with_nul());
    (call(buffer.as_mut_ptr().cast()), buffer)
}

#[test]
fn strings_are_copied_and_split_as_by_glibc() {
    let copies = [
        both!(strcpy(_, _)),
        both!(stpcpy(_, _)),
        both!(strcat(_, _)),
    ];
    let limited_copies = [both!(strncpy(_, _, _)), both!(strncat(_, _, _))];
    let (memmove, memset) = (both!(memmove(_, _, _)), both!(memset(_, _, _)));
    let (strtok_r, strsep) = (both!(strtok_r(_, _, _)), both!(strsep(_, _)));
    for input in inputs() {
        let (start, short, byte, limit) = (&input.0, input.1.as_ptr(), input.2, input.3);
        // SAFETY: the buffer has a C string of at most 40 bytes, and room for 23 more.
        unsafe {
            for both in &copies {
                both.agree(&input, |f| written(start, |to| offset(f(to, short), to)));
            }
            for both in &limited_copies {
                both.agree(&input, |f| {
                    written(start, |to| offset(f(to, short, limit), to))
                });
            }
            memmove.agree(&input, |f| {
                written(start, |to| {
                    _ = f(to.add(limit).cast(), to.add(2).cast(), 20)
                })
            });
            memset.agree(&input, |f| {
                written(start, |to| _ = f(to.cast(), byte, limit))
            });
            strtok_r.agree(&input, |f| {
                let (none, mut rest) = (std::ptr::null_mut(), std::ptr::null_mut());
                written(start, |to| {
                    [to, none, none].map(|from| offset(f(from, short, &raw mut rest), to))
                })
            });
            strsep.agree(&input, |f| {
                written(start, |to| {
                    let mut rest = to;
                    [(); 3].map(|()| offset(f(&raw mut rest, short), to))
                })
            });
        }
    }
}

#[test]
fn every_error_number_has_glibcs_text() {
    let strerror = both!(strerror(_));
    for number in (0..140).chain(boundary_ints()) {
        // SAFETY: it takes any number, and returns a C string.
        strerror.agree(number, |f| unsafe { copied(f(number)) });
    }
}

#[test]
fn utf8_is_read_and_written_as_by_glibc() {
    use_utf8();
    let (wctomb, mbstowcs) = (both!(wctomb(_, _)), both!(mbstowcs(_, _, _)));
    for character in boundary_ints().chain([0xd7ff, 0xd800, 0xdfff, 0xe000, 0x10_ffff]) {
        wctomb.agree(character, |f| {
            // SAFETY: the buffer has room for any character.
            written(&CString::default(), |to| unsafe { f(to, character) })
        });
    }
    let mut random = Rng::with_seed(2);
    for _ in 0..ROUNDS {
        let bytes = text(&mut random, b"a\x80\x9f\xa0\xbf\xc0\xc3\xe0\xed\xf0", 4);
        mbstowcs.agree(&bytes, |f| {
            let mut wide = [0; 8];
            // SAFETY: it is a C string, and the room is the array's.
            let count = unsafe { f(wide.as_mut_ptr(), bytes.as_ptr(), wide.len()) };
            wide.get(..count).map(<[_]>::to_vec)
        });
    }
}

/// Words and rows take over after the first few bytes, at a place that depends on both alignments.
#[test]
fn long_strings_are_compared_and_searched_as_by_glibc() {
    let (strlen, strnlen, strchr) = (both!(strlen(_)), both!(strnlen(_, _)), both!(strchr(_, _)));
    let (strcmp, strncmp) = (both!(strcmp(_, _)), both!(strncmp(_, _, _)));
    let (memcmp, memchr) = (both!(memcmp(_, _, _)), both!(memchr(_, _, _)));
    let mut random = Rng::with_seed(1);
    for _ in 0..10 * ROUNDS {
        let (len, mut bytes) = (random.usize(1..150), [0u8; 400]);
        let [first, second] = [0, 200].map(|start| start + random.usize(..32));
        bytes[first..][..len].fill_with(|| b"\x01\x7f\x80\x81\xffa"[random.usize(..6)]);
        bytes.copy_within(first..first + len, second);
        let odd = b"\0#\xfe"[random.usize(..3)];
        bytes[[first, second][random.usize(..2)] + random.usize(..len + 9)] = odd;
        let (byte, limit) = (i32::from(odd as i8), random.usize(..len + 9));
        let [a, b] = [first, second].map(|at| bytes[at..].as_ptr().cast::<c_char>());
        let input = (&bytes, first, second, limit);
        // SAFETY: both are C strings, with more than `limit` bytes.
        unsafe {
            strlen.agree(input, |f| f(a));
            strnlen.agree(input, |f| f(a, limit));
            strchr.agree(input, |f| offset(f(a, byte), a));
            memchr.agree(input, |f| offset(f(a.cast(), byte, limit), a));
            strcmp.agree(input, |f| f(a, b).signum());
            strncmp.agree(input, |f| f(a, b, limit).signum());
            memcmp.agree(input, |f| f(a.cast(), b.cast(), limit).signum());
        }
    }
}
