//! Parts of the libc that other code serves only in a program that uses them.
//!
//! The builder's pass `parts` answers each question with a constant, and deletes the declarations.

/// Declares that the function which calls this needs the part.
macro_rules! uses {
    ($part:ident) => {{
        // SAFETY: the builder deletes each call.
        unsafe extern "C" {
            #[link_name = concat!("__wavelibc_uses_", stringify!($part))]
            safe fn uses();
        }
        uses()
    }};
}

/// Whether any function of the finished program needs the part.
macro_rules! is_used {
    ($part:ident) => {{
        // SAFETY: the builder replaces each call with its result.
        unsafe extern "C" {
            #[link_name = concat!("__wavelibc_is_used_", stringify!($part))]
            safe fn is_used() -> bool;
        }
        is_used()
    }};
}

pub(crate) use {is_used, uses};
