//! Runs the math kernels of `kernels/libc-workloads`, or a peer's of the same names.

use fastrand::Rng;
use wavelibc_host::{CodeObject, Gpu, Launch, Module, Options, Outcome};
use wavelibc_math_tests::Function;

/// Of each launch that looks for errors.
const THREADS: usize = 1000;

/// A code object with a kernel `use_NAME` for each function.
pub struct Library<'a> {
    gpu: &'a Gpu,
    module: Module,
    lanes: usize,
}

/// What one full wave executes.
#[derive(Clone, Copy)]
pub struct Work {
    /// All instructions.
    pub instructions: u64,
    /// Those on `f64`.
    pub doubles: u64,
}

impl<'a> Library<'a> {
    /// Loads the code.
    pub fn new(gpu: &'a Gpu, code: &CodeObject) -> Library<'a> {
        Library {
            gpu,
            module: gpu.load(code, Options::new()).unwrap(),
            lanes: code.kernels()[0].wave_size as usize,
        }
    }

    /// With the function's usual arguments, another in each lane. Only the emulator counts.
    pub fn work(&mut self, function: &Function) -> Work {
        let mut random = Rng::with_seed(1);
        let arguments =
            Vec::from_iter((0..self.lanes).map(|_| function.usual_arguments(&mut random)));
        let counts = self.call(function, &arguments).1.emulator.unwrap();
        Work {
            instructions: counts.get("working_instructions").unwrap(),
            doubles: counts.get("double_instructions").unwrap(),
        }
    }

    /// The error for each of so many thousand seeded arguments of every kind, with those.
    pub fn errors(&mut self, function: &Function, launches: u64) -> Vec<(f64, [f64; 2])> {
        let (mut random, mut errors) = (Rng::with_seed(1), Vec::new());
        for _ in 0..launches {
            let arguments =
                Vec::from_iter((0..THREADS).map(|_| function.any_arguments(&mut random)));
            let results = arguments.iter().zip(self.call(function, &arguments).0);
            errors.extend(results.map(|(&at, result)| (function.error(at, result), at)));
        }
        errors
    }

    fn call(&mut self, function: &Function, arguments: &[[f64; 2]]) -> (Vec<f64>, Outcome) {
        let launch = Launch::kernel(format!("use_{}", function.name)).block(arguments.len() as u32);
        if function.is_single {
            let narrow = Vec::from_iter(arguments.iter().map(|pair| pair.map(|each| each as f32)));
            let values = self.gpu.buffer_from(&narrow).unwrap();
            let outcome = self.module.launch(&launch.arg(&values)).unwrap();
            let results = values.to_vec().unwrap().into_iter();
            (results.map(|own| own[0].into()).collect(), outcome)
        } else {
            let values = self.gpu.buffer_from(arguments).unwrap();
            let outcome = self.module.launch(&launch.arg(&values)).unwrap();
            let results = values.to_vec().unwrap().into_iter();
            (results.map(|own| own[0]).collect(), outcome)
        }
    }
}
