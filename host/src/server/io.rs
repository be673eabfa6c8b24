//! Streams: the console, files and standard input.

pub(crate) mod console;
pub(crate) mod files;
pub(crate) mod folders;
pub(crate) mod mode;
pub(crate) mod open_file;
pub(crate) mod paths;
pub(crate) mod reader;
pub(crate) mod source;
pub(crate) mod stdin;
pub(crate) mod streams;
pub(crate) mod temporary;
pub(crate) mod windows;
