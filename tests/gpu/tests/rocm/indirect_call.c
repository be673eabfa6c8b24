// LLVM cannot see what the function needs, so the kernel declares HIP's hostcall buffer.
__attribute__((amdgpu_kernel, visibility("default"))) void call(unsigned long function) {
    if (function) ((void (*)(void))function)();
}
