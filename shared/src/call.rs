//! Host calls: the table of operations, and the words of one lane's request.
//!
//! A request is the operation's code and then what its row lists, in this order: the room for its
//! output, a stream, numbers and inputs. An input is its length in bytes, or [`NULL_INPUT`], then
//! its bytes padded to a word. A request that would be too long has no inputs. The answer comes through a [mailbox](crate::mailbox).

/// Stands for the length of a null pointer.
pub const NULL_INPUT: u32 = u32::MAX;

/// The most numbers that an operation takes.
pub const MAX_NUMBERS: usize = 3;

/// The device cuts each text of a panic or a failed assertion to this many bytes.
pub const MAX_ENDING_TEXT: usize = 1024;

/// The value of an answer that has an error number.
pub const FAILED: i64 = -1;

/// The error numbers that are not the host system's own doing. They are Linux's.
pub mod errno {
    /// The host has no function of that name.
    pub const ENOENT: u32 = 2;
    /// A write has failed.
    pub const EIO: u32 = 5;
    /// The stream is not open, or not for that.
    pub const EBADF: u32 = 9;
    /// The heap has no room.
    pub const ENOMEM: u32 = 12;
    /// The call is wrong in itself.
    pub const EINVAL: u32 = 22;
    /// The function has no value there.
    pub const EDOM: u32 = 33;
    /// The result is too large or too small.
    pub const ERANGE: u32 = 34;
    /// This host or transport cannot do that.
    pub const ENOSYS: u32 = 38;
    /// The two sides declare a function differently.
    pub const EPROTO: u32 = 71;
    /// The result does not fit its type.
    pub const EOVERFLOW: u32 = 75;
    /// The bytes are not UTF-8.
    pub const EILSEQ: u32 = 84;
    /// The arguments or the reply are too large.
    pub const EMSGSIZE: u32 = 90;
    /// No server took the call.
    pub const ENOTCONN: u32 = 107;
    /// The host's function panicked.
    pub const ECANCELED: u32 = 125;
}

/// A `u32` in a code object built with `no-print`: the code of the last operation that went nowhere.
/// The host reads and clears it after a launch.
pub const UNSERVED_SYMBOL: &str = "__wavelibc_unserved";

// A row's columns. They lie above the code in an `Op`, so the device needs no table to read them.
const CODE: u32 = 0xffff;
const STREAM: u32 = 1 << 16;
const OUTPUT: u32 = 1 << 17;
/// The second input is a `va_list`'s block, and the strings that it points to follow.
const VARARGS: u32 = 1 << 18 | inputs(2);
/// If the host cannot answer, the call is sent all the same, and gives 0.
const ANSWER_OPTIONAL: u32 = 1 << 19;
const NO_ANSWER: u32 = 1 << 20 | ANSWER_OPTIONAL;
/// The answer may take any time, so a worker makes it.
const BLOCKS: u32 = 1 << 21;
/// The first number is the count of the stream's [window](crate::input).
const SETTLES: u32 = 1 << 22 | STREAM;

const fn numbers(count: u32) -> u32 {
    count << 24
}

const fn inputs(count: u32) -> u32 {
    count << 28
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident = $code:literal, $caller:literal, $columns:expr;)*) => {
        /// What a request asks for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum Op { $($(#[$doc])* $name = $code | $columns,)* }

        impl Op {
            /// The whole table.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The operation with this code.
            pub const fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// What a kernel has called, for messages.
            #[inline(always)]
            pub const fn caller(self) -> &'static str {
                match self {
                    $(Self::$name => $caller,)*
                }
            }
        }
    };
}

operations! {
    /// Input: a format. Answer: its [`PlanRef`](crate::plan::PlanRef).
    Plan = 1, "C's printf family", inputs(1);
    /// Inputs: a format and its arguments. Answer: the count.
    Print = 2, "fprintf", STREAM | VARARGS | ANSWER_OPTIONAL;
    /// As `Print`, but the text is the output.
    Format = 3, "snprintf", OUTPUT | VARARGS;
    /// The output of the lane's last call, from the byte with this number on, and its answer again.
    Fetch = 4, "a function with a long reply", numbers(1);
    /// Input: the bytes. A newline follows if the number is 1. Answer: the count, or after an error
    /// [`FAILED`] less the bytes that have arrived.
    Write = 5, "fwrite", STREAM | numbers(1) | inputs(1) | ANSWER_OPTIONAL;
    /// Flushes the stream, or all streams if the number is 1.
    Flush = 6, "fflush", STREAM | numbers(1) | ANSWER_OPTIONAL;
    /// Inputs: a path and a mode. Answer: the stream.
    Open = 7, "fopen", inputs(2);
    /// Closes the stream.
    Close = 8, "fclose", STREAM;
    /// Answer: 1 if a read or write of the stream has failed, else 0.
    Error = 9, "ferror", STREAM;
    /// Forgets that the stream has failed or ended.
    ClearError = 10, "clearerr", STREAM;
    /// Numbers: column and line. Inputs: file, message, and nothing or a
    /// [reason](crate::panic).
    Panic = 11, "panic", numbers(2) | inputs(3) | NO_ANSWER;
    /// Numbers: 0 and the line. Inputs: file, condition and function.
    Assert = 12, "assert", numbers(2) | inputs(3) | NO_ANSWER;
    /// Its numbers and inputs are those of `Panic`, and mean nothing.
    Abort = 13, "abort", numbers(2) | inputs(3) | NO_ANSWER;
    /// As `Abort`, with the status as the second number.
    Exit = 14, "exit", numbers(2) | inputs(3) | NO_ANSWER;
    /// Adds both inputs to the upload with this number: the start of a call's long arguments.
    Upload = 15, "a call with long arguments", numbers(1) | inputs(2) | NO_ANSWER;
    /// Runs a function of the user's. Numbers: its upload or 0, and that upload's length. Inputs:
    /// its signature, and the rest of its arguments. Output: its result.
    Call = 16, "a host function", OUTPUT | numbers(2) | inputs(2) | BLOCKS;
    /// As `Call`, but nobody waits for the result.
    Post = 17, "a host function", numbers(2) | inputs(2) | NO_ANSWER;
    /// Output: the stream's next bytes. Answer: how many.
    Read = 18, "fread", SETTLES | OUTPUT | numbers(1) | BLOCKS;
    /// Answer: the next byte, or -1. Output: some that follow it, which stay in the stream.
    ReadByte = 19, "getc", SETTLES | OUTPUT | numbers(1) | BLOCKS;
    /// Output: the bytes up to and with the second number, or as many as fit. Answer: how many. If
    /// the third number is 1, a line that does not fit stays in the stream, and its length is the answer.
    ReadLine = 20, "fgets", SETTLES | OUTPUT | numbers(3) | BLOCKS;
    /// Puts the second number back, as a byte.
    Unread = 21, "ungetc", SETTLES | numbers(2) | BLOCKS;
    /// Input: a format. Answer and output: a [scan's](crate::input::Scanned).
    Scan = 22, "fscanf", SETTLES | OUTPUT | numbers(1) | inputs(1) | BLOCKS;
    /// As `Scan`, of the second input. If the number is 1, that is only the start of the text.
    ScanText = 23, "sscanf", OUTPUT | numbers(1) | inputs(2);
    /// Output: the next bytes of the scan with this number.
    ScanRest = 24, "scanf", OUTPUT | numbers(1);
    /// Moves by the `i64` in the input, from where the second number says, as C's `whence` does.
    Seek = 25, "fseek", SETTLES | numbers(2) | inputs(1) | BLOCKS;
    /// Answer: the position.
    Tell = 26, "ftell", SETTLES | numbers(1) | BLOCKS;
    /// Answer: 1 if a read has met the end of the stream, else 0.
    Ended = 27, "feof", STREAM;
    /// As `Open`, in the place of this stream. A null path stands for the file that it has.
    Reopen = 28, "freopen", SETTLES | numbers(1) | inputs(2);
    /// Answer: the stream of a new file that is in no folder.
    OpenTemporary = 29, "tmpfile", 0;
    /// Input: a path.
    Remove = 30, "remove", inputs(1);
    /// Inputs: the old path and the new one.
    Rename = 31, "rename", inputs(2);
    /// Input: a text. The number is the float's size in bytes. Output: a [`ParsedFloat`](crate::input::ParsedFloat).
    ParseFloat = 32, "strtod", OUTPUT | numbers(1) | inputs(1);
    /// Answer: the nanoseconds of the [clock](crate::time) with this number.
    Clock = 33, "a clock", numbers(1);
    /// Waits for this many nanoseconds, or less. Answer: the steady clock afterwards.
    Sleep = 34, "nanosleep", numbers(1) | BLOCKS;
    /// Inputs: a format and a [`Moment`](crate::time::Moment). Output: the text, if it fits. Answer: its length.
    FormatTime = 35, "strftime", OUTPUT | inputs(2);
    /// The heap had no room. Numbers: the low and high half of the size.
    HeapFull = 36, "malloc", numbers(2) | NO_ANSWER;
    /// What was freed is no block, and the wave traps next. Numbers: the halves of the address.
    BadFree = 37, "free", numbers(2) | NO_ANSWER;
    /// As `Abort`, with the stack's size as the second number.
    StackOverflow = 38, "a stack overflow", numbers(2) | inputs(3) | NO_ANSWER;
    /// Does nothing but bring the count.
    Settle = 39, "getc", SETTLES | numbers(1) | BLOCKS;
    /// Numbers: the [flags](crate::file::Open), and a new file's permissions. Input: a path. Answer: the stream.
    OpenDescriptor = 40, "open", numbers(2) | inputs(1);
    /// As `Read`, but it waits for no more than one byte, and leaves the stream's indicators alone.
    ReadSome = 41, "read", SETTLES | OUTPUT | numbers(1) | BLOCKS;
    /// Numbers: the halves of a position. Output: the bytes there. Answer: how many.
    ReadAt = 42, "pread", STREAM | OUTPUT | numbers(2);
    /// Numbers: the halves of a position, or of -1 for the stream's own. Input: bytes. Answer: how many were written.
    WriteAt = 43, "write", STREAM | numbers(2) | inputs(1);
    /// As `Seek`. Answer: the new position.
    Move = 44, "lseek", SETTLES | numbers(2) | inputs(1) | BLOCKS;
    /// Input: a path, or null for the stream. A final link is followed if the number is 1. Output: a [`Status`](crate::file::Status).
    Status = 45, "stat", STREAM | OUTPUT | numbers(1) | inputs(1);
    /// Makes [the change](crate::file::change) with this number. Inputs: a path or null, and its values. A relative
    /// path starts in the stream, if there is one.
    Change = 46, "chmod and its kin", STREAM | numbers(1) | inputs(2);
    /// Numbers: `fcntl`'s command and its argument. Input and output: a [`Lock`](crate::file::Lock), if it takes one.
    Control = 47, "fcntl", STREAM | OUTPUT | numbers(2) | inputs(1);
    /// Answer: 1, or an error if the stream is no terminal.
    IsTerminal = 48, "isatty", STREAM;
    /// Number: the rights, as C's `access` takes them. Input: a path.
    Access = 49, "access", numbers(1) | inputs(1);
    /// Number: its permissions. Input: a path.
    MakeFolder = 50, "mkdir", numbers(1) | inputs(1);
    /// As `Remove`, but only of a folder if the number is 1, and else of no folder.
    Unlink = 51, "unlink or rmdir", numbers(1) | inputs(1);
    /// Output: the folder's [entries](crate::file::FolderEntry), if they fit. Answer: their bytes.
    ListFolder = 52, "readdir", STREAM | OUTPUT;
    /// Input: a path. Output: the same from the root and with no links, if it fits. Answer: its length.
    RealPath = 53, "realpath or getcwd", OUTPUT | inputs(1);
    /// Input: the path of a link. Output: the start of its text. Answer: how many bytes.
    ReadLink = 54, "readlink", OUTPUT | inputs(1);
    /// Output: random bytes.
    Entropy = 55, "getentropy", OUTPUT;
    /// Answer: the host's [identity](crate::file::identity) with this number.
    Identity = 56, "getpid and its kin", numbers(1);
    /// As `OpenTemporary`. Numbers: the [flags](crate::file::Open), and the halves of the most bytes that it may have.
    /// Input: those that it starts with.
    OpenMemory = 57, "fmemopen", numbers(3) | inputs(1);
    /// Numbers: a character, and [the question](crate::wide) about it.
    Classify = 58, "wctype.h beyond ASCII", numbers(2);
    /// As `Scan`, where widths and `%n` count the characters of UTF-8.
    ScanWide = 59, "fwscanf", SETTLES | OUTPUT | numbers(1) | inputs(1) | BLOCKS;
    /// As `ScanText`, in the same way.
    ScanWideText = 60, "swscanf", OUTPUT | numbers(1) | inputs(2);
    /// A function has failed because a GPU cannot do that. Input: a message that says so.
    Unsupported = 61, "a function that a GPU cannot have", inputs(1) | NO_ANSWER;
    /// As `Abort`. Inputs: what the thread did, the mangled name of a C++ type or nothing, and a detail or nothing.
    Fail = 62, "a throw or a signal", numbers(2) | inputs(3) | NO_ANSWER;
}

impl Op {
    #[inline(always)]
    const fn has(self, column: u32) -> bool {
        self as u32 & column == column
    }

    /// A request's first word.
    #[inline(always)]
    pub const fn code(self) -> u32 {
        self as u32 & CODE
    }

    /// Whether bytes come back, beside the answer.
    #[inline(always)]
    pub const fn has_output(self) -> bool {
        self.has(OUTPUT)
    }

    /// Whether it names a stream.
    #[inline(always)]
    pub const fn has_stream(self) -> bool {
        self.has(STREAM)
    }

    /// Whether it needs to know where in its stream the device has got to.
    #[inline(always)]
    pub const fn settles(self) -> bool {
        self.has(SETTLES)
    }

    /// How many numbers it takes.
    #[inline(always)]
    pub const fn numbers(self) -> u32 {
        self as u32 >> 24 & 0xf
    }

    /// How many inputs it takes, without the strings of a `va_list`.
    #[inline(always)]
    pub const fn inputs(self) -> u32 {
        self as u32 >> 28
    }

    /// Whether its inputs are a C format and that format's arguments.
    #[inline(always)]
    pub const fn has_varargs(self) -> bool {
        self.has(VARARGS)
    }

    /// Whether it is of no use under a host that cannot answer.
    #[inline(always)]
    pub const fn needs_answer(self) -> bool {
        !self.has(ANSWER_OPTIONAL)
    }

    /// Whether the wave waits for a host that can answer.
    #[inline(always)]
    pub const fn waits(self) -> bool {
        !self.has(NO_ANSWER)
    }

    /// Whether the wait may have no end.
    #[inline(always)]
    pub const fn blocks(self) -> bool {
        self.has(BLOCKS)
    }
}
