//! LLVM's amdgcn disassembler, loaded at run time.

use std::collections::HashMap;
use std::env;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::{NonNull, null_mut};
use std::sync::OnceLock;

use wavelibc_llvm::Library;

use crate::Error;
use crate::processor::Processor;

const OVERRIDE: &str = "WAVELIBC_LLVM";
/// Older releases spell 16-bit operands differently and lack some of the processors.
const OLDEST: u32 = 22;
/// No instruction is longer.
pub(crate) const MAX_INSTRUCTION: usize = 20;
/// How many different instructions a disassembler takes before it is replaced.
const MOST_DECODED: usize = 1 << 16;

type Pointer = *mut c_void;
type Create = unsafe extern "C" fn(
    triple: *const c_char,
    processor: *const c_char,
    features: *const c_char,
    Pointer,
    c_int,
    Pointer,
    Pointer,
) -> Pointer;
type Decode = unsafe extern "C" fn(Pointer, *const u8, u64, u64, *mut u8, usize) -> usize;

struct Llvm {
    create: Create,
    decode: Decode,
    dispose: unsafe extern "C" fn(Pointer),
}

impl Llvm {
    fn get() -> Result<&'static Self, Error> {
        static LLVM: OnceLock<Result<Llvm, String>> = OnceLock::new();
        LLVM.get_or_init(Self::find)
            .as_ref()
            .map_err(|why| Error::Llvm(why.clone()))
    }

    fn find() -> Result<Self, String> {
        if let Some(path) = env::var_os(OVERRIDE) {
            let named = Library::open(path.as_ref()).and_then(Self::bind);
            return named.map_err(|why| format!("{OVERRIDE}={}: {why}", path.display()));
        }
        let building_toolchain =
            || Some(Path::new(option_env!("CARGO")?).parent()?.parent()?.into());
        let sysroots: [fn() -> Option<PathBuf>; 2] = [building_toolchain, current_sysroot];
        let sysroots = sysroots.iter().filter_map(|sysroot| sysroot());
        Self::bind(Library::find(OLDEST..=OLDEST + 7, sysroots).ok_or(format!(
            "found no libLLVM {OLDEST} or later in Rust's sysroot or on the system; \
             set {OVERRIDE} to its path"
        ))?)
    }

    fn bind(library: &'static Library) -> Result<Self, String> {
        let major = library.major();
        if major < OLDEST {
            return Err(format!(
                "it is LLVM {major}, and {OLDEST} or later is needed"
            ));
        }
        // SAFETY: the types are those of LLVM's stable C interface (`Target.h` and `Disassembler.h`).
        unsafe {
            for part in ["TargetInfo", "TargetMC", "Disassembler"] {
                library
                    .function::<unsafe extern "C" fn()>(&format!("LLVMInitializeAMDGPU{part}"))?(
                );
            }
            Ok(Self {
                create: library.function("LLVMCreateDisasmCPUFeatures")?,
                decode: library.function("LLVMDisasmInstruction")?,
                dispose: library.function("LLVMDisasmDispose")?,
            })
        }
    }
}

fn current_sysroot() -> Option<PathBuf> {
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let output = Command::new(rustc)
        .args(["--print", "sysroot"])
        .output()
        .ok()?;
    let sysroot = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| sysroot.trim_end().into())
}

/// Turns the machine code of one processor and wave size into text.
pub(crate) struct Disassembler {
    llvm: &'static Llvm,
    context: NonNull<c_void>,
    /// LLVM keeps memory for some instructions each time, so nothing is decoded twice.
    decoded: HashMap<Box<[u8]>, Option<(usize, String)>>,
}

// SAFETY: a context has no tie to a thread, and `&mut self` keeps its uses apart.
unsafe impl Send for Disassembler {}

impl Disassembler {
    /// Takes a row of this crate's table, since LLVM ends the process on an unknown name.
    pub fn new(processor: &Processor, lanes: usize) -> Result<Self, Error> {
        let llvm = Llvm::get()?;
        let failed = || Error::Llvm(format!("this LLVM cannot decode {}", processor.name));
        // Without real-true16, gfx12 text would not say which half of a register is meant.
        let has_halves = processor
            .family
            .is_some_and(|family| family.names_register_halves);
        let halves = if has_halves { ",+real-true16" } else { "" };
        let features =
            CString::new(format!("+wavefrontsize{lanes}{halves}")).map_err(|_| failed())?;
        let name = CString::new(processor.name).map_err(|_| failed())?;
        let (triple, none) = (c"amdgcn-amd-amdhsa".as_ptr(), null_mut());
        // SAFETY: the strings end in NUL, and the callbacks may be null.
        let context = unsafe {
            (llvm.create)(
                triple,
                name.as_ptr(),
                features.as_ptr(),
                none,
                0,
                none,
                none,
            )
        };
        let context = NonNull::new(context).ok_or_else(failed)?;
        Ok(Self {
            llvm,
            context,
            decoded: HashMap::new(),
        })
    }

    /// The length and text of the instruction at the start of `code`, if there is a valid one.
    pub fn decode(&mut self, code: &[u8]) -> Option<(usize, String)> {
        let code = &code[..code.len().min(MAX_INSTRUCTION)];
        if let Some(known) = self.decoded.get(code) {
            return known.clone();
        }
        let decoded = self.ask_llvm(code);
        self.decoded.insert(code.into(), decoded.clone());
        decoded
    }

    /// Whether it holds so much memory that it should not be kept.
    pub fn is_full(&self) -> bool {
        self.decoded.len() > MOST_DECODED
    }

    fn ask_llvm(&mut self, code: &[u8]) -> Option<(usize, String)> {
        let mut text = [0; 512];
        let (context, len) = (self.context.as_ptr(), code.len() as u64);
        // SAFETY: the context is live, and both lengths are those of their buffers.
        let len = unsafe {
            (self.llvm.decode)(
                context,
                code.as_ptr(),
                len,
                0,
                text.as_mut_ptr(),
                text.len(),
            )
        };
        let text = CStr::from_bytes_until_nul(&text).ok()?.to_string_lossy();
        (len != 0).then(|| (len, text.trim().to_owned()))
    }
}

impl Drop for Disassembler {
    fn drop(&mut self) {
        // SAFETY: the context is live, and is not used again.
        unsafe { (self.llvm.dispose)(self.context.as_ptr()) };
    }
}
