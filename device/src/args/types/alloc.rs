//! The types of `alloc` that print as what they hold.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::args::Format;
use crate::args::format::transparent;
use crate::args::styles::{DisplayArgument, displayed};

transparent! {
    [] String => str;
    [T: Format] Vec<T> => [T];
    [T: Format + ?Sized] Box<T> => T;
    [T: Format + ?Sized] Rc<T> => T;
    [T: Format + ?Sized] Arc<T> => T;
    [] Cow<'_, str> => str;
    [T: Format + Clone] Cow<'_, [T]> => [T];
}

displayed! {
    [] String, |text| text.as_str().displayed();
    [] Cow<'_, str>, |text| (**text).displayed();
    [T: DisplayArgument + ?Sized] Box<T>, |value| T::displayed(value);
    [T: DisplayArgument + ?Sized] Rc<T>, |value| T::displayed(value);
    [T: DisplayArgument + ?Sized] Arc<T>, |value| T::displayed(value);
}
