//! Arguments as data.

/// One argument of a call, with its type.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A signed integer.
    Signed(i128),
    /// An unsigned integer.
    Unsigned(u128),
    /// A float that travelled as 32 bits or fewer.
    F32(f32),
    /// A float that travelled as 64 bits.
    F64(f64),
    /// A `bool`.
    Bool(bool),
    /// A string or a character, as printed. It need not be UTF-8.
    Text(Vec<u8>),
    /// An address.
    Pointer(u64),
    /// A null string.
    Null,
    /// A vector, array, slice or tuple.
    List(Vec<Value>),
    /// A struct or an enum's variant, `Option` and `Result` included.
    Named {
        /// The name of the struct or variant.
        name: String,
        /// Its fields, with their names unless they are numbered.
        fields: Vec<(Option<String>, Value)>,
    },
}
