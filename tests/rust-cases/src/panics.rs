//! Panics of each kind. A GPU reports them, and the CPU catches them for `std`'s message.

/// How many cases have their whole message without `core::fmt`. They come first.
pub const WHOLE: u32 = 14;
/// How many there are in all.
pub const ALL: u32 = WHOLE + 5;

/// Panics in the way with this number. `words` has four elements, and `nine` is 9.
#[inline(always)]
pub fn fail(case: u32, words: &mut [u32], nine: usize) -> u32 {
    let none = words.get(nine).copied();
    let error = u8::try_from(nine << 8);
    let sum = |words: &[u32]| words.iter().fold(0, |sum, word| sum ^ word);
    match case {
        0 => words[nine],
        1 => words[nine << 40],
        2 => sum(&words[nine..]),
        3 => sum(&words[..nine]),
        4 => sum(&words[nine - 6..nine - 7]),
        5 => sum(&words[..=nine - 5]),
        6 => {
            words.copy_from_slice(&[1, 2, 3]);
            0
        }
        7 => none.unwrap(),
        8 => none.expect(["100% {sure}", "é"][nine & 1]),
        9 => words[0] / (nine as u32 - 9),
        10 => (i32::MIN % (8 - nine as i32)) as u32,
        11 => panic!("a literal, with {{braces}} and %s"),
        12 => {
            assert!(nine < 3);
            0
        }
        13 => unreachable!("in {}", "a literal"),
        14 => error.unwrap().into(),
        15 => error.expect("it fits").into(),
        16 => panic!("nine is {nine:.1e}"),
        17 => {
            assert_eq!(nine, 3);
            0
        }
        _ => "é"[nine - 8..].len() as u32,
    }
}
