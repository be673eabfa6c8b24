//! The host's clocks.

use crate::sys::c::{self, Timespec};
use crate::time::Duration;

const SECOND: i128 = 1_000_000_000;

/// The fields have the names that Linux shows.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct SystemTime {
    tv_sec: i64,
    tv_nsec: u32,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(SystemTime);

pub const UNIX_EPOCH: SystemTime = SystemTime {
    tv_sec: 0,
    tv_nsec: 0,
};

fn read(clock: i32) -> SystemTime {
    let mut time = Timespec::default();
    assert!(
        c::clock_gettime(clock, &mut time) == 0,
        "the host has no clock"
    );
    SystemTime::of(time)
}

impl SystemTime {
    pub const MAX: Self = Self {
        tv_sec: i64::MAX,
        tv_nsec: SECOND as u32 - 1,
    };
    pub const MIN: Self = Self {
        tv_sec: i64::MIN,
        tv_nsec: 0,
    };

    pub fn now() -> Self {
        read(0)
    }

    pub fn of(time: Timespec) -> Self {
        Self {
            tv_sec: time.seconds,
            tv_nsec: time.nanoseconds as u32,
        }
    }

    pub fn for_c(self) -> Timespec {
        Timespec {
            seconds: self.tv_sec,
            nanoseconds: self.tv_nsec.into(),
        }
    }

    pub fn sub_time(&self, other: &Self) -> Result<Duration, Duration> {
        let (early, late) = (self.min(other), self.max(other));
        let seconds = late.tv_sec.abs_diff(early.tv_sec);
        let gap = Duration::new(seconds, late.tv_nsec) - Duration::new(0, early.tv_nsec);
        if self >= other { Ok(gap) } else { Err(gap) }
    }

    pub fn checked_add_duration(&self, time: &Duration) -> Option<Self> {
        self.moved(time, 1)
    }

    pub fn checked_sub_duration(&self, time: &Duration) -> Option<Self> {
        self.moved(time, -1)
    }

    fn moved(&self, time: &Duration, sign: i128) -> Option<Self> {
        let part = i128::from(self.tv_nsec) + sign * i128::from(time.subsec_nanos());
        let carry = i128::from(part >= SECOND) - i128::from(part < 0);
        let seconds = i128::from(self.tv_sec) + sign * i128::from(time.as_secs()) + carry;
        Some(Self {
            tv_sec: seconds.try_into().ok()?,
            tv_nsec: (part - carry * SECOND) as u32,
        })
    }
}

impl Instant {
    pub fn now() -> Self {
        Self(read(1))
    }

    pub fn checked_sub_instant(&self, other: &Self) -> Option<Duration> {
        self.0.sub_time(&other.0).ok()
    }

    pub fn checked_add_duration(&self, time: &Duration) -> Option<Self> {
        self.0.moved(time, 1).map(Self)
    }

    pub fn checked_sub_duration(&self, time: &Duration) -> Option<Self> {
        self.0.moved(time, -1).map(Self)
    }
}
