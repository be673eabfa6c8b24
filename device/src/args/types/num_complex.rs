//! num-complex's numbers.

use core::fmt::Debug;

use num_complex::Complex;
use wavelibc_wire::value::Tag;

use crate::args::format::sent_as;
use crate::args::parts::{Borrowed, Known, Tagged, known};
use crate::args::styles::displayed;
use crate::args::{Format, Pair};

sent_as! {
    [T: Format + Debug] Complex<T> => Known<Pair<Borrowed<T>, Borrowed<T>>>, |number| {
        known!("Complex{re,im}", Pair(Borrowed::new(&number.re), Borrowed::new(&number.im)))
    };
}

displayed! {
    [] Complex<f32>, |number| Tagged(Tag::Complex, Pair(number.re, number.im));
    [] Complex<f64>, |number| Tagged(Tag::Complex, Pair(number.re, number.im));
}
