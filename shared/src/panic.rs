//! Why a thread panicked, in a form that the device can send without `core::fmt`.

/// The bytes of a panic's third input: a reason's code in a word, then two 64-bit numbers.
pub const REASON_LEN: usize = 20;

macro_rules! reasons {
    ($($(#[$doc:meta])* $name:ident = $code:literal, $words:expr;)*) => {
        /// What follows a panic's message in its report.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum Reason { $($(#[$doc])* $name = $code,)* }

        impl Reason {
            /// The reason with this code.
            pub const fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// Its text, in `std`'s words. The two numbers go between the three parts, if it
            /// [has them](Self::has_numbers).
            #[inline(always)]
            pub const fn words(self) -> [&'static str; 3] {
                match self {
                    $(Self::$name => $words,)*
                }
            }
        }
    };
}

reasons! {
    /// The message says it all.
    Literal = 0, ["", "", ""];
    /// The message has values, which only `core::fmt` could print.
    Formatted = 1, ["(build with the feature `wavelibc/panic-message` to see the message)", "", ""];
    /// `unwrap` or `expect` of a `Result`: the message lacks the value.
    Error = 2, [": (build with the feature `wavelibc/panic-message` to see the value)", "", ""];
    /// A bounds check.
    Index = 3, ["index out of bounds: the len is ", " but the index is ", ""];
    /// A range starts beyond its slice.
    RangeStart = 4, ["range start index ", " out of range for slice of length ", ""];
    /// A range ends beyond its slice.
    RangeEnd = 5, ["range end index ", " out of range for slice of length ", ""];
    /// A range ends before it starts.
    RangeOrder = 6, ["slice index starts at ", " but ends at ", ""];
    /// Two slices differ in length.
    CopyLength = 7, ["copy_from_slice: source slice length (", ") does not match destination slice length (", ")"];
}

impl Reason {
    /// Whether it has numbers. It then has no message.
    #[inline(always)]
    pub const fn has_numbers(self) -> bool {
        self as u32 >= Self::Index as u32
    }
}
