//! The argument block of an AMD kernel, for back ends whose runtime does not fill it in.

use super::Dispatch;
use crate::code_object::ParameterKind;

impl Dispatch<'_> {
    /// The explicit arguments and then the hidden ones. Those that name a service of HIP or
    /// OpenCL, such as its printf buffer, stay null.
    pub(super) fn kernarg(&self) -> Vec<u8> {
        let mut block = self.arguments.clone();
        // The compiler widens loads, and may read a little beyond the last argument.
        block.resize(
            (self.kernel.kernarg_size as usize).next_multiple_of(64) + 64,
            0,
        );
        for parameter in &self.kernel.hidden_args {
            let ParameterKind::Other(name) = &parameter.kind else {
                continue;
            };
            let value = match name.as_str() {
                "hidden_block_count_x" => self.grid[0],
                "hidden_block_count_y" => self.grid[1],
                "hidden_block_count_z" => self.grid[2],
                "hidden_group_size_x" => self.block[0],
                "hidden_group_size_y" => self.block[1],
                "hidden_group_size_z" => self.block[2],
                "hidden_grid_dims" => self.dimensions().into(),
                "hidden_dynamic_lds_size" => self.dynamic_lds,
                _ => continue,
            };
            let len = parameter.size.min(4) as usize;
            block[parameter.offset as usize..][..len].copy_from_slice(&value.to_le_bytes()[..len]);
        }
        block
    }

    /// LDS bytes for each workgroup, in all.
    pub(super) fn lds(&self) -> u32 {
        self.kernel.lds + self.dynamic_lds
    }
}
