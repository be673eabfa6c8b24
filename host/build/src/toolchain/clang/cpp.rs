//! C++'s library: the headers of the user's libc++, and our own code behind them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs, thread};

use super::language::CPP;
use super::{NO_PASSES, STANDALONE};
use crate::link::input::Input;
use crate::toolchain::rustc::Rustc;
use crate::{Error, files};

/// The one file that needs no libc++.
const ABI: &str = "abi.cpp";

/// The standard's headers that only libc++ has.
const HEADERS: &str = "algorithm any array atomic bit bitset cfenv charconv chrono clocale compare complex concepts \
    condition_variable csetjmp csignal cuchar cwchar cwctype deque exception expected filesystem format forward_list \
    fstream functional future initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map \
    memory mutex new numbers numeric optional ostream print queue random ranges ratio regex set shared_mutex \
    source_location span sstream stack stdexcept streambuf string string_view system_error thread tuple type_traits \
    typeindex typeinfo unordered_map unordered_set utility valarray variant vector";
/// Among our headers, the folder of those that say what to install.
const WITHOUT_LIBRARY: &str = "wavelibc/no-libc++";

/// How much of our code a program wants.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// What the compiler calls.
    Abi,
    /// What libc++'s headers call, too.
    Library,
}

impl Need {
    /// For an undefined symbol.
    pub fn of(symbol: &str) -> Option<Need> {
        // What comes before the outermost name says whether it is a method, a table or a type's description.
        let name = symbol.strip_prefix("_Z").unwrap_or_default();
        let name = name.trim_start_matches(['T', 'V', 'I', 'C', 'N', 'K']);
        let is_the_libcs = symbol.starts_with("__cxa_guard_") || symbol == "__cxa_pure_virtual";
        if name.starts_with("St") || name.contains("St9nothrow_t") {
            Some(Need::Library)
        } else {
            let describes_a_type = symbol.starts_with("_ZTI") || name.starts_with("10__cxxabiv1");
            let is_called = symbol.starts_with("__cxa_") || symbol == "__dynamic_cast";
            (describes_a_type || is_called && !is_the_libcs).then_some(Need::Abi)
        }
    }
}

/// The folder of libc++'s headers, in the installation that clang belongs to.
fn installed() -> Option<PathBuf> {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let clang = super::names().into_iter().find_map(|name| {
        let places = folders.iter().map(|folder| folder.join(&name));
        places
            .chain([PathBuf::from(&name)])
            .find(|place| place.is_file())
    })?;
    let headers = fs::canonicalize(clang)
        .ok()?
        .ancestors()
        .nth(2)?
        .join("include/c++/v1");
    headers.join("__config").is_file().then_some(headers)
}

pub(super) fn write_stand_ins(include: &Path) -> Result<(), Error> {
    HEADERS.split(' ').try_for_each(|name| {
        let text = format!(
            "#error \"<{name}> is part of libc++, which is not installed beside clang: install libc++-22-dev\"\n"
        );
        files::write(&include.join(WITHOUT_LIBRARY).join(name), text.as_bytes())
    })
}

/// Flags that put the library's headers before ours, which are in `include`.
pub(super) fn search_flags(include: &Path) -> Vec<String> {
    let folders = match installed() {
        Some(headers) => vec![include.join("wavelibc/libc++"), headers],
        None => vec![include.join(WITHOUT_LIBRARY)],
    };
    (folders
        .iter()
        .map(|folder| format!("-cxx-isystem{}", folder.display())))
    .collect()
}

/// Our code, as the members of an archive. It is compiled once, for all of AMD's processors.
pub fn library(rustc: &Rustc, need: Need) -> Result<Vec<Input>, Error> {
    let headers = installed().filter(|_| need == Need::Library);
    let version = (headers.as_ref()).map(|folder| fs::read(folder.join("__config")).ok());
    let mut contents = crate::SOURCE.contents();
    contents.retain(|(path, _)| path.starts_with("c") || path.starts_with("cpp"));
    let hash =
        BuildHasherDefault::<DefaultHasher>::new().hash_one((&contents, &version, super::names()));
    let sources: Vec<&Path> = (contents.iter().map(|(path, _)| path.as_path()))
        .filter(|path| path.extension().is_some_and(|extension| extension == "cpp"))
        .filter(|path| headers.is_some() || path.ends_with(ABI))
        .collect();
    let built = rustc.cached(&format!("cpp-{hash:016x}"), hash, |dir| {
        (contents.iter()).try_for_each(|(path, bytes)| files::write(&dir.join(path), bytes))?;
        let flags = &search_flags(&dir.join("c"));
        thread::scope(|scope| {
            let start = |&source| scope.spawn(move || compile(rustc, dir, source, flags));
            let running = Vec::from_iter(sources.iter().map(start));
            (running.into_iter()).try_for_each(|each| each.join().expect("it does not panic"))
        })
    })?;
    let read = |source: &Path| {
        let path = built.path.join(source).with_extension("bc");
        Ok(Input {
            name: format!("wavelibc's {}", source.display()),
            bytes: fs::read(&path).map_err(Error::io(&path))?,
            optional: true,
        })
    };
    sources.into_iter().map(read).collect()
}

fn compile(rustc: &Rustc, dir: &Path, source: &Path, flags: &[String]) -> Result<(), Error> {
    let output = super::run(|mut clang| {
        clang
            .arg(format!("--target={}", rustc.gpu.triple()))
            .args(STANDALONE)
            .args(CPP);
        clang.args([
            "-std=c++23",
            "-O2",
            NO_PASSES,
            "-Rno-pass",
            "-w",
            "-emit-llvm",
            "-c",
        ]);
        clang
            .args(flags)
            .args(super::search_flags(&dir.join("c"), &[]));
        clang
            .arg(dir.join(source))
            .arg("-o")
            .arg(dir.join(source).with_extension("bc"));
        clang.stdin(Stdio::null()).output()
    })?;
    output.status.success().then_some(()).ok_or_else(|| {
        let messages = String::from_utf8_lossy(&output.stderr);
        Error::Toolchain(format!(
            "cannot compile C++'s library:\n{}",
            messages.trim_end()
        ))
    })
}

#[test]
fn only_the_standards_names_need_the_library() {
    let symbols = [
        ("_ZNSt3__14coutE", Some(Need::Library)),
        ("_ZNKSt13runtime_error4whatEv", Some(Need::Library)),
        ("_ZTISt12length_error", Some(Need::Library)),
        ("_ZnwmRKSt9nothrow_t", Some(Need::Library)),
        ("_ZTVN10__cxxabiv117__class_type_infoE", Some(Need::Abi)),
        ("_ZTIi", Some(Need::Abi)),
        ("__cxa_throw", Some(Need::Abi)),
        ("__cxa_guard_acquire", None),
        ("_ZnwmSt11align_val_t", None),
        ("_ZN5Stack4pushEi", None),
        ("Start", None),
    ];
    for (symbol, need) in symbols {
        assert_eq!(Need::of(symbol), need, "{symbol}");
    }
}
