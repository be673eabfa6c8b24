//! The calendar of `time.h`.

use std::mem;

use fastrand::Rng;
use wavelibc::libc::tm;

use crate::{ROUNDS, boundaries, boundary_ints, copied};

fn fields(date: &tm) -> [i32; 9] {
    [
        date.tm_sec,
        date.tm_min,
        date.tm_hour,
        date.tm_mday,
        date.tm_mon,
        date.tm_year,
        date.tm_wday,
        date.tm_yday,
        date.tm_isdst,
    ]
}

#[test]
fn seconds_become_glibcs_dates() {
    let (gmtime, asctime, difftime) = (both!(gmtime(_)), both!(asctime(_)), both!(difftime(_, _)));
    let mut random = Rng::with_seed(5);
    let usual = (0..ROUNDS).map(|_| random.i64(..) >> random.u32(20..40));
    for seconds in boundaries().chain(usual) {
        // SAFETY: no other test uses glibc's static date, and each result is null or valid.
        unsafe {
            gmtime.agree(seconds, |f| f(&raw const seconds).as_ref().map(fields));
            let date = (gmtime.glibcs)(&raw const seconds);
            asctime.agree(seconds, |f| copied(f(date)));
            difftime.agree(seconds, |f| [f(seconds, i64::MIN), f(i64::MAX, seconds)]);
        }
    }
}

#[test]
fn dates_out_of_range_are_put_right_as_by_glibc() {
    let (timegm, limits) = (both!(timegm(_)), boundary_ints().collect::<Vec<_>>());
    let mut random = Rng::with_seed(6);
    for _ in 0..ROUNDS {
        let mut field = || match random.u8(..8) {
            0 => *random.choice(&limits).unwrap(),
            _ => random.i32(-70..400),
        };
        let start = tm {
            tm_sec: field(),
            tm_min: field(),
            tm_hour: field(),
            tm_mday: field(),
            tm_mon: field(),
            tm_year: field(),
            // SAFETY: the fields are numbers and a pointer.
            ..unsafe { mem::zeroed() }
        };
        timegm.agree(fields(&start), |f| {
            let mut date = start;
            // SAFETY: the date is a local.
            (unsafe { f(&raw mut date) }, fields(&date))
        });
    }
}
