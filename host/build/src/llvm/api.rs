//! Finds libLLVM and binds its functions.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, slice};

use libloading::Library;

use crate::{Error, settings};

/// Any of LLVM's opaque handles.
pub type Ref = *mut c_void;
type Text = *const c_char;
type Bytes = *const u8;

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        /// One libLLVM. It stays loaded until the process ends.
        #[allow(non_snake_case)]
        pub struct Api {
            $(pub(super) $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
            _library: Library,
        }

        impl Api {
            fn bind(library: Library) -> Result<Api, libloading::Error> {
                // SAFETY: the types are those of LLVM's C headers.
                unsafe {
                    Ok(Api {
                        $($name: *library.get(stringify!($name).as_bytes())?,)*
                        _library: library,
                    })
                }
            }
        }
    };
}

functions! {
    LLVMGetVersion(*mut c_uint, *mut c_uint, *mut c_uint);
    LLVMDisposeMessage(Text);
    LLVMParseCommandLineOptions(c_int, *const Text, Text);

    LLVMContextCreate() -> Ref;
    LLVMContextDispose(Ref);
    LLVMContextSetDiagnosticHandler(Ref, extern "C" fn(Ref, Ref), Ref);
    LLVMGetDiagInfoDescription(Ref) -> Text;

    LLVMCreateMemoryBufferWithMemoryRangeCopy(Bytes, usize, Text) -> Ref;
    LLVMDisposeMemoryBuffer(Ref);
    LLVMGetBufferStart(Ref) -> Bytes;
    LLVMGetBufferSize(Ref) -> usize;
    LLVMParseIRInContext2(Ref, Ref, *mut Ref, *mut Text) -> c_int;
    LLVMWriteBitcodeToMemoryBuffer(Ref) -> Ref;
    LLVMLinkModules2(Ref, Ref) -> c_int;
    LLVMDisposeModule(Ref);
    LLVMStripModuleDebugInfo(Ref) -> c_int;
    LLVMGetTarget(Ref) -> Text;
    LLVMGetModuleDataLayout(Ref) -> Ref;
    LLVMGetDataLayoutStr(Ref) -> Text;
    LLVMGetModuleFlag(Ref, Bytes, usize) -> Ref;
    LLVMAddModuleFlag(Ref, c_int, Bytes, usize, Ref);
    LLVMValueAsMetadata(Ref) -> Ref;
    LLVMMetadataAsValue(Ref, Ref) -> Ref;
    LLVMGetMDNodeNumOperands(Ref) -> c_uint;
    LLVMGetMDNodeOperands(Ref, *mut Ref);
    LLVMGetNamedMetadataNumOperands(Ref, Text) -> c_uint;
    LLVMGetNamedMetadataOperands(Ref, Text, *mut Ref);
    LLVMReplaceMDNodeOperandWith(Ref, c_uint, Ref);
    LLVMMDStringInContext2(Ref, Bytes, usize) -> Ref;
    LLVMIsAValueAsMetadata(Ref) -> Ref;

    LLVMCreatePassBuilderOptions() -> Ref;
    LLVMDisposePassBuilderOptions(Ref);
    LLVMRunPasses(Ref, Text, Ref, Ref) -> Ref;
    LLVMRunPassesOnFunction(Ref, Text, Ref, Ref) -> Ref;
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMGetTargetFromName(Text) -> Ref;
    LLVMCreateTargetMachine(Ref, Text, Text, Text, c_int, c_int, c_int) -> Ref;
    LLVMDisposeTargetMachine(Ref);

    LLVMGetFirstFunction(Ref) -> Ref;
    LLVMGetNextFunction(Ref) -> Ref;
    LLVMGetNamedFunctionWithLength(Ref, Bytes, usize) -> Ref;
    LLVMGetNamedGlobalWithLength(Ref, Bytes, usize) -> Ref;
    LLVMGetFirstGlobal(Ref) -> Ref;
    LLVMGetNextGlobal(Ref) -> Ref;
    LLVMGetOrInsertFunction(Ref, Bytes, usize, Ref) -> Ref;
    LLVMAddGlobalInAddressSpace(Ref, Ref, Text, c_uint) -> Ref;
    LLVMSetInitializer(Ref, Ref);
    LLVMSetSection(Ref, Text);
    LLVMConstStringInContext2(Ref, Bytes, usize, c_int) -> Ref;
    LLVMConstPointerCast(Ref, Ref) -> Ref;
    LLVMConstIntToPtr(Ref, Ref) -> Ref;
    LLVMConstArray2(Ref, *const Ref, u64) -> Ref;
    LLVMDeleteGlobal(Ref);
    LLVMSetAlignment(Ref, c_uint);
    LLVMConstAddrSpaceCast(Ref, Ref) -> Ref;
    LLVMIsAConstant(Ref) -> Ref;
    LLVMIsDeclaration(Ref) -> c_int;
    LLVMGetLinkage(Ref) -> c_int;
    LLVMSetLinkage(Ref, c_int);
    LLVMIsGlobalConstant(Ref) -> c_int;
    LLVMSetGlobalConstant(Ref, c_int);
    LLVMIsThreadLocal(Ref) -> c_int;
    LLVMSetThreadLocal(Ref, c_int);
    LLVMPreferredAlignmentOfGlobal(Ref, Ref) -> c_uint;
    LLVMGetInitializer(Ref) -> Ref;
    LLVMGetFunctionCallConv(Ref) -> c_uint;
    LLVMGlobalGetValueType(Ref) -> Ref;
    LLVMCountParams(Ref) -> c_uint;
    LLVMGetParam(Ref, c_uint) -> Ref;
    LLVMGetFirstBasicBlock(Ref) -> Ref;
    LLVMGetNextBasicBlock(Ref) -> Ref;
    LLVMGetBasicBlockParent(Ref) -> Ref;
    LLVMGetBasicBlockTerminator(Ref) -> Ref;
    LLVMRemoveBasicBlockFromParent(Ref);
    LLVMAppendExistingBasicBlock(Ref, Ref);
    LLVMBlockAddress(Ref, Ref) -> Ref;
    LLVMGetIncomingBlock(Ref, c_uint) -> Ref;
    LLVMGetNumSuccessors(Ref) -> c_uint;
    LLVMGetSuccessor(Ref, c_uint) -> Ref;
    LLVMGetFirstInstruction(Ref) -> Ref;
    LLVMGetNextInstruction(Ref) -> Ref;
    LLVMInstructionEraseFromParent(Ref);
    LLVMGetInstructionParent(Ref) -> Ref;
    LLVMGetInstructionOpcode(Ref) -> c_int;
    LLVMGetDebugLocFilename(Ref, *mut c_uint) -> Bytes;
    LLVMGetDebugLocDirectory(Ref, *mut c_uint) -> Bytes;
    LLVMGetSubprogram(Ref) -> Ref;
    LLVMInstructionGetDebugLoc(Ref) -> Ref;
    LLVMInstructionSetDebugLoc(Ref, Ref);
    LLVMDIBuilderCreateDebugLocation(Ref, c_uint, c_uint, Ref, Ref) -> Ref;
    LLVMGetDebugLocLine(Ref) -> c_uint;
    LLVMGetDebugLocColumn(Ref) -> c_uint;
    LLVMGetCalledValue(Ref) -> Ref;
    LLVMGetNumArgOperands(Ref) -> c_uint;
    LLVMGetGEPSourceElementType(Ref) -> Ref;
    LLVMGetCalledFunctionType(Ref) -> Ref;
    LLVMGetInstructionCallConv(Ref) -> c_uint;
    LLVMSetInstructionCallConv(Ref, c_uint);
    LLVMGetICmpPredicate(Ref) -> c_int;
    LLVMGetIndices(Ref) -> *const c_uint;
    LLVMGetNumIndices(Ref) -> c_uint;
    LLVMGetAlignment(Ref) -> c_uint;
    LLVMGetAllocatedType(Ref) -> Ref;
    LLVMGetMDKindIDInContext(Ref, Bytes, c_uint) -> c_uint;
    LLVMSetMetadata(Ref, c_uint, Ref);
    LLVMSetTailCall(Ref, c_int);
    LLVMGetVolatile(Ref) -> c_int;
    LLVMIsAtomic(Ref) -> c_int;
    LLVMGetAtomicSyncScopeID(Ref) -> c_uint;
    LLVMGetOrdering(Ref) -> c_int;
    LLVMSetOrdering(Ref, c_int);
    LLVMGetCmpXchgSuccessOrdering(Ref) -> c_int;
    LLVMSetCmpXchgSuccessOrdering(Ref, c_int);
    LLVMGetCmpXchgFailureOrdering(Ref) -> c_int;
    LLVMSetCmpXchgFailureOrdering(Ref, c_int);

    LLVMAddFunction(Ref, Text, Ref) -> Ref;
    LLVMAppendBasicBlockInContext(Ref, Ref, Text) -> Ref;
    LLVMDeleteFunction(Ref);
    LLVMSetFunctionCallConv(Ref, c_uint);
    LLVMGetVisibility(Ref) -> c_int;
    LLVMSetVisibility(Ref, c_int);
    LLVMGetSection(Ref) -> Text;
    LLVMGetComdat(Ref) -> Ref;
    LLVMSetComdat(Ref, Ref);
    LLVMGlobalCopyAllMetadata(Ref, *mut usize) -> Ref;
    LLVMValueMetadataEntriesGetKind(Ref, c_uint) -> c_uint;
    LLVMValueMetadataEntriesGetMetadata(Ref, c_uint) -> Ref;
    LLVMDisposeValueMetadataEntries(Ref);
    LLVMGlobalSetMetadata(Ref, c_uint, Ref);

    LLVMGetEnumAttributeKindForName(Bytes, usize) -> c_uint;
    LLVMGetEnumAttributeAtIndex(Ref, c_uint, c_uint) -> Ref;
    LLVMCreateEnumAttribute(Ref, c_uint, u64) -> Ref;
    LLVMCreateStringAttribute(Ref, Bytes, c_uint, Bytes, c_uint) -> Ref;
    LLVMAddAttributeAtIndex(Ref, c_uint, Ref);
    LLVMRemoveEnumAttributeAtIndex(Ref, c_uint, c_uint);
    LLVMRemoveStringAttributeAtIndex(Ref, c_uint, Bytes, c_uint);
    LLVMAddCallSiteAttribute(Ref, c_uint, Ref);
    LLVMCreateTypeAttribute(Ref, c_uint, Ref) -> Ref;
    LLVMIsTypeAttribute(Ref) -> c_int;
    LLVMGetEnumAttributeValue(Ref) -> u64;
    LLVMGetAttributeCountAtIndex(Ref, c_uint) -> c_uint;
    LLVMGetAttributesAtIndex(Ref, c_uint, *mut Ref);
    LLVMGetCallSiteAttributeCount(Ref, c_uint) -> c_uint;
    LLVMGetCallSiteAttributes(Ref, c_uint, *mut Ref);
    LLVMGetStringAttributeAtIndex(Ref, c_uint, Bytes, c_uint) -> Ref;
    LLVMGetStringAttributeValue(Ref, *mut c_uint) -> Bytes;

    LLVMTypeOf(Ref) -> Ref;
    LLVMGetValueName2(Ref, *mut usize) -> Bytes;
    LLVMSetValueName2(Ref, Bytes, usize);
    LLVMReplaceAllUsesWith(Ref, Ref);
    LLVMGetFirstUse(Ref) -> Ref;
    LLVMGetNextUse(Ref) -> Ref;
    LLVMGetUser(Ref) -> Ref;
    LLVMGetNumOperands(Ref) -> c_int;
    LLVMGetOperand(Ref, c_uint) -> Ref;
    LLVMSetOperand(Ref, c_uint, Ref);
    LLVMIsAFunction(Ref) -> Ref;
    LLVMIsAInlineAsm(Ref) -> Ref;
    LLVMGetInlineAsmConstraintString(Ref, *mut usize) -> Bytes;
    LLVMIsAInstruction(Ref) -> Ref;
    LLVMIsAGlobalVariable(Ref) -> Ref;
    LLVMIsAConstantInt(Ref) -> Ref;
    LLVMIsAConstantExpr(Ref) -> Ref;
    LLVMIsAConstantStruct(Ref) -> Ref;
    LLVMIsAConstantDataArray(Ref) -> Ref;
    LLVMGetConstOpcode(Ref) -> c_int;
    LLVMGetRawDataValues(Ref, *mut usize) -> Bytes;
    LLVMConstIntGetSExtValue(Ref) -> i64;
    LLVMConstInt(Ref, u64, c_int) -> Ref;
    LLVMGetPoison(Ref) -> Ref;
    LLVMIsNull(Ref) -> c_int;
    LLVMGetAggregateElement(Ref, c_uint) -> Ref;

    LLVMGetTypeKind(Ref) -> c_int;
    LLVMGetIntTypeWidth(Ref) -> c_uint;
    LLVMGetVectorSize(Ref) -> c_uint;
    LLVMGetElementType(Ref) -> Ref;
    LLVMCountStructElementTypes(Ref) -> c_uint;
    LLVMStructGetTypeAtIndex(Ref, c_uint) -> Ref;
    LLVMGetArrayLength2(Ref) -> u64;
    LLVMABISizeOfType(Ref, Ref) -> u64;
    LLVMStoreSizeOfType(Ref, Ref) -> u64;
    LLVMABIAlignmentOfType(Ref, Ref) -> c_uint;
    LLVMOffsetOfElement(Ref, Ref, c_uint) -> u64;
    LLVMIsLiteralStruct(Ref) -> c_int;
    LLVMStructTypeInContext(Ref, *const Ref, c_uint, c_int) -> Ref;
    LLVMVectorType(Ref, c_uint) -> Ref;
    LLVMCountParamTypes(Ref) -> c_uint;
    LLVMGetParamTypes(Ref, *mut Ref);
    LLVMVoidTypeInContext(Ref) -> Ref;
    LLVMIntTypeInContext(Ref, c_uint) -> Ref;
    LLVMFloatTypeInContext(Ref) -> Ref;
    LLVMHalfTypeInContext(Ref) -> Ref;
    LLVMDoubleTypeInContext(Ref) -> Ref;
    LLVMArrayType2(Ref, u64) -> Ref;
    LLVMPointerTypeInContext(Ref, c_uint) -> Ref;
    LLVMFunctionType(Ref, *const Ref, c_uint, c_int) -> Ref;
    LLVMGetPointerAddressSpace(Ref) -> c_uint;
    LLVMIsFunctionVarArg(Ref) -> c_int;
    LLVMGetReturnType(Ref) -> Ref;

    LLVMCreateBuilderInContext(Ref) -> Ref;
    LLVMDisposeBuilder(Ref);
    LLVMPositionBuilderBefore(Ref, Ref);
    LLVMPositionBuilderAtEnd(Ref, Ref);
    LLVMBuildCall2(Ref, Ref, Ref, *const Ref, c_uint, Text) -> Ref;
    LLVMGetSyncScopeID(Ref, Bytes, usize) -> c_uint;
    LLVMBuildFenceSyncScope(Ref, c_int, c_uint, Text) -> Ref;
    LLVMGetInlineAsm(Ref, Text, usize, Bytes, usize, c_int, c_int, c_int, c_int) -> Ref;
    LLVMBuildAlloca(Ref, Ref, Text) -> Ref;
    LLVMBuildLoad2(Ref, Ref, Ref, Text) -> Ref;
    LLVMBuildStore(Ref, Ref, Ref) -> Ref;
    LLVMBuildInBoundsGEP2(Ref, Ref, Ref, *const Ref, c_uint, Text) -> Ref;
    LLVMBuildMemCpy(Ref, Ref, c_uint, Ref, c_uint, Ref) -> Ref;
    LLVMBuildIntToPtr(Ref, Ref, Ref, Text) -> Ref;
    LLVMBuildPointerCast(Ref, Ref, Ref, Text) -> Ref;
    LLVMBuildFPCast(Ref, Ref, Ref, Text) -> Ref;
    LLVMBuildIntCast2(Ref, Ref, Ref, c_int, Text) -> Ref;
    LLVMBuildBitCast(Ref, Ref, Ref, Text) -> Ref;
    LLVMBuildExtractElement(Ref, Ref, Ref, Text) -> Ref;
    LLVMBuildInsertElement(Ref, Ref, Ref, Ref, Text) -> Ref;
    LLVMBuildInsertValue(Ref, Ref, Ref, c_uint, Text) -> Ref;
    LLVMBuildExtractValue(Ref, Ref, c_uint, Text) -> Ref;
    LLVMBuildBinOp(Ref, c_int, Ref, Ref, Text) -> Ref;
    LLVMBuildCast(Ref, c_int, Ref, Ref, Text) -> Ref;
    LLVMBuildICmp(Ref, c_int, Ref, Ref, Text) -> Ref;
    LLVMBuildSelect(Ref, Ref, Ref, Ref, Text) -> Ref;
    LLVMBuildRet(Ref, Ref) -> Ref;
    LLVMBuildSwitch(Ref, Ref, Ref, c_uint) -> Ref;
    LLVMAddCase(Ref, Ref, Ref);
}

impl Api {
    /// The LLVM of this major version: the one in `sysroot`, or the system's for a distribution's
    /// Rust. Another version could not read rustc's bitcode, or rust-lld its own.
    pub fn load(sysroot: &Path, major: u32) -> Result<&'static Api, Error> {
        static LOADED: Mutex<BTreeMap<u32, &'static Api>> = Mutex::new(BTreeMap::new());
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(api) = loaded.get(&major) {
            return Ok(api);
        }
        let entries = fs::read_dir(sysroot.join("lib")).into_iter().flatten();
        let files = (entries.flatten())
            .filter(|entry| entry.file_name().to_string_lossy().starts_with("libLLVM"))
            .map(|entry| entry.path())
            .chain([PathBuf::from(format!("libLLVM.so.{major}.1"))]);
        // A second copy of a release that the program is linked with would share its global state.
        let api = [libloading::os::unix::Library::this().into()]
            .into_iter()
            // SAFETY: the file is LLVM, whose initialisers only register its own options.
            .chain(files.filter_map(|file| unsafe { Library::new(file) }.ok()))
            .filter_map(|library| Api::bind(library).ok())
            .find(|api| api.major() == major)
            .ok_or_else(|| {
                Error::Toolchain(format!(
                    "found no libLLVM {major} in {} or on the system: kernels need a Rust that \
                     is linked with LLVM as a shared library, as rustup's is",
                    sysroot.display()
                ))
            })?;
        // Otherwise reading a module verifies it, and ends the process over what clang writes for a
        // thread-local variable. `rust-lld` verifies it after the rewrites.
        let options = ["wavelibc", "-disable-auto-upgrade-debug-info"];
        // NVIDIA's code is partly optimised in this process.
        let options = (options.iter().chain(settings::OPTIMISER))
            .map(|&option| CString::new(option).expect("it has no NUL"));
        let options: Vec<CString> = options.collect();
        let options: Vec<Text> = options.iter().map(|option| option.as_ptr()).collect();
        call!(
            api,
            LLVMParseCommandLineOptions(options.len() as c_int, options.as_ptr(), c"".as_ptr())
        );
        call!(api, LLVMInitializeNVPTXTargetInfo());
        call!(api, LLVMInitializeNVPTXTarget());
        call!(api, LLVMInitializeNVPTXTargetMC());
        Ok(loaded.entry(major).or_insert(Box::leak(Box::new(api))))
    }

    pub(super) fn api(&self) -> &Api {
        self
    }

    pub fn major(&self) -> u32 {
        let (mut major, mut minor, mut patch) = (0, 0, 0);
        call!(self, LLVMGetVersion(&mut major, &mut minor, &mut patch));
        major
    }

    /// Copies and frees a message.
    pub(super) fn take_message(&self, message: Text) -> String {
        // SAFETY: LLVM's messages end in NUL.
        let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into();
        call!(self, LLVMDisposeMessage(message));
        text
    }
}

/// Copies bytes that one of LLVM's functions has just pointed at.
pub(super) fn copied(start: Bytes, len: usize) -> Vec<u8> {
    if len == 0 {
        return Vec::new();
    }
    // SAFETY: LLVM gave the length with the pointer, and has not been called since.
    unsafe { slice::from_raw_parts(start, len) }.to_vec()
}

pub(super) fn copied_text(start: Bytes, len: usize) -> String {
    String::from_utf8_lossy(&copied(start, len)).into_owned()
}

/// Follows a list that ends with a null handle.
pub(super) fn list(first: Ref, next: impl Fn(Ref) -> Ref) -> impl Iterator<Item = Ref> {
    let present = |handle: Ref| (!handle.is_null()).then_some(handle);
    std::iter::successors(present(first), move |&handle| present(next(handle)))
}
