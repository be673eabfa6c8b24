//! Finds LLVM's shared library and loads it, once for each release.

use std::ffi::c_uint;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

/// One libLLVM. It stays loaded until the process ends.
pub struct Library {
    handle: libloading::Library,
    major: u32,
}

/// Two copies of one release would share their global state, so there is at most one of each.
static LOADED: Mutex<Vec<&'static Library>> = Mutex::new(Vec::new());

impl Library {
    /// The first whose major version is among `majors`: one that the process has already, one in a
    /// Rust sysroot, or the system's.
    pub fn find(
        majors: RangeInclusive<u32>,
        sysroots: impl IntoIterator<Item = PathBuf>,
    ) -> Option<&'static Library> {
        let mut loaded = LOADED.lock();
        if let Some(known) = loaded.iter().find(|each| majors.contains(&each.major)) {
            return Some(known);
        }
        let of_rust = sysroots
            .into_iter()
            .flat_map(|root| libraries_in(&root.join("lib")));
        let of_system = (majors.clone())
            .flat_map(|major| {
                [
                    format!("libLLVM.so.{major}.1"),
                    format!("libLLVM-{major}.so"),
                ]
            })
            .chain(["libLLVM.so".to_owned()]);
        let files = of_rust.chain(of_system.map(PathBuf::from));
        let found = [Library::of(libloading::os::unix::Library::this().into())]
            .into_iter()
            .chain(files.map(|file| Library::load(&file)))
            .find_map(|library| library.ok().filter(|each| majors.contains(&each.major)))?;
        loaded.push(Box::leak(Box::new(found)));
        loaded.last().copied()
    }

    /// The one in this file, or why it cannot be used.
    pub fn open(file: &Path) -> Result<&'static Library, String> {
        let library = &*Box::leak(Box::new(Library::load(file)?));
        LOADED.lock().push(library);
        Ok(library)
    }

    fn load(file: &Path) -> Result<Library, String> {
        // SAFETY: the file is LLVM by its name or by the user's word, and LLVM's initialisers only
        // register its own options.
        Library::of(unsafe { libloading::Library::new(file) }.map_err(|cause| cause.to_string())?)
    }

    fn of(handle: libloading::Library) -> Result<Library, String> {
        type Version = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
        let mut library = Library { handle, major: 0 };
        let (mut minor, mut patch) = (0, 0);
        // SAFETY: that is its type in `llvm-c/Core.h`.
        unsafe {
            library.function::<Version>("LLVMGetVersion")?(
                &mut library.major,
                &mut minor,
                &mut patch,
            );
        }
        Ok(library)
    }

    /// Such as 22.
    pub fn major(&self) -> u32 {
        self.major
    }

    /// A function of LLVM's C interface.
    ///
    /// # Safety
    /// `F` is the function's type.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Result<F, String> {
        // SAFETY: the caller's promise.
        let symbol = unsafe { self.handle.get::<F>(name.as_bytes()) };
        (symbol.map(|symbol| *symbol)).map_err(|_| format!("it has no {name}"))
    }
}

fn libraries_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    (fs::read_dir(folder).into_iter().flatten().flatten())
        .filter(|entry| entry.file_name().to_string_lossy().starts_with("libLLVM"))
        .map(|entry| entry.path())
}

wavelibc_wire::source!("src" = "$CARGO_MANIFEST_DIR/src");
