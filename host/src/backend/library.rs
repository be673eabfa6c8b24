//! Loads a vendor's library at run time, so that building needs none of them.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, mem};

use libloading::os::unix;

use super::Unavailable;

/// A library that stays loaded until the process ends: GPU runtimes leave threads behind.
pub(super) struct Library {
    title: &'static str,
    handle: mem::ManuallyDrop<unix::Library>,
}

impl Library {
    /// Takes the file that `variable` names; else a copy that the process already uses; else the
    /// first of `names` on the loader's path or in `folders`.
    pub fn open(
        title: &'static str,
        variable: &str,
        names: &[&str],
        folders: &[PathBuf],
    ) -> Result<Self, Unavailable> {
        let open = |file: &OsString, flags| {
            // SAFETY: the file is the vendor's runtime, whose initialisers have no preconditions.
            let handle = unsafe { unix::Library::open(Some(file), libc::RTLD_NOW | flags) }?;
            Ok::<_, libloading::Error>(Self {
                title,
                handle: mem::ManuallyDrop::new(handle),
            })
        };
        if let Some(file) = env::var_os(variable).filter(|file| !file.is_empty()) {
            return open(&file, 0).map_err(|error| {
                Unavailable::NoRuntime(format!(
                    "{title} is not installed where {variable} says: {error}"
                ))
            });
        }
        let plain = names.iter().map(OsString::from);
        if let Some(loaded) = plain
            .clone()
            .find_map(|name| open(&name, libc::RTLD_NOLOAD).ok())
        {
            return Ok(loaded);
        }
        let placed = folders
            .iter()
            .flat_map(|folder| names.iter().map(|name| folder.join(name).into()));
        let mut broken = None;
        for file in plain.chain(placed) {
            match open(&file, 0).map_err(|error| error.to_string()) {
                Ok(library) => return Ok(library),
                Err(error) if error.starts_with(&format!("{}: cannot open", file.display())) => {}
                Err(error) => broken = broken.or(Some(error)),
            }
        }
        Err(Unavailable::NoRuntime(match broken {
            Some(error) => format!("{title} is installed but does not load: {error}"),
            None => format!(
                "{title} is not installed: {} was not found (set {variable} to its path)",
                names[0]
            ),
        }))
    }

    /// # Safety
    /// `F` is the function's pointer type.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Result<F, Unavailable> {
        // SAFETY: the caller's promise. The pointer stays valid, as the library is never unloaded.
        let found = unsafe { self.handle.get::<F>(name.as_bytes()) };
        found.map(|symbol| *symbol).map_err(|_| {
            Unavailable::NoRuntime(format!(
                "the installed {} is too old: it has no {name}",
                self.title
            ))
        })
    }
}

macro_rules! constants {
    ($($name:ident = $value:literal;)*) => { $(pub(in crate::backend) const $name: u32 = $value;)* };
}

/// Declares a table of C functions. A field has its function's name, or lists one name for each
/// library, among which `load` chooses by position.
macro_rules! functions {
    ($table:ident { $($name:ident $(: $($symbol:ident)|+)? ($($argument:ty),*) $(-> $result:ty)?;)* }) => {
        pub(in crate::backend) struct $table {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl $table {
            pub(in crate::backend) fn load(
                library: &crate::backend::library::Library,
                position: usize,
            ) -> Result<Self, crate::backend::Unavailable> {
                // SAFETY: each field is declared as the vendor's header declares its function.
                Ok(unsafe {
                    Self { $($name: library.function([$($(stringify!($symbol),)+)? stringify!($name)][position])?,)* }
                })
            }
        }
    };
}

pub(super) use {constants, functions};
