//! C's formats, equal to glibc's in the C.UTF-8 locale.

mod arguments;
mod columns;
mod field;
mod float;
mod integer;
mod program;
mod shortcut;
mod text;

use wavelibc_wire::c_format::{ArgType, FormatError, MAX_ARGUMENTS, Signature};
use wavelibc_wire::varargs::{Layout, Plan, StringArg};

use self::arguments::{Arguments, Encoding};
pub use self::columns::Columns;
use self::program::Program;
use crate::{Error, Out, Value};

fn refuse(format: &[u8], error: FormatError) -> Error {
    Error::format(format, &format[error.start..error.end], error.problem)
}

/// A parsed format of a call through the C functions.
#[derive(Clone, Debug)]
pub struct CFormat {
    program: Program,
    offsets: Box<[usize]>,
    block_len: usize,
    strings: Box<[StringArg]>,
}

impl CFormat {
    /// Parses `format`, which has no terminating NUL, for a target with this layout of varargs.
    pub fn parse(format: &[u8], layout: Layout) -> Result<Self, Error> {
        let plan = Plan::new(format, layout).map_err(|error| refuse(format, error))?;
        Ok(Self {
            program: Program::compile(format),
            offsets: plan.offsets().iter().map(|&offset| offset.into()).collect(),
            block_len: plan.block_len(),
            strings: plan.strings().collect(),
        })
    }

    /// How many bytes of the `va_list`'s block the format uses; a multiple of 4.
    pub fn block_len(&self) -> usize {
        self.block_len
    }

    /// The `%s` and `%ls` conversions, in order.
    pub fn strings(&self) -> &[StringArg] {
        &self.strings
    }

    /// Appends the text of one call to `out` and returns its length, or appends nothing.
    ///
    /// `strings` has an entry for each of [`Self::strings`]: the characters before the NUL, of which
    /// those beyond the precision may be left out, or `None` for a null pointer.
    pub fn render(
        &self,
        block: &[u8],
        strings: &[Option<&[u8]>],
        out: &mut dyn Out,
    ) -> Result<usize, Error> {
        self.program.render(&self.locate(block, strings), out)
    }

    /// The value of each argument of one call.
    pub fn arguments(&self, block: &[u8], strings: &[Option<&[u8]>]) -> Result<Vec<Value>, Error> {
        self.program.values(&self.locate(block, strings))
    }

    /// Runs `then` on a payload that holds the block, and then each string after its length.
    #[inline(always)]
    fn in_payload<T>(
        &self,
        payload: &[u8],
        then: impl FnOnce(&Arguments) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.strings.is_empty() {
            true => then(&self.locate(payload, &[])),
            false => self.with_strings(payload, then),
        }
    }

    /// Out of line, so that only formats with strings pay for the large frame.
    #[inline(never)]
    fn with_strings<T>(
        &self,
        payload: &[u8],
        then: impl FnOnce(&Arguments) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut strings = heapless::Vec::<_, MAX_ARGUMENTS>::new();
        let mut start = self.block_len;
        for _ in &self.strings {
            let string = arguments::inline_string(payload, start).ok_or(Error::TRUNCATED)?;
            start += 4 + string.map_or(0, <[u8]>::len).next_multiple_of(4);
            strings.push(string).map_err(|_| Error::TRUNCATED)?;
        }
        then(&self.locate(payload, &strings))
    }

    #[inline(always)]
    pub(crate) fn render_payload(&self, payload: &[u8], out: &mut dyn Out) -> Result<usize, Error> {
        self.in_payload(payload, |arguments| self.program.render(arguments, out))
    }

    pub(crate) fn prepare(&self, payloads: &[&[u8]], columns: &mut Columns) {
        self.program.fill(columns, &self.locate(&[], &[]), payloads);
    }

    pub(crate) fn arguments_in_payload(&self, payload: &[u8]) -> Result<Vec<Value>, Error> {
        self.in_payload(payload, |arguments| self.program.values(arguments))
    }

    #[inline]
    fn locate<'a>(&'a self, block: &'a [u8], strings: &'a [Option<&'a [u8]>]) -> Arguments<'a> {
        Arguments {
            bytes: block,
            offsets: &self.offsets,
            encoding: Encoding::Varargs { strings },
        }
    }
}

/// A parsed format of `printf!` or `fprintf!`.
#[derive(Clone, Debug)]
pub(crate) struct MacroFormat {
    program: Program,
    types: Box<[ArgType]>,
    /// The offsets with floats as `f32` and as `f64`, unless a string makes them vary.
    fixed_offsets: Option<[Box<[usize]>; 2]>,
}

impl MacroFormat {
    pub(crate) fn parse(format: &[u8]) -> Result<Self, Error> {
        let types: Box<[_]> = Signature::parse(format)
            .map_err(|error| refuse(format, error))?
            .types()
            .collect();
        // With no payload to read, only a string's length can be missing.
        let fixed = |doubles| arguments::offsets(&types, doubles, &[]).collect::<Option<_>>();
        let fixed_offsets = fixed(false).zip(fixed(true)).map(Into::into);
        Ok(Self {
            program: Program::compile(format),
            types,
            fixed_offsets,
        })
    }

    #[inline]
    pub(crate) fn render(
        &self,
        doubles: bool,
        payload: &[u8],
        out: &mut dyn Out,
    ) -> Result<usize, Error> {
        self.locate(doubles, payload, |arguments| {
            self.program.render(arguments, out)
        })
    }

    pub(crate) fn prepare(&self, doubles: bool, payloads: &[&[u8]], columns: &mut Columns) {
        // Only a format with strings can fail here, and that has no columns.
        _ = self.locate(doubles, &[], |layout| {
            self.program.fill(columns, layout, payloads);
            Ok(())
        });
    }

    pub(crate) fn arguments(&self, doubles: bool, payload: &[u8]) -> Result<Vec<Value>, Error> {
        self.locate(doubles, payload, |arguments| self.program.values(arguments))
    }

    #[inline]
    fn locate<T>(
        &self,
        doubles: bool,
        payload: &[u8],
        then: impl FnOnce(&Arguments) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let with_offsets = |offsets: &[usize]| {
            then(&Arguments {
                bytes: payload,
                offsets,
                encoding: Encoding::Macro {
                    types: &self.types,
                    doubles,
                },
            })
        };
        match &self.fixed_offsets {
            Some(fixed) => with_offsets(&fixed[usize::from(doubles)]),
            None => self.find_offsets(doubles, payload, with_offsets),
        }
    }

    /// Out of line, so that only formats with strings pay for the large frame.
    #[inline(never)]
    fn find_offsets<T>(
        &self,
        doubles: bool,
        payload: &[u8],
        then: impl FnOnce(&[usize]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut found = heapless::Vec::<usize, MAX_ARGUMENTS>::new();
        for offset in arguments::offsets(&self.types, doubles, payload) {
            offset
                .and_then(|offset| found.push(offset).ok())
                .ok_or(Error::TRUNCATED)?;
        }
        then(&found)
    }
}
