// A library that was not written for GPUs, and has many small functions to inline.
fn powers(base: u32) -> [num_bigint::BigUint; 2] {
    let n = num_bigint::BigUint::from(base).pow(40);
    [&n / 1_000_003u32, n.modpow(&n, &(&n + 12u32))]
}
