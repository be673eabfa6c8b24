//! A code object's heap, arguments and environment. They outlast any one server.

use std::ffi::OsString;
use std::mem::{self, offset_of};
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use bytemuck::{Pod, bytes_of, bytes_of_mut};
use wavelibc_wire::heap::{self, COUNTERS, Header, PAGE};
use wavelibc_wire::process::{self, Process};

use super::globals::{exported, optional_global};
use crate::Error;
use crate::backend::{Device, Image, Memory};
use crate::code_object::CodeObject;
use crate::server::Grants;

const DEFAULT_HEAP: usize = 64 << 20;

/// Dropping it frees the memory, so no kernel may be running then.
pub(crate) struct ProgramMemory {
    device: Arc<dyn Device>,
    /// The addresses of the code object's variables, if it has them.
    heap: Option<u64>,
    /// Of the heap's variable: the header, and then whatever the device keeps there, which starts as zeros.
    heap_len: usize,
    process: Option<u64>,
    /// An earlier `getenv` may have handed out a pointer into any of it.
    memory: Vec<Memory>,
    is_given: bool,
}

/// Grants that can be given.
pub(crate) struct Checked {
    /// The size of the heap, unless it has one or needs none.
    new_pages: Option<u32>,
    arguments: Vec<Vec<u8>>,
    environment: Vec<Vec<u8>>,
}

impl ProgramMemory {
    pub(crate) fn new(
        device: &Arc<dyn Device>,
        image: &dyn Image,
        code: &CodeObject,
    ) -> Result<Self, Error> {
        let heap = exported(image, code, heap::SYMBOL)?;
        let heap = heap.filter(|&(_, len)| len >= size_of::<Header>());
        Ok(Self {
            device: Arc::clone(device),
            heap: heap.map(|(address, _)| address),
            heap_len: heap.map_or(0, |(_, len)| len),
            process: optional_global::<Process>(image, code, process::SYMBOL)?,
            memory: Vec::new(),
            is_given: false,
        })
    }

    /// Refuses what cannot be given, and changes nothing.
    pub(crate) fn check(&self, grants: &Grants) -> Result<Checked, Error> {
        let pages = pages_of(grants.heap.unwrap_or(DEFAULT_HEAP))?;
        let header = self
            .heap
            .map(|address| self.read::<Header>(address))
            .transpose()?;
        let new_pages = match header.map(|header| header.pages) {
            Some(0) => Some(pages),
            Some(old) if old != pages && grants.heap.is_some() => {
                let bytes = u64::from(old) * PAGE;
                return Err(Error::Invalid(format!(
                    "the module has a heap of {bytes} bytes already: load it again for another"
                )));
            }
            _ => None,
        };
        Ok(Checked {
            new_pages,
            arguments: arguments_of(grants)?,
            environment: environment_of(grants)?,
        })
    }

    /// Whether the code has asked for a block while it had no heap.
    pub(crate) fn has_missed_the_heap(&self) -> Result<bool, Error> {
        let header = self
            .heap
            .map(|address| self.read::<Header>(address))
            .transpose()?;
        Ok(header.is_some_and(|header| header.pages == 0 && header.has_told != 0))
    }

    /// No kernel of the code object may be running.
    pub(crate) fn give(&mut self, grants: Checked) -> Result<(), Error> {
        let Checked {
            new_pages,
            arguments,
            environment,
        } = grants;
        if let Some((address, pages)) = self.heap.zip(new_pages) {
            self.give_heap(address, pages)?;
        }
        if let Some(address) = self.process {
            let process = Process {
                arguments: self.give_strings(&arguments)?,
                environment: self.give_strings(&environment)?,
                argument_count: arguments.len() as i32,
                ..Process::default()
            };
            self.device.write(address, bytes_of(&process))?;
        }
        self.is_given = true;
        Ok(())
    }

    /// The words come first, so that a write past the last block does not reach them.
    fn give_heap(&mut self, address: u64, pages: u32) -> Result<(), Error> {
        let (counters, bytes) = (size_of::<[u64; COUNTERS]>(), u64::from(pages) * PAGE);
        let words = counters + size_of::<u64>() * pages as usize;
        let memory = (self.device.allocate(words + (bytes + PAGE) as usize)).map_err(|error| {
            Error::Runtime(format!(
                "cannot allocate a heap of {bytes} bytes (see --heap): {error}"
            ))
        })?;
        self.device.clear(memory.address, words)?;
        let header = Header {
            arena: (memory.address + words as u64).next_multiple_of(PAGE),
            words: memory.address + counters as u64,
            pages,
            has_told: 0,
        };
        self.memory.push(memory);
        let mut bytes = bytes_of(&header).to_vec();
        bytes.resize(self.heap_len, 0);
        self.device.write(address, &bytes)
    }

    /// The address of a list of pointers to them, which ends with null.
    fn give_strings(&mut self, strings: &[Vec<u8>]) -> Result<u64, Error> {
        let list_len = size_of::<u64>() * (strings.len() + 1);
        let memory = (self.device)
            .allocate(list_len + strings.iter().map(|each| each.len() + 1).sum::<usize>())?;
        let (address, mut bytes) = (memory.address, vec![0; list_len]);
        for (index, string) in strings.iter().enumerate() {
            let start = address + bytes.len() as u64;
            bytes.as_chunks_mut().0[index] = start.to_le_bytes();
            bytes.extend(string.iter().chain(&[0]));
        }
        self.memory.push(memory);
        self.device.write(address, &bytes).map(|()| address)
    }

    /// Makes ready for a launch: with the defaults if nothing was given, and with no trace of the last one.
    pub(crate) fn prepare(&mut self) -> Result<(), Error> {
        if !self.is_given {
            return self.give(self.check(&Grants::default())?);
        }
        if let Some(address) = self.heap {
            (self.device).write(
                address + offset_of!(Header, has_told) as u64,
                bytes_of(&0u32),
            )?;
        }
        if let Some(address) = self.process {
            let start = offset_of!(Process, status);
            (self.device).write(
                address + start as u64,
                &bytes_of(&Process::default())[start..],
            )?;
        }
        Ok(())
    }

    /// What `main` has returned.
    pub(crate) fn status(&self) -> Result<i32, Error> {
        self.process
            .map_or(Ok(0), |address| Ok(self.read::<Process>(address)?.status))
    }

    /// Frees the memory of a code object that stays loaded.
    pub(crate) fn take_back(&mut self) -> Result<(), Error> {
        if let Some(address) = self.heap {
            self.device.write(address, bytes_of(&Header::EMPTY))?;
        }
        if let Some(address) = self.process {
            self.device.write(address, bytes_of(&Process::default()))?;
        }
        self.memory.clear();
        Ok(())
    }

    /// Leaves the memory to kernels that may still be running.
    pub(crate) fn leak(&mut self) {
        mem::forget(mem::take(&mut self.memory));
    }

    fn read<T: Pod>(&self, address: u64) -> Result<T, Error> {
        let mut value = T::zeroed();
        self.device
            .read(address, bytes_of_mut(&mut value))
            .map(|()| value)
    }
}

fn pages_of(bytes: usize) -> Result<u32, Error> {
    match bytes as u64 {
        bytes @ PAGE..=heap::MAX_BYTES => Ok(bytes.div_ceil(PAGE) as u32),
        _ => Err(Error::Invalid(format!(
            "a heap of {bytes} bytes is impossible: it takes from {PAGE} to {}",
            heap::MAX_BYTES
        ))),
    }
}

fn c_string(text: &OsString) -> Result<Vec<u8>, Error> {
    match text.as_bytes().contains(&0) {
        true => Err(Error::Invalid(format!(
            "{text:?} has a NUL, which no argument or variable can"
        ))),
        false => Ok(text.as_bytes().to_vec()),
    }
}

fn arguments_of(grants: &Grants) -> Result<Vec<Vec<u8>>, Error> {
    match grants.arguments.is_empty() {
        true => Ok(vec![process::MAIN_KERNEL.into()]),
        false => grants.arguments.iter().map(c_string).collect(),
    }
}

fn environment_of(grants: &Grants) -> Result<Vec<Vec<u8>>, Error> {
    let joined = |(name, value): &(OsString, OsString)| match name.is_empty()
        || name.as_bytes().contains(&b'=')
    {
        true => Err(Error::Invalid(format!(
            "{name:?} cannot be the name of a variable"
        ))),
        false => Ok([c_string(name)?, c_string(value)?].join(&b'=')),
    };
    grants.environment.iter().map(joined).collect()
}
