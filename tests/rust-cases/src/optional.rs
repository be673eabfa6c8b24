//! Calls with the types that wavelibc sends as they are only under a cargo feature.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use glam::{Affine2, Affine3A, DQuat, IVec2, Mat2, Mat3A, Mat4, UVec4, Vec3, Vec3A};
use half::{bf16, f16};
use num_complex::Complex;
use wavelibc::Format;

use super::values::Seed;

#[derive(Debug, Format)]
struct Body {
    name: String,
    position: Vec3,
    mass: Box<f16>,
}

pub fn from_alloc(seed: &mut Seed) {
    let text = String::from(seed.any::<&str>());
    let list: Vec<Option<u8>> = (0..seed.below(4)).map(|_| seed.any()).collect();
    case!("{text:>8.3} {text:?} {list:#?} {}", Cow::from(&*text));
    let number: i16 = seed.any();
    let (boxed, counted) = (Box::<str>::from(&*text), Rc::new(seed.any::<f32>()));
    case!(
        "{boxed} {counted:.2} {:x?} {:?}",
        Arc::new(number),
        Cow::from(&list[..])
    );
    let body = Body {
        name: text,
        position: Vec3::from_array(seed.any()),
        mass: Box::new(f16::from_bits(seed.any())),
    };
    case!("{body:#.1?}");
}

pub fn from_glam(seed: &mut Seed) {
    let (turn, middle) = (
        DQuat::from_array(seed.any()),
        Mat3A::from_cols_array(&seed.any()),
    );
    let (vector, aligned) = (Vec3::from_array(seed.any()), Vec3A::from_array(seed.any()));
    case!("{vector} {vector:+#12.2} {vector:?} {aligned:+8.1?} {aligned:#?}");
    let (signed, unsigned) = (IVec2::from_array(seed.any()), UVec4::from_array(seed.any()));
    case!("{signed:6.1} {signed:x?} {unsigned} {:.3}", turn);
    let (small, large) = (
        Mat2::from_cols_array(&seed.any()),
        Mat4::from_cols_array(&seed.any()),
    );
    case!("{small} {small:#?} {large:.1} {:?}", middle);
    let (plane, space) = (
        Affine2::from_cols_array(&seed.any()),
        Affine3A::from_cols_array(&seed.any()),
    );
    case!("{plane:?} {plane} {space:.2} {space:.0?}");
}

pub fn from_half_and_num_complex(seed: &mut Seed) {
    let (half, brain) = (f16::from_bits(seed.any()), bf16::from_bits(seed.any()));
    case!("{half} {half:+9.2?} {brain:?} {brain:<12}|");
    let single = Complex::<f32>::new(seed.any(), seed.any());
    let double = Complex::<f64>::new(seed.any(), seed.any());
    case!(
        "{single} {single:+.2} {single:*<30.1} {double:#040} {double:?} {:#?}",
        Complex::new(1, -2)
    );
}
