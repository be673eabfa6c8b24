//! What a host says about a character beyond ASCII, in the C.UTF-8 locale.

/// The names that C's `wctype` knows. A class's number is its index here, plus 1.
pub const CLASSES: [&core::ffi::CStr; 12] = [
    c"alnum", c"alpha", c"blank", c"cntrl", c"digit", c"graph", c"lower", c"print", c"punct",
    c"space", c"upper", c"xdigit",
];

// The questions other than those about a class.
/// `towlower`
pub const TO_LOWER: u32 = 16;
/// `towupper`
pub const TO_UPPER: u32 = 17;
/// `wcwidth`, plus 1.
pub const WIDTH: u32 = 18;
