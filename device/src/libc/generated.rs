//! Generated from `device/builtins` by the test `the_derived_rust_module_declares_the_same`.

use core::ffi::*;

use super::types::*;
#[cfg(gpu)]
use crate::Stream;

/// Operation not permitted.
pub const EPERM: c_int = 1;
/// No such file or directory.
pub const ENOENT: c_int = 2;
/// No such process.
pub const ESRCH: c_int = 3;
/// Interrupted system call.
pub const EINTR: c_int = 4;
/// Input/output error.
pub const EIO: c_int = 5;
/// No such device or address.
pub const ENXIO: c_int = 6;
/// Argument list too long.
pub const E2BIG: c_int = 7;
/// Exec format error.
pub const ENOEXEC: c_int = 8;
/// Bad file descriptor.
pub const EBADF: c_int = 9;
/// No child processes.
pub const ECHILD: c_int = 10;
/// Resource temporarily unavailable.
pub const EAGAIN: c_int = 11;
/// Cannot allocate memory.
pub const ENOMEM: c_int = 12;
/// Permission denied.
pub const EACCES: c_int = 13;
/// Bad address.
pub const EFAULT: c_int = 14;
/// Block device required.
pub const ENOTBLK: c_int = 15;
/// Device or resource busy.
pub const EBUSY: c_int = 16;
/// File exists.
pub const EEXIST: c_int = 17;
/// Invalid cross-device link.
pub const EXDEV: c_int = 18;
/// No such device.
pub const ENODEV: c_int = 19;
/// Not a directory.
pub const ENOTDIR: c_int = 20;
/// Is a directory.
pub const EISDIR: c_int = 21;
/// Invalid argument.
pub const EINVAL: c_int = 22;
/// Too many open files in system.
pub const ENFILE: c_int = 23;
/// Too many open files.
pub const EMFILE: c_int = 24;
/// Inappropriate ioctl for device.
pub const ENOTTY: c_int = 25;
/// Text file busy.
pub const ETXTBSY: c_int = 26;
/// File too large.
pub const EFBIG: c_int = 27;
/// No space left on device.
pub const ENOSPC: c_int = 28;
/// Illegal seek.
pub const ESPIPE: c_int = 29;
/// Read-only file system.
pub const EROFS: c_int = 30;
/// Too many links.
pub const EMLINK: c_int = 31;
/// Broken pipe.
pub const EPIPE: c_int = 32;
/// Numerical argument out of domain.
pub const EDOM: c_int = 33;
/// Numerical result out of range.
pub const ERANGE: c_int = 34;
/// Resource deadlock avoided.
pub const EDEADLK: c_int = 35;
/// File name too long.
pub const ENAMETOOLONG: c_int = 36;
/// No locks available.
pub const ENOLCK: c_int = 37;
/// Function not implemented.
pub const ENOSYS: c_int = 38;
/// Directory not empty.
pub const ENOTEMPTY: c_int = 39;
/// Too many levels of symbolic links.
pub const ELOOP: c_int = 40;
/// No message of desired type.
pub const ENOMSG: c_int = 42;
/// Identifier removed.
pub const EIDRM: c_int = 43;
/// Channel number out of range.
pub const ECHRNG: c_int = 44;
/// Level 2 not synchronized.
pub const EL2NSYNC: c_int = 45;
/// Level 3 halted.
pub const EL3HLT: c_int = 46;
/// Level 3 reset.
pub const EL3RST: c_int = 47;
/// Link number out of range.
pub const ELNRNG: c_int = 48;
/// Protocol driver not attached.
pub const EUNATCH: c_int = 49;
/// No CSI structure available.
pub const ENOCSI: c_int = 50;
/// Level 2 halted.
pub const EL2HLT: c_int = 51;
/// Invalid exchange.
pub const EBADE: c_int = 52;
/// Invalid request descriptor.
pub const EBADR: c_int = 53;
/// Exchange full.
pub const EXFULL: c_int = 54;
/// No anode.
pub const ENOANO: c_int = 55;
/// Invalid request code.
pub const EBADRQC: c_int = 56;
/// Invalid slot.
pub const EBADSLT: c_int = 57;
/// Bad font file format.
pub const EBFONT: c_int = 59;
/// Device not a stream.
pub const ENOSTR: c_int = 60;
/// No data available.
pub const ENODATA: c_int = 61;
/// Timer expired.
pub const ETIME: c_int = 62;
/// Out of streams resources.
pub const ENOSR: c_int = 63;
/// Machine is not on the network.
pub const ENONET: c_int = 64;
/// Package not installed.
pub const ENOPKG: c_int = 65;
/// Object is remote.
pub const EREMOTE: c_int = 66;
/// Link has been severed.
pub const ENOLINK: c_int = 67;
/// Advertise error.
pub const EADV: c_int = 68;
/// Srmount error.
pub const ESRMNT: c_int = 69;
/// Communication error on send.
pub const ECOMM: c_int = 70;
/// Protocol error.
pub const EPROTO: c_int = 71;
/// Multihop attempted.
pub const EMULTIHOP: c_int = 72;
/// RFS specific error.
pub const EDOTDOT: c_int = 73;
/// Bad message.
pub const EBADMSG: c_int = 74;
/// Value too large for defined data type.
pub const EOVERFLOW: c_int = 75;
/// Name not unique on network.
pub const ENOTUNIQ: c_int = 76;
/// File descriptor in bad state.
pub const EBADFD: c_int = 77;
/// Remote address changed.
pub const EREMCHG: c_int = 78;
/// Can not access a needed shared library.
pub const ELIBACC: c_int = 79;
/// Accessing a corrupted shared library.
pub const ELIBBAD: c_int = 80;
/// .lib section in a.out corrupted.
pub const ELIBSCN: c_int = 81;
/// Attempting to link in too many shared libraries.
pub const ELIBMAX: c_int = 82;
/// Cannot exec a shared library directly.
pub const ELIBEXEC: c_int = 83;
/// Invalid or incomplete multibyte or wide character.
pub const EILSEQ: c_int = 84;
/// Interrupted system call should be restarted.
pub const ERESTART: c_int = 85;
/// Streams pipe error.
pub const ESTRPIPE: c_int = 86;
/// Too many users.
pub const EUSERS: c_int = 87;
/// Socket operation on non-socket.
pub const ENOTSOCK: c_int = 88;
/// Destination address required.
pub const EDESTADDRREQ: c_int = 89;
/// Message too long.
pub const EMSGSIZE: c_int = 90;
/// Protocol wrong type for socket.
pub const EPROTOTYPE: c_int = 91;
/// Protocol not available.
pub const ENOPROTOOPT: c_int = 92;
/// Protocol not supported.
pub const EPROTONOSUPPORT: c_int = 93;
/// Socket type not supported.
pub const ESOCKTNOSUPPORT: c_int = 94;
/// Operation not supported.
pub const EOPNOTSUPP: c_int = 95;
/// Protocol family not supported.
pub const EPFNOSUPPORT: c_int = 96;
/// Address family not supported by protocol.
pub const EAFNOSUPPORT: c_int = 97;
/// Address already in use.
pub const EADDRINUSE: c_int = 98;
/// Cannot assign requested address.
pub const EADDRNOTAVAIL: c_int = 99;
/// Network is down.
pub const ENETDOWN: c_int = 100;
/// Network is unreachable.
pub const ENETUNREACH: c_int = 101;
/// Network dropped connection on reset.
pub const ENETRESET: c_int = 102;
/// Software caused connection abort.
pub const ECONNABORTED: c_int = 103;
/// Connection reset by peer.
pub const ECONNRESET: c_int = 104;
/// No buffer space available.
pub const ENOBUFS: c_int = 105;
/// Transport endpoint is already connected.
pub const EISCONN: c_int = 106;
/// Transport endpoint is not connected.
pub const ENOTCONN: c_int = 107;
/// Cannot send after transport endpoint shutdown.
pub const ESHUTDOWN: c_int = 108;
/// Too many references: cannot splice.
pub const ETOOMANYREFS: c_int = 109;
/// Connection timed out.
pub const ETIMEDOUT: c_int = 110;
/// Connection refused.
pub const ECONNREFUSED: c_int = 111;
/// Host is down.
pub const EHOSTDOWN: c_int = 112;
/// No route to host.
pub const EHOSTUNREACH: c_int = 113;
/// Operation already in progress.
pub const EALREADY: c_int = 114;
/// Operation now in progress.
pub const EINPROGRESS: c_int = 115;
/// Stale file handle.
pub const ESTALE: c_int = 116;
/// Structure needs cleaning.
pub const EUCLEAN: c_int = 117;
/// Not a XENIX named type file.
pub const ENOTNAM: c_int = 118;
/// No XENIX semaphores available.
pub const ENAVAIL: c_int = 119;
/// Is a named type file.
pub const EISNAM: c_int = 120;
/// Remote I/O error.
pub const EREMOTEIO: c_int = 121;
/// Disk quota exceeded.
pub const EDQUOT: c_int = 122;
/// No medium found.
pub const ENOMEDIUM: c_int = 123;
/// Wrong medium type.
pub const EMEDIUMTYPE: c_int = 124;
/// Operation canceled.
pub const ECANCELED: c_int = 125;
/// Required key not available.
pub const ENOKEY: c_int = 126;
/// Key has expired.
pub const EKEYEXPIRED: c_int = 127;
/// Key has been revoked.
pub const EKEYREVOKED: c_int = 128;
/// Key was rejected by service.
pub const EKEYREJECTED: c_int = 129;
/// Owner died.
pub const EOWNERDEAD: c_int = 130;
/// State not recoverable.
pub const ENOTRECOVERABLE: c_int = 131;
/// Operation not possible due to RF-kill.
pub const ERFKILL: c_int = 132;
/// Memory page has hardware error.
pub const EHWPOISON: c_int = 133;

declare! {
    /// Not 0 if it is a letter or a digit.
    safe fn isalnum(character: c_int) -> c_int;
    /// Not 0 if it is a letter.
    safe fn isalpha(character: c_int) -> c_int;
    /// Not 0 if it is below 128.
    safe fn isascii(character: c_int) -> c_int;
    /// Not 0 if it is a space or a tab.
    safe fn isblank(character: c_int) -> c_int;
    /// Not 0 if it is a control character.
    safe fn iscntrl(character: c_int) -> c_int;
    /// Not 0 if it is a decimal digit.
    safe fn isdigit(character: c_int) -> c_int;
    /// Not 0 if it is printed, and no space.
    safe fn isgraph(character: c_int) -> c_int;
    /// Not 0 if it is a small letter.
    safe fn islower(character: c_int) -> c_int;
    /// Not 0 if it is printed.
    safe fn isprint(character: c_int) -> c_int;
    /// Not 0 if it is printed, and no letter, digit or space.
    safe fn ispunct(character: c_int) -> c_int;
    /// Not 0 if it is white space.
    safe fn isspace(character: c_int) -> c_int;
    /// Not 0 if it is a capital letter.
    safe fn isupper(character: c_int) -> c_int;
    /// Not 0 if it is a hexadecimal digit.
    safe fn isxdigit(character: c_int) -> c_int;
    /// The small letter for a capital one.
    safe fn tolower(character: c_int) -> c_int;
    /// The capital letter for a small one.
    safe fn toupper(character: c_int) -> c_int;
    /// The address of this thread's `errno`.
    safe fn __errno_location() -> *mut c_int;
    /// The absolute value.
    safe fn imaxabs(number: c_long) -> c_long;
    /// The same as `strtol`.
    unsafe fn strtoimax(text: *const c_char, end: *mut *mut c_char, base: c_int) -> c_long;
    /// The same as `strtoul`.
    unsafe fn strtoumax(text: *const c_char, end: *mut *mut c_char, base: c_int) -> c_ulong;
    /// As `strtol`, for wide characters.
    unsafe fn wcstoimax(text: *const wchar_t, end: *mut *mut wchar_t, base: c_int) -> c_long;
    /// As `strtoul`, for wide characters.
    unsafe fn wcstoumax(text: *const wchar_t, end: *mut *mut wchar_t, base: c_int) -> c_ulong;
    /// The arc cosine.
    safe fn acos(x: f64) -> f64;
    /// The arc cosine.
    safe fn acosf(x: f32) -> f32;
    /// The arc sine.
    safe fn asin(x: f64) -> f64;
    /// The arc sine.
    safe fn asinf(x: f32) -> f32;
    /// The arc tangent.
    safe fn atan(x: f64) -> f64;
    /// The arc tangent.
    safe fn atanf(x: f32) -> f32;
    /// The angle of the point (`x`, `y`).
    safe fn atan2(y: f64, x: f64) -> f64;
    /// The angle of the point (`x`, `y`).
    safe fn atan2f(y: f32, x: f32) -> f32;
    /// The cosine.
    safe fn cos(x: f64) -> f64;
    /// The cosine.
    safe fn cosf(x: f32) -> f32;
    /// The sine.
    safe fn sin(x: f64) -> f64;
    /// The sine.
    safe fn sinf(x: f32) -> f32;
    /// The tangent.
    safe fn tan(x: f64) -> f64;
    /// The tangent.
    safe fn tanf(x: f32) -> f32;
    /// The inverse of `cosh`.
    safe fn acosh(x: f64) -> f64;
    /// The inverse of `cosh`.
    safe fn acoshf(x: f32) -> f32;
    /// The inverse of `sinh`.
    safe fn asinh(x: f64) -> f64;
    /// The inverse of `sinh`.
    safe fn asinhf(x: f32) -> f32;
    /// The inverse of `tanh`.
    safe fn atanh(x: f64) -> f64;
    /// The inverse of `tanh`.
    safe fn atanhf(x: f32) -> f32;
    /// The hyperbolic cosine.
    safe fn cosh(x: f64) -> f64;
    /// The hyperbolic cosine.
    safe fn coshf(x: f32) -> f32;
    /// The hyperbolic sine.
    safe fn sinh(x: f64) -> f64;
    /// The hyperbolic sine.
    safe fn sinhf(x: f32) -> f32;
    /// The hyperbolic tangent.
    safe fn tanh(x: f64) -> f64;
    /// The hyperbolic tangent.
    safe fn tanhf(x: f32) -> f32;
    /// The sine and the cosine.
    unsafe fn sincos(x: f64, sine: *mut f64, cosine: *mut f64);
    /// The sine and the cosine.
    unsafe fn sincosf(x: f32, sine: *mut f32, cosine: *mut f32);
    /// e to the power `x`.
    safe fn exp(x: f64) -> f64;
    /// e to the power `x`.
    safe fn expf(x: f32) -> f32;
    /// 2 to the power `x`.
    safe fn exp2(x: f64) -> f64;
    /// 2 to the power `x`.
    safe fn exp2f(x: f32) -> f32;
    /// 10 to the power `x`.
    safe fn exp10(x: f64) -> f64;
    /// 10 to the power `x`.
    safe fn exp10f(x: f32) -> f32;
    /// `exp(x) - 1`, accurate near 0.
    safe fn expm1(x: f64) -> f64;
    /// `exp(x) - 1`, accurate near 0.
    safe fn expm1f(x: f32) -> f32;
    /// The natural logarithm.
    safe fn log(x: f64) -> f64;
    /// The natural logarithm.
    safe fn logf(x: f32) -> f32;
    /// The logarithm to base 2.
    safe fn log2(x: f64) -> f64;
    /// The logarithm to base 2.
    safe fn log2f(x: f32) -> f32;
    /// The logarithm to base 10.
    safe fn log10(x: f64) -> f64;
    /// The logarithm to base 10.
    safe fn log10f(x: f32) -> f32;
    /// `log(1 + x)`, accurate near 0.
    safe fn log1p(x: f64) -> f64;
    /// `log(1 + x)`, accurate near 0.
    safe fn log1pf(x: f32) -> f32;
    /// `x` to the power `y`.
    safe fn pow(x: f64, y: f64) -> f64;
    /// `x` to the power `y`.
    safe fn powf(x: f32, y: f32) -> f32;
    /// The square root.
    safe fn sqrt(x: f64) -> f64;
    /// The square root.
    safe fn sqrtf(x: f32) -> f32;
    /// The cube root.
    safe fn cbrt(x: f64) -> f64;
    /// The cube root.
    safe fn cbrtf(x: f32) -> f32;
    /// The length of (`x`, `y`).
    safe fn hypot(x: f64, y: f64) -> f64;
    /// The length of (`x`, `y`).
    safe fn hypotf(x: f32, y: f32) -> f32;
    /// The error function.
    safe fn erf(x: f64) -> f64;
    /// The error function.
    safe fn erff(x: f32) -> f32;
    /// `1 - erf(x)`, accurate for a large `x`.
    safe fn erfc(x: f64) -> f64;
    /// `1 - erf(x)`, accurate for a large `x`.
    safe fn erfcf(x: f32) -> f32;
    /// The logarithm of the gamma function's size.
    safe fn lgamma(x: f64) -> f64;
    /// The logarithm of the gamma function's size.
    safe fn lgammaf(x: f32) -> f32;
    /// The gamma function.
    safe fn tgamma(x: f64) -> f64;
    /// The gamma function.
    safe fn tgammaf(x: f32) -> f32;
    /// Rounds up.
    safe fn ceil(x: f64) -> f64;
    /// Rounds up.
    safe fn ceilf(x: f32) -> f32;
    /// Rounds down.
    safe fn floor(x: f64) -> f64;
    /// Rounds down.
    safe fn floorf(x: f32) -> f32;
    /// Rounds towards zero.
    safe fn trunc(x: f64) -> f64;
    /// Rounds towards zero.
    safe fn truncf(x: f32) -> f32;
    /// Rounds to the nearest integer, and halves away from zero.
    safe fn round(x: f64) -> f64;
    /// Rounds to the nearest integer, and halves away from zero.
    safe fn roundf(x: f32) -> f32;
    /// Rounds to the nearest integer, and halves to the even one.
    safe fn rint(x: f64) -> f64;
    /// Rounds to the nearest integer, and halves to the even one.
    safe fn rintf(x: f32) -> f32;
    /// The same as `rint`.
    safe fn nearbyint(x: f64) -> f64;
    /// The same as `rint`.
    safe fn nearbyintf(x: f32) -> f32;
    /// As `rint`, with an integer as its result.
    safe fn lrint(x: f64) -> c_long;
    /// As `rint`, with an integer as its result.
    safe fn lrintf(x: f32) -> c_long;
    /// As `rint`, with an integer as its result.
    safe fn llrint(x: f64) -> c_longlong;
    /// As `rint`, with an integer as its result.
    safe fn llrintf(x: f32) -> c_longlong;
    /// As `round`, with an integer as its result.
    safe fn lround(x: f64) -> c_long;
    /// As `round`, with an integer as its result.
    safe fn lroundf(x: f32) -> c_long;
    /// As `round`, with an integer as its result.
    safe fn llround(x: f64) -> c_longlong;
    /// As `round`, with an integer as its result.
    safe fn llroundf(x: f32) -> c_longlong;
    /// The remainder of a division that rounds towards zero.
    safe fn fmod(x: f64, y: f64) -> f64;
    /// The remainder of a division that rounds towards zero.
    safe fn fmodf(x: f32, y: f32) -> f32;
    /// The remainder of a division that rounds to the nearest integer.
    safe fn remainder(x: f64, y: f64) -> f64;
    /// The remainder of a division that rounds to the nearest integer.
    safe fn remainderf(x: f32, y: f32) -> f32;
    /// As `remainder`, with the sign and the low three bits of the quotient.
    unsafe fn remquo(x: f64, y: f64, quotient: *mut c_int) -> f64;
    /// As `remainder`, with the sign and the low three bits of the quotient.
    unsafe fn remquof(x: f32, y: f32, quotient: *mut c_int) -> f32;
    /// The fraction. It stores the integer.
    unsafe fn modf(x: f64, integer: *mut f64) -> f64;
    /// The fraction. It stores the integer.
    unsafe fn modff(x: f32, integer: *mut f32) -> f32;
    /// The fraction, from a half to below 1. It stores the power of 2.
    unsafe fn frexp(x: f64, exponent: *mut c_int) -> f64;
    /// The fraction, from a half to below 1. It stores the power of 2.
    unsafe fn frexpf(x: f32, exponent: *mut c_int) -> f32;
    /// `x` times 2 to the power `n`.
    safe fn ldexp(x: f64, n: c_int) -> f64;
    /// `x` times 2 to the power `n`.
    safe fn ldexpf(x: f32, n: c_int) -> f32;
    /// The same as `ldexp`.
    safe fn scalbn(x: f64, n: c_int) -> f64;
    /// The same as `ldexp`.
    safe fn scalbnf(x: f32, n: c_int) -> f32;
    /// As `ldexp`, with a wider exponent.
    safe fn scalbln(x: f64, n: c_long) -> f64;
    /// As `ldexp`, with a wider exponent.
    safe fn scalblnf(x: f32, n: c_long) -> f32;
    /// The exponent, as an integer.
    safe fn ilogb(x: f64) -> c_int;
    /// The exponent, as an integer.
    safe fn ilogbf(x: f32) -> c_int;
    /// The exponent.
    safe fn logb(x: f64) -> f64;
    /// The exponent.
    safe fn logbf(x: f32) -> f32;
    /// The next number after `x` towards `y`.
    safe fn nextafter(x: f64, y: f64) -> f64;
    /// The next number after `x` towards `y`.
    safe fn nextafterf(x: f32, y: f32) -> f32;
    /// The absolute value.
    safe fn fabs(x: f64) -> f64;
    /// The absolute value.
    safe fn fabsf(x: f32) -> f32;
    /// `x` with the sign of `y`.
    safe fn copysign(x: f64, y: f64) -> f64;
    /// `x` with the sign of `y`.
    safe fn copysignf(x: f32, y: f32) -> f32;
    /// `x - y`, or 0 if that is negative.
    safe fn fdim(x: f64, y: f64) -> f64;
    /// `x - y`, or 0 if that is negative.
    safe fn fdimf(x: f32, y: f32) -> f32;
    /// The greater one that is a number.
    safe fn fmax(x: f64, y: f64) -> f64;
    /// The greater one that is a number.
    safe fn fmaxf(x: f32, y: f32) -> f32;
    /// The lesser one that is a number.
    safe fn fmin(x: f64, y: f64) -> f64;
    /// The lesser one that is a number.
    safe fn fminf(x: f32, y: f32) -> f32;
    /// `x * y + z`, rounded once.
    safe fn fma(x: f64, y: f64, z: f64) -> f64;
    /// `x * y + z`, rounded once.
    safe fn fmaf(x: f32, y: f32, z: f32) -> f32;
    /// A quiet NaN. If the text is a number, that is its payload.
    unsafe fn nan(payload: *const c_char) -> f64;
    /// A quiet NaN. If the text is a number, that is its payload.
    unsafe fn nanf(payload: *const c_char) -> f32;
    /// The next byte, or `EOF`.
    #[cfg(gpu)]
    safe fn fgetc(stream: Stream) -> c_int;
    /// The same as `fgetc`.
    #[cfg(gpu)]
    safe fn getc(stream: Stream) -> c_int;
    /// `fgetc` of standard input.
    #[cfg(gpu)]
    safe fn getchar() -> c_int;
    /// Puts a byte back. Returns it, or `EOF`.
    #[cfg(gpu)]
    safe fn ungetc(character: c_int, stream: Stream) -> c_int;
    /// Reads up to `count` items of `size` bytes. Returns how many whole ones there were.
    #[cfg(gpu)]
    unsafe fn fread(items: *mut c_void, size: usize, count: usize, stream: Stream) -> usize;
    /// Reads a line, or as much of it as fits before a NUL. Returns `to`, or null.
    #[cfg(gpu)]
    unsafe fn fgets(to: *mut c_char, room: c_int, stream: Stream) -> *mut c_char;
    /// Reads up to and with a delimiter, into a block of the heap that grows. Returns the length, or -1.
    #[cfg(gpu)]
    unsafe fn getdelim(line: *mut *mut c_char, room: *mut usize, delimiter: c_int, stream: Stream) -> ssize_t;
    /// `getdelim` up to a newline.
    #[cfg(gpu)]
    unsafe fn getline(line: *mut *mut c_char, room: *mut usize, stream: Stream) -> ssize_t;
    /// Not 0 if a read has met the end, or if nothing can be read at all.
    #[cfg(gpu)]
    safe fn feof(stream: Stream) -> c_int;
    /// Reads values from standard input. Returns how many it stored, or `EOF`.
    #[cfg(gpu)]
    unsafe fn scanf(format: *const c_char, ...) -> c_int;
    /// As `scanf`, from a stream.
    #[cfg(gpu)]
    unsafe fn fscanf(stream: Stream, format: *const c_char, ...) -> c_int;
    /// As `scanf`, from a string.
    #[cfg(gpu)]
    unsafe fn sscanf(text: *const c_char, format: *const c_char, ...) -> c_int;
    /// `scanf` with a `va_list`.
    #[cfg(gpu)]
    unsafe fn vscanf(format: *const c_char, arguments: VaList) -> c_int;
    /// `fscanf` with a `va_list`.
    #[cfg(gpu)]
    unsafe fn vfscanf(stream: Stream, format: *const c_char, arguments: VaList) -> c_int;
    /// `sscanf` with a `va_list`.
    #[cfg(gpu)]
    unsafe fn vsscanf(text: *const c_char, format: *const c_char, arguments: VaList) -> c_int;
    /// Moves in a stream. Returns 0 or -1.
    #[cfg(gpu)]
    safe fn fseek(stream: Stream, offset: c_long, whence: c_int) -> c_int;
    /// The place in a stream, or -1.
    #[cfg(gpu)]
    safe fn ftell(stream: Stream) -> c_long;
    /// Moves to the start, and forgets that the stream has failed.
    #[cfg(gpu)]
    safe fn rewind(stream: Stream);
    /// Stores the place in a stream. Returns 0 or -1.
    #[cfg(gpu)]
    unsafe fn fgetpos(stream: Stream, place: *mut fpos_t) -> c_int;
    /// Moves to a place from `fgetpos`. Returns 0 or -1.
    #[cfg(gpu)]
    unsafe fn fsetpos(stream: Stream, place: *const fpos_t) -> c_int;
    /// Closes a stream's file and opens another in its place, or with a null path the same. Returns the stream, or null.
    #[cfg(gpu)]
    unsafe fn freopen(path: *const c_char, mode: *const c_char, stream: Stream) -> Stream;
    /// A new file for reading and writing, which is in no folder and ends with its stream. Null if that fails.
    #[cfg(gpu)]
    safe fn tmpfile() -> Stream;
    /// A relative path that no call has given before, in `to` or else in a place of this thread's own. Null if that fails.
    #[cfg(gpu)]
    unsafe fn tmpnam(to: *mut c_char) -> *mut c_char;
    /// Deletes a file or an empty folder. Returns 0 or -1.
    #[cfg(gpu)]
    unsafe fn remove(path: *const c_char) -> c_int;
    /// Moves a file. Returns 0 or -1.
    #[cfg(gpu)]
    unsafe fn rename(old: *const c_char, new: *const c_char) -> c_int;
    /// Returns 0 for a mode that exists, and changes nothing: the host does the buffering.
    #[cfg(gpu)]
    unsafe fn setvbuf(stream: Stream, buffer: *mut c_char, mode: c_int, size: usize) -> c_int;
    /// Changes nothing, as `setvbuf` does not.
    #[cfg(gpu)]
    unsafe fn setbuf(stream: Stream, buffer: *mut c_char);
    /// Formats into a new block of the heap. Returns the length, or -1.
    #[cfg(gpu)]
    unsafe fn asprintf(place: *mut *mut c_char, format: *const c_char, ...) -> c_int;
    /// `asprintf` with a `va_list`.
    #[cfg(gpu)]
    unsafe fn vasprintf(place: *mut *mut c_char, format: *const c_char, arguments: VaList) -> c_int;
    /// Writes the prefix, if there is one, and the text of `errno` to standard error.
    #[cfg(gpu)]
    unsafe fn perror(prefix: *const c_char);
    /// A block of `size` bytes, or null.
    safe fn malloc(size: usize) -> *mut c_void;
    /// A block of zeros for `count` items, or null.
    safe fn calloc(count: usize, size: usize) -> *mut c_void;
    /// A block at a multiple of `alignment`, or null.
    safe fn aligned_alloc(alignment: usize, size: usize) -> *mut c_void;
    /// As `aligned_alloc`, but it stores the block and returns 0 or an error number.
    unsafe fn posix_memalign(place: *mut *mut c_void, alignment: usize, size: usize) -> c_int;
    /// Gives a block another size, or returns null and leaves it alone. A size of 0 frees it.
    unsafe fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    /// Frees a block. Null is ignored; anything else ends the kernel with a report.
    unsafe fn free(block: *mut c_void);
    /// Reads a signed number, and says where it ends.
    unsafe fn strtol(text: *const c_char, end: *mut *mut c_char, base: c_int) -> c_long;
    /// Reads a signed number, and says where it ends.
    unsafe fn strtoll(text: *const c_char, end: *mut *mut c_char, base: c_int) -> c_longlong;
    /// Reads an unsigned number, and says where it ends.
    unsafe fn strtoul(text: *const c_char, end: *mut *mut c_char, base: c_int) -> c_ulong;
    /// Reads an unsigned number, and says where it ends.
    unsafe fn strtoull(text: *const c_char, end: *mut *mut c_char, base: c_int) -> c_ulonglong;
    /// Reads a decimal number.
    unsafe fn atoi(text: *const c_char) -> c_int;
    /// Reads a decimal number.
    unsafe fn atol(text: *const c_char) -> c_long;
    /// Reads a decimal number.
    unsafe fn atoll(text: *const c_char) -> c_longlong;
    /// The absolute value.
    safe fn abs(number: c_int) -> c_int;
    /// The absolute value.
    safe fn labs(number: c_long) -> c_long;
    /// The absolute value.
    safe fn llabs(number: c_longlong) -> c_longlong;
    /// Reads a `float`, and says where it ends.
    unsafe fn strtof(text: *const c_char, end: *mut *mut c_char) -> f32;
    /// Reads a `double`, and says where it ends.
    unsafe fn strtod(text: *const c_char, end: *mut *mut c_char) -> f64;
    /// Reads a `double`.
    unsafe fn atof(text: *const c_char) -> f64;
    /// Sorts items, and keeps equal ones in their order.
    unsafe fn qsort(start: *mut c_void, count: usize, size: usize, compare: Comparison);
    /// As `qsort`, with a last argument for each comparison.
    unsafe fn qsort_r(start: *mut c_void, count: usize, size: usize, compare: ComparisonWith, argument: *mut c_void);
    /// An item of a sorted array that is equal to `key`, or null.
    unsafe fn bsearch(key: *const c_void, start: *const c_void, count: usize, size: usize, compare: Comparison) -> *mut c_void;
    /// A number from 0 to `RAND_MAX`. Threads that call it at the same time get numbers of another sequence.
    safe fn rand() -> c_int;
    /// Starts the sequence of `rand` again.
    safe fn srand(seed: c_uint);
    /// Reads one character from no more than `limit` bytes. Returns how many it took, 0 for the NUL, or -1.
    unsafe fn mbtowc(place: *mut wchar_t, text: *const c_char, limit: usize) -> c_int;
    /// As `mbtowc`, without the character.
    unsafe fn mblen(text: *const c_char, limit: usize) -> c_int;
    /// Writes one character. Returns how many bytes it took, or -1.
    unsafe fn wctomb(to: *mut c_char, character: wchar_t) -> c_int;
    /// Reads a string into no more than `room` wide characters, or only counts. Returns how many, or `usize::MAX`.
    unsafe fn mbstowcs(to: *mut wchar_t, text: *const c_char, room: usize) -> usize;
    /// Writes a wide string into no more than `room` bytes, or only counts. Returns how many, or `usize::MAX`.
    unsafe fn wcstombs(to: *mut c_char, text: *const wchar_t, room: usize) -> usize;
    /// Has `exit`, or the return from `main`, run a handler. Returns 0 or -1.
    safe fn atexit(handler: Handler) -> c_int;
    /// Has `quick_exit` run a handler. Returns 0 or -1.
    safe fn at_quick_exit(handler: Handler) -> c_int;
    /// As `exit`, with the handlers of `at_quick_exit`.
    safe fn quick_exit(status: c_int) -> !;
    /// As `exit`, with no handlers.
    safe fn _Exit(status: c_int) -> !;
    /// The value of a variable that the host has given, or null.
    unsafe fn getenv(name: *const c_char) -> *mut c_char;
    /// Copies bytes.
    unsafe fn memcpy(to: *mut c_void, from: *const c_void, len: usize) -> *mut c_void;
    /// Copies bytes that may overlap.
    unsafe fn memmove(to: *mut c_void, from: *const c_void, len: usize) -> *mut c_void;
    /// Fills bytes.
    unsafe fn memset(to: *mut c_void, byte: c_int, len: usize) -> *mut c_void;
    /// The difference between the first two bytes that differ, or 0.
    unsafe fn memcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int;
    /// The bytes before the NUL.
    unsafe fn strlen(text: *const c_char) -> usize;
    /// The bytes before the NUL, or `limit` if that is less.
    unsafe fn strnlen(text: *const c_char, limit: usize) -> usize;
    /// Copies a string, and returns the place of its NUL.
    unsafe fn stpcpy(to: *mut c_char, from: *const c_char) -> *mut c_char;
    /// Copies a string.
    unsafe fn strcpy(to: *mut c_char, from: *const c_char) -> *mut c_char;
    /// Fills `len` bytes with a string and then with NULs.
    unsafe fn strncpy(to: *mut c_char, from: *const c_char, len: usize) -> *mut c_char;
    /// Appends a string.
    unsafe fn strcat(to: *mut c_char, from: *const c_char) -> *mut c_char;
    /// Appends no more than `limit` bytes of a string, and a NUL.
    unsafe fn strncat(to: *mut c_char, from: *const c_char, limit: usize) -> *mut c_char;
    /// A copy on the heap, or null.
    unsafe fn strdup(text: *const c_char) -> *mut c_char;
    /// A copy of no more than `limit` bytes on the heap, or null.
    unsafe fn strndup(text: *const c_char, limit: usize) -> *mut c_char;
    /// Compares strings by their bytes.
    unsafe fn strcmp(left: *const c_char, right: *const c_char) -> c_int;
    /// Compares no more than `limit` bytes of strings.
    unsafe fn strncmp(left: *const c_char, right: *const c_char, limit: usize) -> c_int;
    /// The same as `strcmp`, in this locale.
    unsafe fn strcoll(left: *const c_char, right: *const c_char) -> c_int;
    /// Copies no more than `room` bytes of a string and its NUL, and returns its length.
    unsafe fn strxfrm(to: *mut c_char, from: *const c_char, room: usize) -> usize;
    /// The text of an error number.
    safe fn strerror(number: c_int) -> *mut c_char;
    /// The first such byte, or null.
    unsafe fn memchr(start: *const c_void, byte: c_int, len: usize) -> *mut c_void;
    /// The first place where `wanted` stands, or null.
    unsafe fn memmem(start: *const c_void, len: usize, wanted: *const c_void, wanted_len: usize) -> *mut c_void;
    /// The first place where `wanted` stands in the text, or null.
    unsafe fn strstr(text: *const c_char, wanted: *const c_char) -> *mut c_char;
    /// The first such byte of a string or its NUL, or null.
    unsafe fn strchr(text: *const c_char, byte: c_int) -> *mut c_char;
    /// The last such byte of a string or its NUL, or null.
    unsafe fn strrchr(text: *const c_char, byte: c_int) -> *mut c_char;
    /// How many bytes at the start are in the set.
    unsafe fn strspn(text: *const c_char, set: *const c_char) -> usize;
    /// How many bytes at the start are not in the set.
    unsafe fn strcspn(text: *const c_char, set: *const c_char) -> usize;
    /// The first byte that is in the set, or null.
    unsafe fn strpbrk(text: *const c_char, set: *const c_char) -> *mut c_char;
    /// Cuts off the field before the next delimiter. Null once `*rest` is.
    unsafe fn strsep(rest: *mut *mut c_char, delimiters: *const c_char) -> *mut c_char;
    /// Cuts off the next token, of `text` or else of `*rest`. Null if there is none.
    unsafe fn strtok_r(text: *mut c_char, delimiters: *const c_char, rest: *mut *mut c_char) -> *mut c_char;
    /// As `strtok_r`, with a place of this thread's own.
    unsafe fn strtok(text: *mut c_char, delimiters: *const c_char) -> *mut c_char;
    /// Compares strings, with capital letters as small ones.
    unsafe fn strcasecmp(left: *const c_char, right: *const c_char) -> c_int;
    /// As `strcasecmp`, for no more than `limit` bytes.
    unsafe fn strncasecmp(left: *const c_char, right: *const c_char, limit: usize) -> c_int;
    /// The same as `memcmp`.
    unsafe fn bcmp(left: *const c_void, right: *const c_void, len: usize) -> c_int;
    /// As `memmove`, with the source first.
    unsafe fn bcopy(from: *const c_void, to: *mut c_void, len: usize);
    /// Fills bytes with zeros.
    unsafe fn bzero(to: *mut c_void, len: usize);
    /// The same as `strchr`.
    unsafe fn index(text: *const c_char, byte: c_int) -> *mut c_char;
    /// The same as `strrchr`.
    unsafe fn rindex(text: *const c_char, byte: c_int) -> *mut c_char;
    /// The number of the lowest bit that is set, from 1, or 0.
    safe fn ffs(bits: c_int) -> c_int;
    /// As `ffs`.
    safe fn ffsl(bits: c_long) -> c_int;
    /// As `ffs`.
    safe fn ffsll(bits: c_longlong) -> c_int;
    /// Stores the time of a clock. Returns 0 or -1.
    unsafe fn clock_gettime(clock: clockid_t, time: *mut timespec) -> c_int;
    /// Stores the time since 1970. Returns `TIME_UTC`, which is the only base, or 0.
    unsafe fn timespec_get(time: *mut timespec, base: c_int) -> c_int;
    /// The seconds since 1970, or -1. It also stores them, unless the place is null.
    unsafe fn time(place: *mut time_t) -> time_t;
    /// The microseconds since the server attached, or -1.
    safe fn clock() -> clock_t;
    /// The seconds from `start` to `end`.
    safe fn difftime(end: time_t, start: time_t) -> f64;
    /// Waits for no less than this long. Returns 0 or -1. No signal cuts it short.
    unsafe fn nanosleep(duration: *const timespec, left: *mut timespec) -> c_int;
    /// Stores the date of a time. Returns its place, or null.
    unsafe fn gmtime_r(seconds: *const time_t, date: *mut tm) -> *mut tm;
    /// As `gmtime_r`. The zone is called UTC.
    unsafe fn localtime_r(seconds: *const time_t, date: *mut tm) -> *mut tm;
    /// As `gmtime_r`, with a place of this thread's own.
    unsafe fn gmtime(seconds: *const time_t) -> *mut tm;
    /// As `localtime_r`, with a place of this thread's own.
    unsafe fn localtime(seconds: *const time_t) -> *mut tm;
    /// The seconds since 1970, or -1. It brings the date's fields into their ranges.
    unsafe fn mktime(date: *mut tm) -> time_t;
    /// As `mktime`, but it ignores `tm_isdst`.
    unsafe fn timegm(date: *mut tm) -> time_t;
    /// Formats a date. Returns the length without the NUL, or 0 if both do not fit.
    unsafe fn strftime(to: *mut c_char, room: usize, format: *const c_char, date: *const tm) -> usize;
    /// A date as `Thu Jan  1 00:00:00 1970` and a newline, in a place of this thread's own, or null.
    unsafe fn asctime(date: *const tm) -> *mut c_char;
    /// `asctime` of `localtime`.
    unsafe fn ctime(seconds: *const time_t) -> *mut c_char;
}
