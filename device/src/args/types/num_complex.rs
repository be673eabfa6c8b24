//! num-complex's numbers.

use num_complex::Complex;
use wavelibc_wire::value::Tag;

use crate::args::format::{Shown, proxies, shown};
use crate::args::parts::{Borrowed, Known, Tagged, known};
use crate::args::styles::displayed;
use crate::args::{Format, Pair};

proxies! {
    [T: Format] Complex<T> => Known<Pair<Borrowed<T>, Borrowed<T>>>, |number| {
        known!("Complex{re,im}", Pair(Borrowed::new(&number.re), Borrowed::new(&number.im)))
    };
}

shown! {
    [T: Format] Complex<T>, |number| Complex::new(Shown(&number.re), Shown(&number.im));
}

displayed! {
    [] Complex<f32>, |number| Tagged(Tag::Complex, Pair(number.re, number.im));
    [] Complex<f64>, |number| Tagged(Tag::Complex, Pair(number.re, number.im));
}
