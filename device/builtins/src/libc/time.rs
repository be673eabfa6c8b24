//! `<time.h>`, in UTC.

mod calendar;
mod clocks;
mod text;
