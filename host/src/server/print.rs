//! The records of calls that only print, and do not wait for an answer.

pub(crate) mod backlog;
pub(crate) mod macro_calls;
pub(crate) mod pipeline;
pub(crate) mod rendered;
pub(crate) mod site_call;
