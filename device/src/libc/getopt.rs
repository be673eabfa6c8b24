//! `<getopt.h>`, with GNU's habits: options may follow other arguments, and long ones may be cut short.
//!
//! The state is the program's, as in C, so one thread at a time may parse.

use core::ffi::{CStr, c_char, c_int};
use core::ptr::{null, null_mut};

use super::{fprintf, getenv, stderr, strchr, strcspn, strlen, strncmp};

constants! {
    /// Whether a long option has a value.
    c_int: no_argument = 0, required_argument = 1, optional_argument = 2;
}

/// A long option.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct option {
    /// Null ends the list.
    pub name: *const c_char,
    /// Whether it has a value.
    pub has_arg: c_int,
    /// Where `val` is stored, or null to have it returned.
    pub flag: *mut c_int,
    /// What stands for it.
    pub val: c_int,
}

/// The last option's value, or null.
pub static mut optarg: *mut c_char = null_mut();
/// The index of the next argument. 0 starts afresh.
pub static mut optind: c_int = 1;
/// Whether mistakes get a message.
pub static mut opterr: c_int = 1;
/// The option of the last mistake.
pub static mut optopt: c_int = b'?' as c_int;

/// The letters of the present argument that are still to come.
static mut LETTERS: *mut c_char = null_mut();
/// The start and the end of the arguments that were passed over for being no options.
static mut SKIPPED: (usize, usize) = (1, 1);

const MISTAKE: c_int = b'?' as c_int;

/// One call. Its methods need what the caller of `getopt_long` promises, and the state to itself.
struct Parser {
    count: usize,
    arguments: *mut *mut c_char,
    /// Without its prefixes.
    short: *const c_char,
    long: *const option,
    found: *mut c_int,
    is_quiet: bool,
    /// Whether one dash can start a long option.
    is_long_only: bool,
}

impl Parser {
    /// Takes the next argument, if there is one.
    unsafe fn take(&self) -> Option<*mut c_char> {
        // SAFETY: the type's promise, and the index is below the count.
        unsafe {
            let argument =
                ((optind as usize) < self.count).then(|| *self.arguments.add(optind as usize))?;
            optind += 1;
            Some(argument)
        }
    }

    /// `format` takes the program's name, and no more than two strings.
    unsafe fn complain(&self, format: &CStr, dashes: &CStr, name: *const c_char) {
        // SAFETY: the type's promise, and the caller passes a C string.
        unsafe {
            if opterr != 0 && !self.is_quiet {
                fprintf(
                    stderr(),
                    format.as_ptr(),
                    *self.arguments,
                    dashes.as_ptr(),
                    name,
                );
            }
        }
    }

    fn missing_value(&self) -> c_int {
        if self.is_quiet { b':'.into() } else { MISTAKE }
    }

    /// Moves the skipped arguments behind the options that have come since.
    unsafe fn gather(&self) {
        // SAFETY: the type's promise, and these arguments lie before `optind`.
        unsafe {
            let index = optind as usize;
            let (start, end) = (SKIPPED.0.min(index), SKIPPED.1.min(index));
            for next in (end..index).filter(|_| start < end) {
                let (place, moved) = (
                    self.arguments.add(start + next - end),
                    *self.arguments.add(next),
                );
                place.add(1).copy_from(place, end - start);
                *place = moved;
            }
            SKIPPED = (index - (end - start), index);
        }
    }

    /// `order` is `+` to stop at an argument that is no option, or `-` to return it.
    unsafe fn next(&self, order: u8) -> c_int {
        // SAFETY: the type's promise, and no byte is read after a NUL.
        unsafe {
            if !LETTERS.is_null() && *LETTERS != 0 {
                return self.letter();
            }
            self.gather();
            while let Some(argument) = self.take() {
                let byte = |at| *argument.add(at) as u8;
                if byte(0) != b'-' || byte(1) == 0 {
                    match order {
                        b'+' => return (optind -= 1, -1).1,
                        b'-' => return (optarg = argument, 1).1,
                        _ => SKIPPED.1 += 1,
                    }
                    continue;
                }
                if byte(1) == b'-' && byte(2) == 0 {
                    self.gather();
                    break;
                }
                let is_short = !strchr(self.short, byte(1).into()).is_null();
                let long = match byte(1) {
                    _ if self.long.is_null() => None,
                    b'-' => self.word(argument.add(2), c"--", false),
                    _ if self.is_long_only && (byte(2) != 0 || !is_short) => {
                        self.word(argument.add(1), c"-", is_short)
                    }
                    _ => None,
                };
                return long.unwrap_or_else(|| {
                    (LETTERS, optind) = (argument.add(1), optind - 1);
                    self.letter()
                });
            }
            optind = SKIPPED.0 as c_int;
            -1
        }
    }

    unsafe fn letter(&self) -> c_int {
        // SAFETY: the type's promise, and no byte is read after a NUL.
        unsafe {
            let (letter, rest) = (*LETTERS, LETTERS.add(1));
            let (known, name) = (strchr(self.short, letter.into()), [letter, 0]);
            LETTERS = rest;
            optind += c_int::from(*rest == 0);
            if known.is_null() || matches!(letter as u8, b':' | b';') {
                self.complain(c"%s: invalid option -- '%s%s'\n", c"", name.as_ptr());
                optopt = letter.into();
                return MISTAKE;
            }
            if *known.add(1) as u8 == b':' {
                LETTERS = null_mut();
                if *rest != 0 {
                    (optarg, optind) = (rest, optind + 1);
                } else if *known.add(2) as u8 != b':' {
                    let Some(value) = self.take() else {
                        self.complain(
                            c"%s: option requires an argument -- '%s%s'\n",
                            c"",
                            name.as_ptr(),
                        );
                        optopt = letter.into();
                        return self.missing_value();
                    };
                    optarg = value;
                }
            }
            letter.into()
        }
    }

    /// `None` if no long option starts so, and it `may_be_short`.
    unsafe fn word(&self, word: *mut c_char, dashes: &CStr, may_be_short: bool) -> Option<c_int> {
        // SAFETY: the type's promise: the list has C strings up to a null.
        unsafe {
            let len = strcspn(word, c"=".as_ptr());
            let all = (0..).map(|index| (index, *self.long.add(index as usize)));
            let matching = all
                .take_while(|(_, each)| !each.name.is_null())
                .filter(|(_, each)| strncmp(each.name, word, len) == 0);
            let exact = matching.clone().find(|(_, each)| strlen(each.name) == len);
            let Some((index, chosen)) = exact.or(matching.clone().next()) else {
                return (!may_be_short).then(|| {
                    self.complain(c"%s: unrecognized option '%s%s'\n", dashes, word);
                    (optopt = 0, MISTAKE).1
                });
            };
            let meaning = |each: &option| (each.has_arg, each.flag, each.val);
            let rivals = matching
                .skip(1)
                .filter(|(_, each)| self.is_long_only || meaning(each) != meaning(&chosen));
            if exact.is_none() && rivals.clone().next().is_some() {
                self.complain(
                    c"%s: option '%s%s' is ambiguous; possibilities:",
                    dashes,
                    word,
                );
                for (_, each) in [(index, chosen)].into_iter().chain(rivals) {
                    self.complain(c"%.0s '%s%s'", dashes, each.name);
                }
                self.complain(c"%.0s%.0s%.0s\n", dashes, word);
                return Some((optopt = 0, MISTAKE).1);
            }
            match (*word.add(len) != 0, chosen.has_arg) {
                (true, no_argument) => {
                    self.complain(
                        c"%s: option '%s%s' doesn't allow an argument\n",
                        dashes,
                        chosen.name,
                    );
                    return Some((optopt = chosen.val, MISTAKE).1);
                }
                (true, _) => optarg = word.add(len + 1),
                (false, required_argument) => match self.take() {
                    Some(value) => optarg = value,
                    None => {
                        self.complain(
                            c"%s: option '%s%s' requires an argument\n",
                            dashes,
                            chosen.name,
                        );
                        return Some((optopt = chosen.val, self.missing_value()).1);
                    }
                },
                (false, _) => {}
            }
            self.found
                .as_mut()
                .into_iter()
                .for_each(|found| *found = index);
            Some(
                chosen
                    .flag
                    .as_mut()
                    .map_or(chosen.val, |flag| (*flag = chosen.val, 0).1),
            )
        }
    }
}

/// # Safety
/// As for [`getopt_long`].
#[cold]
#[optimize(size)]
unsafe fn parse(
    count: c_int,
    arguments: *const *mut c_char,
    mut short: *const c_char,
    long: *const option,
    found: *mut c_int,
    is_long_only: bool,
) -> c_int {
    // SAFETY: the caller's promise. GNU's `getopt` changes the list, whatever its type says.
    unsafe {
        if optind == 0 {
            (optind, LETTERS, SKIPPED) = (1, null_mut(), (1, 1));
        }
        let order = match *short as u8 {
            prefix @ (b'+' | b'-') => (short = short.add(1), prefix).1,
            _ if getenv(c"POSIXLY_CORRECT".as_ptr()).is_null() => 0,
            _ => b'+',
        };
        optarg = null_mut();
        let (count, is_quiet) = (count.max(0) as usize, *short as u8 == b':');
        Parser {
            count,
            arguments: arguments.cast_mut(),
            short,
            long,
            found,
            is_quiet,
            is_long_only,
        }
        .next(order)
    }
}

/// The next option's letter, `?` for a mistake, or -1 at the end.
pub unsafe extern "C" fn getopt(
    count: c_int,
    arguments: *const *mut c_char,
    short: *const c_char,
) -> c_int {
    // SAFETY: the rules are the same.
    unsafe { getopt_long(count, arguments, short, null(), null_mut()) }
}

/// As `getopt`, with long options too. It stores the index of one that it finds, unless that place is null.
pub unsafe extern "C" fn getopt_long(
    count: c_int,
    arguments: *const *mut c_char,
    short: *const c_char,
    long: *const option,
    found: *mut c_int,
) -> c_int {
    // SAFETY: the caller passes that many C strings, another, and null or a list that ends with a null name.
    unsafe { parse(count, arguments, short, long, found, false) }
}

/// As `getopt_long`, where one dash is enough for a long option.
pub unsafe extern "C" fn getopt_long_only(
    count: c_int,
    arguments: *const *mut c_char,
    short: *const c_char,
    long: *const option,
    found: *mut c_int,
) -> c_int {
    // SAFETY: the rules are the same.
    unsafe { parse(count, arguments, short, long, found, true) }
}
