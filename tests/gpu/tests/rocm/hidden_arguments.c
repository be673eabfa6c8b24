// Rust cannot read the hidden arguments; C kernels get their sizes from them.
__attribute__((amdgpu_kernel, visibility("default"))) void hidden(unsigned char pad, unsigned *out) {
    __attribute__((address_space(4))) const unsigned *words = __builtin_amdgcn_implicitarg_ptr();
    out[0] = words[0];
    out[1] = words[1];
    out[2] = words[2];
    out[3] = __builtin_amdgcn_workgroup_size_x();
    out[4] = __builtin_amdgcn_workgroup_size_y();
    out[5] = __builtin_amdgcn_workgroup_size_z();
    out[6] = words[16] & 0xffff;
}
