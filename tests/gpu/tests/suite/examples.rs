//! The examples that compute.

use wavelibc_gpu_tests::{Variant, build, examples, gpu};

#[test]
fn the_tiled_matrix_product_equals_the_cpus() {
    examples::matmul(&gpu(), &build(Variant::MATMUL));
}

#[test]
fn the_softmax_equals_the_cpus() {
    // Rows longer and shorter than a wave.
    for (rows, columns) in [(10, 1000), (3, 5)] {
        examples::softmax(&gpu(), &build(Variant::SOFTMAX), rows, columns);
    }
}
