//! glam's vectors, quaternions and matrices. With `{}` they print as lists, which heed only the precision.

use glam::*;
use wavelibc_wire::value::Tag;

use crate::args::format::{leaves, shown};
use crate::args::parts::{SHAPE_SIZE, Tagged};
use crate::args::styles::displayed;
use crate::args::total;

/// The text of a shape for a type with these numbered or named fields.
macro_rules! shape {
    ($name:ident($first:ident $(, $field:ident)*)) => {
        concat!(stringify!($name), "(_" $(, shape!(@numbered $field))*, ")")
    };
    ($name:ident { $first:ident $(, $field:ident)* }) => {
        concat!(stringify!($name), "{", stringify!($first) $(, ",", stringify!($field))*, "}")
    };
    (@numbered $field:ident) => {
        ",_"
    };
}

/// Takes the fields of some types, each type with that of its fields, and the array that `{}` shows.
macro_rules! types {
    ($($fields:tt: $($name:ident $member:ty),* => |$value:ident| $list:expr;)*) => {$($(
        types!(@debug $name $member, $fields);
        displayed! { [] $name, |$value| Tagged(Tag::Plain, $list); }
    )*)*};
    (@debug $name:ident $member:ty, ($($field:ident),*)) => {
        types!(@encode $name, shape!($name($($field),*)), $($field $member),*);
    };
    (@debug $name:ident $member:ty, {$($field:ident),*}) => {
        types!(@encode $name, shape!($name {$($field),*}), $($field $member),*);
    };
    (@encode $name:ident, $shape:expr, $($field:ident $member:ty),*) => {
        leaves! {
            [] $name, total(&[SHAPE_SIZE $(, <$member>::SIZE)*]), |value, out| {
                out.shape(crate::__site!(Shape, $shape.as_bytes(), "", 0, 0));
                $(value.$field.encode(out);)*
            };
        }
        shown! { [] $name; }
    };
}

types! {
    (x, y): Vec2 f32, DVec2 f64, IVec2 i32, UVec2 u32 => |vector| vector.to_array();
    (x, y, z): Vec3 f32, Vec3A f32, DVec3 f64, IVec3 i32, UVec3 u32 => |vector| vector.to_array();
    (x, y, z, w): Vec4 f32, Quat f32, DVec4 f64, DQuat f64, IVec4 i32, UVec4 u32 => |vector| vector.to_array();
    {x_axis, y_axis}: Mat2 Vec2, DMat2 DVec2 => |matrix| matrix.to_cols_array_2d();
    {x_axis, y_axis, z_axis}: Mat3 Vec3, Mat3A Vec3A, DMat3 DVec3 => |matrix| matrix.to_cols_array_2d();
    {x_axis, y_axis, z_axis, w_axis}: Mat4 Vec4, DMat4 DVec4 => |matrix| matrix.to_cols_array_2d();
}

macro_rules! transforms {
    ($($name:ident { $matrix:ident: $matrix_type:ty, $translation:ident: $vector:ty })*) => {$(
        types!(@encode $name, shape!($name { $matrix, $translation }), $matrix $matrix_type, $translation $vector);
        displayed! { [] $name, |transform| Tagged(Tag::Plain, transform.to_cols_array_2d()); }
    )*};
}

transforms! {
    Affine2 { matrix2: Mat2, translation: Vec2 }
    Affine3 { matrix3: Mat3, translation: Vec3 }
    Affine3A { matrix3: Mat3A, translation: Vec3A }
    DAffine2 { matrix2: DMat2, translation: DVec2 }
    DAffine3 { matrix3: DMat3, translation: DVec3 }
}
