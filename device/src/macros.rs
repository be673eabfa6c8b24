//! The printing macros. They parse the expressions and leave the format to `wavelibc-macros`.

/// Prints to standard output with a C format that is checked at compile time.
///
/// Arguments are evaluated once, in order. The wave does not wait for the host, so the macro has
/// no count to return: it evaluates to `()`.
///
/// | Conversion | Argument |
/// |---|---|
/// | `d i u o x X b B`, also with `hh` or `h` | an integer of up to 32 bits, of either sign |
/// | the same with `l ll j z t` | an integer of up to 64 bits, of either sign |
/// | `f F e E g G a A` | `f32` or `f64` |
/// | `c`, `lc` | an integer of up to 32 bits, or a `char`, which prints as UTF-8 |
/// | `s` | `&str`, `&CStr`, `&[u8]`, or an `Option` of one |
/// | `ls` | a slice or array of `char`, `u32` or `i32`, or an `Option` of one |
/// | `p` | a raw pointer, a reference or a `NonNull` |
/// | `*` | `i32` |
/// | `v4hlf` and the other vectors | an array; halves are `u16` bit patterns |
///
/// ```
/// wavelibc::printf!("i=%d x=%.2f %s %v2hlx\n", 7, 0.5f32, "text", [10, 11]);
/// ```
#[macro_export]
macro_rules! printf {
    ($format:expr $(, $argument:expr)* $(,)?) => {
        $crate::__private::c_call!($crate, $crate::stdout(), $format $(, $argument)*)
    };
}

/// Like [`printf!`], but prints to a [`Stream`](crate::Stream).
///
/// ```
/// wavelibc::fprintf!(wavelibc::stderr(), "bad %s\n", "input");
/// ```
#[macro_export]
macro_rules! fprintf {
    ($stream:expr, $format:expr $(, $argument:expr)* $(,)?) => {
        $crate::__private::c_call!($crate, $stream, $format $(, $argument)*)
    };
}

/// Prints to standard output, as `std::print!` does.
///
/// Types that implement [`Format`](trait@crate::Format) are sent as they are. Others are formatted
/// on the device, which links `core::fmt` into the kernel.
#[macro_export]
macro_rules! print {
    ($format:expr $(, $argument:expr)* $(,)?) => {
        $crate::__private::rust_call!($crate, (print_to, $crate::stdout()), Rust, "", $format, "" $(, $argument)*)
    };
}

/// Prints a line to standard output, as `std::println!` does.
///
/// ```
/// let (i, x) = (7, 0.5f32);
/// wavelibc::println!("i={i} x={x:.3} {:?}", (Some('a'), [1, 2]));
/// ```
#[macro_export]
macro_rules! println {
    () => {
        $crate::print!("\n")
    };
    ($format:expr $(, $argument:expr)* $(,)?) => {
        $crate::__private::rust_call!($crate, (print_to, $crate::stdout()), Rust, "", $format, "\n" $(, $argument)*)
    };
}

/// Prints to standard error, as `std::eprint!` does.
#[macro_export]
macro_rules! eprint {
    ($format:expr $(, $argument:expr)* $(,)?) => {
        $crate::__private::rust_call!($crate, (print_to, $crate::stderr()), Rust, "", $format, "" $(, $argument)*)
    };
}

/// Prints a line to standard error, as `std::eprintln!` does.
#[macro_export]
macro_rules! eprintln {
    () => {
        $crate::eprint!("\n")
    };
    ($format:expr $(, $argument:expr)* $(,)?) => {
        $crate::__private::rust_call!($crate, (print_to, $crate::stderr()), Rust, "", $format, "\n" $(, $argument)*)
    };
}

/// Prints to a [`Stream`](crate::Stream), and gives `Ok(())`: the wave does not wait for the host.
///
/// With any other destination it does what `core::write!` does.
///
/// ```
/// wavelibc::write!(wavelibc::stderr(), "{:>4}", 7)?;
/// # core::fmt::Result::Ok(())
/// ```
#[macro_export]
macro_rules! write {
    ($destination:expr, $format:expr $(, $argument:expr)* $(,)?) => {
        $crate::__private::rust_call!($crate, (write_fmt, $destination), Rust, "", $format, "" $(, $argument)*)
    };
}

/// Like [`write!`](crate::write!), with a newline.
#[macro_export]
macro_rules! writeln {
    ($destination:expr $(,)?) => {
        $crate::write!($destination, "\n")
    };
    ($destination:expr, $format:expr $(, $argument:expr)* $(,)?) => {
        $crate::__private::rust_call!($crate, (write_fmt, $destination), Rust, "", $format, "\n" $(, $argument)*)
    };
}

/// Prints an expression, its place and its value to standard error and returns the value, as
/// `std::dbg!` does.
///
/// ```
/// assert_eq!(wavelibc::dbg!(2 + 3) * 2, 10);
/// ```
#[macro_export]
macro_rules! dbg {
    () => {
        $crate::__private::rust_call!($crate, (print_to, $crate::stderr()), Located, "", "", "\n")
    };
    ($value:expr $(,)?) => {
        // `match` keeps the expression's temporaries alive.
        match $value {
            value => {
                $crate::__private::rust_call!(
                    $crate, (print_to, $crate::stderr()), Located, concat!(" ", stringify!($value), " = "), "{:#?}", "\n", value
                );
                value
            }
        }
    };
    ($($value:expr),+ $(,)?) => {
        ($($crate::dbg!($value)),+,)
    };
}

/// Unless the condition holds, reports it or the message and ends the kernel. On the CPU it panics.
///
/// ```
/// let (index, len) = (3, 4);
/// wavelibc::assert!(index < len, "{index} is not below {len}");
/// ```
#[macro_export]
macro_rules! assert {
    ($condition:expr $(,)?) => {
        match $condition {
            true => {}
            false => $crate::__private::rust_call!(
                $crate, (fail_with), Rust, concat!("assertion failed: ", stringify!($condition)), "", ""
            ),
        }
    };
    ($condition:expr, $format:expr $(, $argument:expr)* $(,)?) => {
        match $condition {
            true => {}
            false => $crate::__private::rust_call!($crate, (fail_with), Rust, "", $format, "" $(, $argument)*),
        }
    };
}

/// Like [`assert!`](crate::assert!) for `left == right`, and shows both values.
#[macro_export]
macro_rules! assert_eq {
    ($left:expr, $right:expr $(,)?) => {
        $crate::__compare!($left, ==, $right, "assertion `left == right` failed", "")
    };
    ($left:expr, $right:expr, $($message:expr),+ $(,)?) => {
        $crate::__compare!($left, ==, $right, "assertion `left == right` failed: ", $($message),+)
    };
}

/// Like [`assert!`](crate::assert!) for `left != right`, and shows both values.
#[macro_export]
macro_rules! assert_ne {
    ($left:expr, $right:expr $(,)?) => {
        $crate::__compare!($left, !=, $right, "assertion `left != right` failed", "")
    };
    ($left:expr, $right:expr, $($message:expr),+ $(,)?) => {
        $crate::__compare!($left, !=, $right, "assertion `left != right` failed: ", $($message),+)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __compare {
    ($left:expr, $operator:tt, $right:expr, $heading:literal, $format:expr $(, $argument:expr)*) => {
        match (&$left, &$right) {
            (left, right) => {
                if !(*left $operator *right) {
                    $crate::__private::rust_call!(
                        $crate, (fail_with), Rust, $heading, $format, "\n  left: {__left:?}\n right: {__right:?}"
                        $(, $argument)*, __left = *left, __right = *right
                    )
                }
            }
        }
    };
}

/// Describes a call site or a shape, and evaluates to its `Site`.
#[doc(hidden)]
#[macro_export]
macro_rules! __site {
    ($kind:ident, $text:expr, $file:expr, $line:expr, $column:expr) => {{
        const DESCRIPTOR: $crate::__private::Descriptor<'static> = $crate::__private::Descriptor {
            kind: $crate::__private::Kind::$kind,
            text: $text,
            file: $file,
            line: $line,
            column: $column,
        };
        $crate::__intern!($kind, DESCRIPTOR)
    }};
}

#[cfg(all(gpu, not(llvm_rpc), not(feature = "no-print")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __intern {
    (C, $descriptor:ident) => {
        $crate::__intern!(@id $descriptor)
    };
    (Shape, $descriptor:ident) => {
        $crate::__intern!(@id $descriptor)
    };
    ($kind:ident, $descriptor:ident) => {{
        #[unsafe(link_section = ".AMDGPU.comment.wavelibc")]
        static MARK: [u8; $crate::__private::MARK_LEN] = $descriptor.on_device_mark();
        ($crate::__intern!(@id $descriptor), &raw const MARK)
    }};
    (@id $descriptor:ident) => {{
        // An attribute cannot name `wavelibc_wire::site::SECTION`.
        #[unsafe(link_section = ".AMDGPU.comment.wavelibc")]
        #[used]
        static BYTES: [u8; $descriptor.encoded_len()] = $descriptor.encode();
        const SITE: $crate::__private::Site = $descriptor.id();
        SITE
    }};
}

#[cfg(llvm_rpc)]
#[doc(hidden)]
#[macro_export]
macro_rules! __intern {
    (C, $descriptor:ident) => {
        $descriptor.text
    };
    (Shape, $descriptor:ident) => {
        const { $descriptor.id() }
    };
}

#[cfg(all(gpu, feature = "no-print"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __intern {
    ($kind:ident, $descriptor:ident) => {
        const { $descriptor.id() }
    };
}

#[cfg(not(gpu))]
#[doc(hidden)]
#[macro_export]
macro_rules! __intern {
    ($kind:ident, $descriptor:ident) => {{
        static BYTES: [u8; $descriptor.encoded_len()] = $descriptor.encode();
        $crate::__private::Site {
            id: const { $descriptor.id() },
            descriptor: &BYTES,
        }
    }};
}
