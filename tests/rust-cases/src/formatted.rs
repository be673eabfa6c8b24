//! Calls with values that the device formats itself, in lanes that take different branches.

use core::cell::RefCell;
use core::fmt::{self, Debug, Display, Formatter, LowerHex};

use wavelibc::Format;

use super::values::{Arbitrary, Event, Seed};

/// Its `Display` pads, and its `Debug` has lines of its own and shows the options that it got.
#[derive(Clone, Copy)]
pub struct Celsius(pub i16);

impl Display for Celsius {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.0 {
            ..0 => f.pad("freezing ❄"),
            _ => Display::fmt(&self.0, f).and_then(|()| f.write_str(" °C")),
        }
    }
}

impl Debug for Celsius {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let options = (
            f.fill(),
            f.align(),
            f.width(),
            f.precision(),
            f.sign_plus(),
            f.sign_aware_zero_pad(),
        );
        writeln!(f, "{options:?}\n")?;
        f.debug_struct("Celsius")
            .field("degrees", &self.0)
            .finish_non_exhaustive()?;
        f.write_str(if self.0 % 2 == 0 { "\n" } else { "" })
    }
}

impl LowerHex for Celsius {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        LowerHex::fmt(&self.0, f)
    }
}

impl Arbitrary for Celsius {
    fn arbitrary(seed: &mut Seed) -> Self {
        Self(seed.any())
    }
}

/// Some of its fields travel as they are.
#[derive(Debug, Format)]
pub enum Reading<T> {
    Missing,
    Raw(T, &'static str),
    Checked {
        before: f64,
        value: Celsius,
        others: [Option<Celsius>; 2],
        after: Event,
    },
}

impl<T: Arbitrary> Arbitrary for Reading<T> {
    fn arbitrary(seed: &mut Seed) -> Self {
        match seed.below(4) {
            0 => Self::Missing,
            1 => Self::Raw(seed.any(), seed.any()),
            _ => Self::Checked {
                before: seed.any(),
                value: seed.any(),
                others: seed.any(),
                after: seed.any(),
            },
        }
    }
}

pub fn by_hand(seed: &mut Seed) {
    let (value, width, precision) = (seed.any::<Celsius>(), seed.below(16), seed.below(6));
    for _ in 0..seed.below(3) {
        case!(
            "{value} {value:*^width$.precision$}|{} {value:+08} {value:#06x}",
            1.5f32
        );
    }
    match seed.below(3) {
        0 => case!("{value:?} {value:é>7.2?}"),
        1 => case!("{:#?} {:#1$x?}", Some((value, 7u8)), width),
        _ => case!(
            "{:>9} {:?}",
            format_args!("{value}/{width}"),
            format_args!("as it is")
        ),
    }
}

pub fn as_fields(seed: &mut Seed) {
    let readings: [Reading<u8>; 2] = seed.any();
    case!("{:?} {}", readings[0], 'x');
    if seed.any() {
        case!("{readings:<+#5.1?}");
    }
}

/// Several hundred bytes, or none.
pub fn long_texts(seed: &mut Seed) {
    let (count, word) = (seed.below(150), seed.any::<&str>());
    let words = fmt::from_fn(|f| (0..count).try_for_each(|index| write!(f, "{index}{word},")));
    case!("<{words}> {:?} <{words}>", &[-3i64; 70][..count / 3]);
}

pub fn from_core(seed: &mut Seed) {
    let number: u16 = seed.any();
    let address = core::net::Ipv4Addr::from_bits(seed.any());
    case!(
        "{address:>16} {:?} {:#?}",
        u8::try_from(number),
        RefCell::new(number)
    );
    case!("{:4?}", core::sync::atomic::AtomicU16::new(number));
    case!(
        concat!("{} ", env!("CARGO_PKG_NAME"), " {name}"),
        number,
        name = address
    );
}
