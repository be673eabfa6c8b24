//! What the builder's rewrites and Rust's float methods call. A program's own `sin` replaces none.

/// Defines functions under the names that the builder looks for.
macro_rules! builtins {
    ($(fn $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty $body:block)*) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("__wavelibc_builtin_", stringify!($name)))]
            extern "C" fn builtin($($parameter: $ty),*) -> $result $body
        };
    )*};
}

mod complex;
mod cpp;
mod math;
mod wide;
