//! Runs a built package on the emulator, and compares it with the CPU.

use std::mem;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use wavelibc_host::output::{Call, Callback};
use wavelibc_host::{Arg, BackendKind, Buffer, CodeObject, Error, Gpu, Launch, Module, Options};
use wavelibc_wire::target::TargetId;

use crate::case::Form;
use crate::compare::{self, Results};
use crate::kernels::{BLOCKS, THREADS, Value};
use crate::package::Package;
use crate::{Case, Id, Problem, Spread, inputs};

pub fn open(gpu: TargetId) -> Result<Gpu, Error> {
    Gpu::builder()
        .backend(BackendKind::Emulator)
        .target(gpu)
        .open()
}

/// The problem of each case of `package`, if it has one. A failed launch counts against all its cases.
pub fn run(
    gpu: TargetId,
    code: &CodeObject,
    package: Package,
    expected: &[Results],
    timeout: Duration,
) -> Result<Vec<Option<Problem>>, Error> {
    let gpu = open(gpu)?;
    let mut runner = Runner {
        inputs: gpu.buffer_from(&inputs::table(package.slots))?,
        slots: package.slots,
        module: None,
        gpu,
        code,
        timeout,
    };
    let mut problems = Vec::new();
    for (group, expected) in package.groups().zip(expected.chunks(package.slots)) {
        let failed = |error: Error| vec![Some(Problem::Launch(error.to_string())); group.len()];
        problems.extend(runner.problems(group, expected).unwrap_or_else(failed));
    }
    Ok(problems)
}

struct Runner<'a> {
    gpu: Gpu,
    code: &'a CodeObject,
    inputs: Buffer<u8>,
    slots: usize,
    /// It is kept from one formula's kernel to the next, unless a launch fails.
    module: Option<Module>,
    timeout: Duration,
}

impl Runner<'_> {
    fn problems(
        &mut self,
        group: &[Case],
        expected: &[Results],
    ) -> Result<Vec<Option<Problem>>, Error> {
        let id = group[0].id;
        if let (Form::Prints { arguments }, [Results::Text(expected)]) = (&group[0].form, expected)
        {
            let longest = expected.iter().map(String::len).max().unwrap_or(0);
            let got = self.print(id, arguments, longest)?;
            return Ok(vec![compare::text(expected, &got)]);
        }
        let mut outputs = Vec::new();
        for spread in Spread::BOTH {
            outputs.push((spread, self.compute(id, spread)?));
        }
        let problem = |(slot, (case, expected)): (usize, (&Case, &Results))| {
            let (Form::Value(formula), Results::Values(expected)) = (&case.form, expected) else {
                unreachable!("a package has one kind")
            };
            let got: Vec<_> = (outputs.iter())
                .map(|(spread, output)| (*spread, compare::column(output, slot, self.slots)))
                .collect();
            compare::values(formula, expected, &got)
        };
        let cases = group.iter().zip(expected).enumerate();
        Ok(cases.map(problem).collect())
    }

    /// Returns the slots of each row.
    fn compute(&mut self, id: Id, spread: Spread) -> Result<Vec<u128>, Error> {
        let mut module = match self.module.take() {
            Some(module) => module,
            None => self.gpu.load(self.code, Options::new())?,
        };
        let rows = id.kind.rows(spread);
        let out = self.gpu.buffer::<u128>(rows * self.slots)?;
        let launch = Launch::kernel(format!("{}_{}", id.symbol(), spread.name()));
        let launch = match spread {
            Spread::Uniform => launch.grid(rows as u32).block(1),
            Spread::PerLane => launch.grid(1).block(rows as u32),
        };
        module.launch(&launch.timeout(self.timeout).arg(&self.inputs).arg(&out))?;
        self.module = Some(module);
        out.to_vec()
    }

    /// Keeps little more than `longest` bytes of each thread's text: a miscompiled loop may print
    /// until the time is up.
    fn print(&self, id: Id, arguments: &[Value], longest: usize) -> Result<Vec<String>, Error> {
        let threads = (BLOCKS * THREADS) as usize;
        let transcript = Arc::new(Mutex::new(vec![String::new(); threads]));
        let filled = Arc::clone(&transcript);
        let sink = Callback::new(move |call: &Call<'_>| {
            let thread = call.origin.block[0] * THREADS + call.origin.thread[0];
            let text = &mut filled.lock().unwrap()[thread as usize];
            if text.len() <= longest {
                text.push_str(&String::from_utf8_lossy(call.text));
            }
        });
        let mut module = self.gpu.load(self.code, Options::new().sink(sink))?;

        let shared = self.gpu.buffer::<u32>(threads)?;
        let mut launch = Launch::kernel(id.symbol())
            .grid(BLOCKS)
            .block(THREADS)
            .timeout(self.timeout)
            .arg(&shared);
        for value in arguments {
            launch = launch.arg(Arg::bytes(&value.to_bytes()));
        }
        module.launch(&launch)?;
        Ok(mem::take(&mut transcript.lock().unwrap()))
    }
}
