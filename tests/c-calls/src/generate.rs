//! Seeded calls of `printf`. The GPU suite compiles some of them into kernels.

use fastrand::Rng;

#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    Int(i32),
    /// For `%c`.
    Char(i32),
    Long(i64),
    /// The bits of an `f32`, which C promotes.
    Single(u32),
    /// The bits of an `f64`.
    Double(u64),
    Pointer(u64),
    String(Option<Vec<u8>>),
    Wide(Option<Vec<u32>>),
    Vector {
        size: usize,
        float: bool,
        bits: Vec<u64>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Number {
    Absent,
    /// A dot with no digits.
    Empty,
    Written(i32),
    Star(i32),
}

#[derive(Clone, Debug)]
pub struct Conversion {
    pub before: Vec<u8>,
    pub flags: String,
    pub width: Number,
    pub precision: Number,
    pub length: String,
    pub letter: char,
    pub value: Arg,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub conversions: Vec<Conversion>,
    pub tail: Vec<u8>,
    /// If the arguments are numbered, the seed of their order.
    pub shuffle: Option<u64>,
}

impl Call {
    pub fn random(rng: &mut Rng) -> Self {
        let mut conversions: Vec<Conversion> = Vec::new();
        for _ in 0..pick(rng, &[0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 7]) {
            let fresh = conversion(rng);
            conversions.push(match conversions.last() {
                Some(last) if rng.u8(..8) == 0 => Conversion {
                    width: fresh.width,
                    precision: fresh.precision,
                    ..last.clone()
                },
                _ => fresh,
            });
        }
        Self {
            conversions,
            tail: literal(rng),
            shuffle: (rng.u8(..5) == 0).then(|| rng.u64(..)),
        }
    }

    /// The format and its arguments.
    pub fn spell(&self) -> (Vec<u8>, Vec<Arg>) {
        let mut args = Vec::new();
        for conversion in &self.conversions {
            for number in [conversion.width, conversion.precision] {
                if let Number::Star(value) = number {
                    args.push(Arg::Int(value));
                }
            }
            args.push(conversion.value.clone());
        }
        if let Some(seed) = self.shuffle {
            for arg in std::mem::take(&mut args) {
                if !args.contains(&arg) {
                    args.push(arg);
                }
            }
            Rng::with_seed(seed).shuffle(&mut args);
        }
        let position = |wanted: &Arg| match self.shuffle {
            Some(_) => format!(
                "{}$",
                1 + args.iter().position(|arg| arg == wanted).unwrap()
            ),
            None => String::new(),
        };
        let number = |dot: &str, number| match number {
            Number::Absent => String::new(),
            Number::Empty => dot.to_owned(),
            Number::Written(value) => format!("{dot}{value}"),
            Number::Star(value) => format!("{dot}*{}", position(&Arg::Int(value))),
        };
        let mut format = Vec::new();
        for Conversion {
            before,
            flags,
            width,
            precision,
            length,
            letter,
            value,
        } in &self.conversions
        {
            let (position, width, precision) =
                (position(value), number("", *width), number(".", *precision));
            format.extend(before);
            format.extend(format!("%{position}{flags}{width}{precision}{length}{letter}").bytes());
        }
        format.extend(&self.tail);
        (format, args)
    }
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn letter(rng: &mut Rng, letters: &str) -> char {
    pick(rng, letters.as_bytes()).into()
}

fn literal(rng: &mut Rng) -> Vec<u8> {
    let texts: [&[u8]; 9] = [
        b"",
        b"",
        b" ",
        b"x=",
        b"%%",
        b"\n",
        b"\xc3\xa9\xff",
        b"sixteen bytes...",
        b"100%% of seventeen",
    ];
    pick(rng, &texts).to_vec()
}

fn conversion(rng: &mut Rng) -> Conversion {
    let (length, letter, value) = match rng.u8(..20) {
        0..=2 => (
            pick(rng, &["", "", "h", "hh"]).into(),
            letter(rng, "ddiuoxXbB"),
            Arg::Int(integer(rng) as i32),
        ),
        3..=4 => (
            pick(rng, &["l", "ll", "j", "z", "t"]).into(),
            letter(rng, "diuoxXbB"),
            Arg::Long(integer(rng)),
        ),
        5..=10 => (
            pick(rng, &["", "", "l", "L"]).into(),
            letter(rng, "fffFeeEggGaA"),
            Arg::Double(float(rng).to_bits()),
        ),
        11..=12 => (
            String::new(),
            letter(rng, "ffega"),
            Arg::Single((float(rng) as f32).to_bits()),
        ),
        13 => (String::new(), 'c', Arg::Char(integer(rng) as i32)),
        14 => (String::new(), 'p', Arg::Pointer(integer(rng) as u64)),
        15..=16 => (
            String::new(),
            's',
            Arg::String(string(
                rng,
                |rng| if rng.bool() { rng.u8(1..) } else { b'%' },
            )),
        ),
        17 => {
            let (letter, value) = if rng.bool() {
                ('c', Arg::Int(wide(rng) as i32))
            } else {
                ('s', Arg::Wide(string(rng, wide)))
            };
            if rng.u8(..8) == 0 {
                (String::new(), letter.to_ascii_uppercase(), value)
            } else {
                ("l".into(), letter, value)
            }
        }
        _ => vector(rng),
    };
    let plain = rng.u8(..4) == 0;
    let flags = (0..if plain { 0 } else { rng.u8(..4) })
        .map(|_| self::letter(rng, "-+ #00'"))
        .collect();
    let width = match rng.u8(..6) {
        0..=1 if !plain => Number::Written(rng.i32(1..40)),
        2 if !plain => Number::Star(rng.i32(-40..40)),
        _ => Number::Absent,
    };
    let precision = match rng.u8(..32) {
        0..=11 => Number::Written(rng.i32(0..22)),
        12..=15 => Number::Star(rng.i32(-3..30)),
        16 => Number::Written(rng.i32(20..120)),
        17 => Number::Written(rng.i32(300..1200)),
        18 => Number::Empty,
        _ => Number::Absent,
    };
    Conversion {
        before: literal(rng),
        flags,
        width,
        precision,
        length,
        letter,
        value,
    }
}

fn vector(rng: &mut Rng) -> (String, char, Arg) {
    let is_float = rng.bool();
    let (length, size) = pick(
        rng,
        &[("hh", 1), ("h", 2), ("hl", 4), ("l", 8)][usize::from(is_float)..],
    );
    let lanes = pick(rng, &[2, 2, 3, 3, 4, 4, 8, 16]);
    let element = |_| match (is_float, size) {
        (true, 2) => rng.u16(..).into(),
        (true, 4) => (float(rng) as f32).to_bits().into(),
        (true, _) => float(rng).to_bits(),
        _ => integer(rng) as u64 & u64::MAX >> (64 - 8 * size),
    };
    let bits = (0..lanes).map(element).collect();
    let letter = letter(rng, if is_float { "fFeEgGaA" } else { "diouxX" });
    (
        format!("v{lanes}{length}"),
        letter,
        Arg::Vector {
            size,
            float: is_float,
            bits,
        },
    )
}

fn integer(rng: &mut Rng) -> i64 {
    match rng.u8(..8) {
        0 => 0,
        1 => (1i64 << pick(rng, &[7, 8, 15, 16, 31, 32, 63])).wrapping_add(rng.i64(-1..=1)),
        2 => 10i64.pow(rng.u32(..19)) + rng.i64(-1..=1),
        _ => rng.i64(..) >> rng.u32(..64),
    }
}

/// Favours the values where rounding is hard: ties, their neighbours and carries into a new digit.
fn float(rng: &mut Rng) -> f64 {
    let parse = |text: String| text.parse::<f64>().unwrap();
    let magnitude = match rng.u8(..12) {
        0 => pick(
            rng,
            &[
                0.0,
                f64::INFINITY,
                f64::NAN,
                f64::MAX,
                f64::MIN_POSITIVE,
                5e-324,
                1.0,
                0.5,
            ],
        ),
        1..=2 => f64::from_bits(rng.u64(..1 << 63)),
        3 => f64::from_bits(rng.u64(..) >> rng.u32(12..64)),
        4..=5 => (rng.u64(..) >> rng.u32(30..64)) as f64 / (1u64 << rng.u32(..24)) as f64,
        6 => parse(format!(
            "{}5e{}",
            rng.u32(..) >> rng.u32(..32),
            rng.i32(-25..15)
        )),
        7 => parse(format!(
            "{}{}e{}",
            "9".repeat(rng.usize(1..18)),
            rng.u8(4..7),
            rng.i32(-24..4)
        )),
        8 => parse(format!("1e{}", rng.i32(-323..309))),
        9 => 2f64.powi(rng.i32(-130..130)),
        _ => rng.f64() * 10f64.powi(rng.i32(-8..22)),
    };
    let nudged = match rng.u8(..12) {
        0 => magnitude.next_up(),
        1 => magnitude.next_down(),
        _ => magnitude,
    };
    if rng.u8(..3) == 0 { -nudged } else { nudged }
}

fn string<T>(rng: &mut Rng, unit: impl Fn(&mut Rng) -> T) -> Option<Vec<T>> {
    (rng.u8(..10) > 0).then(|| (0..rng.u8(..20)).map(|_| unit(rng)).collect())
}

fn wide(rng: &mut Rng) -> u32 {
    match rng.u8(..100) {
        0 => pick(rng, &[0xd800, 0xdfff, 0x8000_0000, u32::MAX]),
        1..=9 => pick(
            rng,
            &[
                0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x1_0000, 0x10_ffff, 0x11_0000, 0x20_0000,
                0x400_0000,
            ],
        ),
        _ => (rng.u32(..0x11_0000) >> pick(rng, &[0, 5, 10, 14])).max(1),
    }
}
