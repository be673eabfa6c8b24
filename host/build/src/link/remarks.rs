//! Reads what LLVM's code generator says about each function, in a series of YAML documents.

/// The passes whose remarks are read.
pub const PASSES: &str = "regalloc|prologepilog";

fn field<'a>(remark: &'a str, key: &str) -> Option<&'a str> {
    let value = remark.split_once(key)?.1.lines().next()?;
    Some(value.trim_matches([' ', '\'', '"']))
}

/// The functions that spill in a loop.
pub fn spilling_in_loops(remarks: &str) -> impl Iterator<Item = &str> {
    (remarks.split("\n...\n"))
        .filter(|remark| remark.contains("LoopSpill") && remark.contains("- NumSpills:"))
        .filter_map(|remark| field(remark, "\nFunction:"))
}

/// Each function, with the bytes of its frame.
pub fn frames(remarks: &str) -> impl Iterator<Item = (&str, u64)> {
    remarks.split("\n...\n").filter_map(|remark| {
        let bytes = field(remark, "- NumStackBytes:")?.parse().ok()?;
        Some((field(remark, "\nFunction:")?, bytes))
    })
}
