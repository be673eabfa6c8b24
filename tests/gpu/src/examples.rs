//! The examples that compute, against the same sums in `f64` on the CPU.

use fastrand::Rng;
use wavelibc_host::{CodeObject, Gpu, Launch, Options, Outcome};

use crate::run_on;

fn random(seed: u64, len: usize, most: f32) -> Vec<f32> {
    let mut random = Rng::with_seed(seed);
    (0..len)
        .map(|_| (random.f32() * 2.0 - 1.0) * most)
        .collect()
}

/// Runs and checks the tiled matrix product.
pub fn matmul(gpu: &Gpu, code: &CodeObject) -> Outcome {
    // No size is a multiple of the tile's.
    let (rows, inner, columns) = (50, 70, 40);
    let (a, b) = (
        random(1, rows * inner, 1.0),
        random(2, inner * columns, 1.0),
    );
    let buffers =
        [&a, &b, &vec![f32::NAN; rows * columns]].map(|each| gpu.buffer_from(each).unwrap());
    let launch = Launch::new().grid([3, 4]).block([16, 16]);
    let launch = buffers.iter().fold(launch, Launch::arg);
    let launch = [rows, inner, columns]
        .map(|size| size as u32)
        .into_iter()
        .fold(launch, Launch::arg);
    let finished = run_on(gpu, code, Options::new(), launch);

    for (index, got) in buffers[2].to_vec().unwrap().into_iter().enumerate() {
        let (row, column) = (index / columns, index % columns);
        let terms =
            (0..inner).map(|k| f64::from(a[row * inner + k]) * f64::from(b[k * columns + column]));
        // Each addition rounds once, by at most half a unit of all the terms' sizes together.
        let bound =
            inner as f64 * terms.clone().map(f64::abs).sum::<f64>() * f64::from(f32::EPSILON) / 2.0;
        let expected: f64 = terms.sum();
        assert!(
            (f64::from(got) - expected).abs() <= bound,
            "{row}, {column}: {got} is not {expected}"
        );
    }
    finished.outcome
}

/// Runs and checks the softmax, with values whose exponentials would overflow.
pub fn softmax(gpu: &Gpu, code: &CodeObject, rows: usize, columns: usize) -> Outcome {
    let input: Vec<f32> = random(3, rows * columns, 4.0)
        .iter()
        .map(|x| x + 100.0)
        .collect();
    let matrix = gpu.buffer_from(&input).unwrap();
    let launch = Launch::new().grid(2).block(128).arg(&matrix);
    let launch = launch.arg(rows as u32).arg(columns as u32);
    let finished = run_on(gpu, code, Options::new(), launch);

    let output = matrix.to_vec().unwrap();
    for (input, output) in input.chunks(columns).zip(output.chunks(columns)) {
        let exponentials = input.iter().map(|&x| f64::from(x).exp());
        let sum: f64 = exponentials.clone().sum();
        for (expected, &got) in exponentials.map(|each| each / sum).zip(output) {
            let error = (f64::from(got) / expected - 1.0).abs();
            assert!(
                error <= 16.0 * f64::from(f32::EPSILON),
                "{got} is not {expected}"
            );
        }
    }
    finished.outcome
}
