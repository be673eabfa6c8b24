//! Loads a code object through ROCr's loader.

use std::ptr;

use super::abi::*;
use super::agent::Agent;
use super::{call, fault};
use crate::Error;
use crate::backend::{Dispatch, Image, Run, c_name, refusal};
use crate::code_object::CodeObject;

pub(super) struct Executable {
    agent: &'static Agent,
    /// Zero until made.
    handle: u64,
    reader: u64,
    /// ROCr borrows the bytes.
    code: CodeObject,
}

impl Executable {
    pub fn load(agent: &'static Agent, code: &CodeObject) -> Result<Self, Error> {
        fault::ensure_none()?;
        let runtime = agent.runtime;
        let mut this = Self {
            agent,
            handle: 0,
            reader: 0,
            code: code.clone(),
        };
        let (bytes, no_options) = (this.code.bytes(), ptr::null());
        // SAFETY: the bytes live as long as `this`, and each handle comes from the call before.
        unsafe {
            call!(
                runtime,
                hsa_code_object_reader_create_from_memory(
                    bytes.as_ptr(),
                    bytes.len(),
                    &mut this.reader
                )
            )?;
            let rounding = HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT;
            call!(
                runtime,
                hsa_executable_create_alt(HSA_PROFILE_FULL, rounding, no_options, &mut this.handle)
            )?;
            let load = runtime.0.hsa_executable_load_agent_code_object;
            match load(
                this.handle,
                agent.handle,
                this.reader,
                no_options,
                ptr::null_mut(),
            ) {
                HSA_STATUS_SUCCESS => {}
                HSA_STATUS_ERROR_VARIABLE_UNDEFINED => {
                    return Err(Error::CodeObject(
                        "the code object uses a symbol that it does not define".into(),
                    ));
                }
                HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS => {
                    let (ours, theirs) = (code.target(), agent.info.target);
                    return Err(Error::TargetMismatch(format!(
                        "ROCr will not run code for {ours} on a {theirs}"
                    )));
                }
                status => {
                    return Err(refusal(
                        code,
                        &agent.info,
                        "ROCr",
                        &runtime.describe(status),
                    ));
                }
            }
            call!(runtime, hsa_executable_freeze(this.handle, no_options))?;
        }
        Ok(this)
    }

    fn symbol(&self, name: &str) -> Result<Option<u64>, Error> {
        let (runtime, name, mut symbol) = (self.agent.runtime, c_name(name)?, 0);
        let find = runtime.0.hsa_executable_get_symbol_by_name;
        // SAFETY: the executable is alive, and the name is a C string.
        match unsafe { find(self.handle, name.as_ptr(), &self.agent.handle, &mut symbol) } {
            HSA_STATUS_ERROR_INVALID_SYMBOL_NAME => Ok(None),
            status => runtime
                .check("hsa_executable_get_symbol_by_name", status)
                .map(|()| Some(symbol)),
        }
    }

    /// None of the attributes used here is wider than 64 bits, and the host is little-endian.
    fn attribute(&self, symbol: u64, attribute: u32) -> Result<u64, Error> {
        let runtime = self.agent.runtime;
        // SAFETY: the symbol belongs to this executable, and the attribute fits.
        unsafe { runtime.attribute(runtime.0.hsa_executable_symbol_get_info, symbol, attribute) }
    }
}

impl Image for Executable {
    fn global(&self, name: &str) -> Result<Option<(u64, usize)>, Error> {
        let Some(symbol) = self.symbol(name)? else {
            return Ok(None);
        };
        if self.attribute(symbol, HSA_EXECUTABLE_SYMBOL_INFO_TYPE)?
            != u64::from(HSA_SYMBOL_KIND_VARIABLE)
        {
            return Ok(None);
        }
        let address = self.attribute(symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS)?;
        Ok(Some((
            address,
            self.attribute(symbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE)? as usize,
        )))
    }

    fn run(&self, dispatch: &Dispatch) -> Result<Run, Error> {
        fault::ensure_none()?;
        let name = format!("{}.kd", dispatch.kernel.name);
        let symbol = self.symbol(&name)?.ok_or_else(|| {
            Error::CodeObject(format!(
                "ROCr finds no {name} in the code object's symbol table: it must not be stripped"
            ))
        })?;
        let descriptor = self.attribute(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT)?;

        let arguments = dispatch.kernarg();
        let kernarg = self.agent.allocate_kernarg(arguments.len())?;
        // SAFETY: the allocation has that length, and no kernel uses it yet.
        unsafe { kernarg.host.copy_from(arguments.as_ptr(), arguments.len()) };

        // Dropping a queue that failed ends the kernel's waves, before their arguments are freed.
        let run = self.agent.with_queue(|queue| {
            let run = queue.run(dispatch, descriptor, kernarg.address);
            let is_sound = run.failure.is_none();
            (run, is_sound)
        })?;
        if run.failure.is_some() {
            self.agent.write_back();
        }
        Ok(run)
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        let calls = &self.agent.runtime.0;
        // SAFETY: no kernel of this executable runs, since `run` returns only once it has ended.
        unsafe {
            if self.handle != 0 {
                (calls.hsa_executable_destroy)(self.handle);
            }
            if self.reader != 0 {
                (calls.hsa_code_object_reader_destroy)(self.reader);
            }
        }
    }
}
