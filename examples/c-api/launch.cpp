// Launches a kernel that takes no arguments, and labels what it prints.
//
//     c++ launch.cpp $(wavelibc flags --c-api) -lamdhip64 -o launch
//     wavelibc build ../hello -o hello.elf && ./launch hello.elf hello
#include <wavelibc.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

// With ROCm's headers, these come from <hip/hip_runtime.h>.
extern "C" {
int hipModuleLoadData(void **module, const void *code);
int hipModuleGetFunction(void **kernel, void *module, const char *name);
int hipModuleLaunchKernel(void *kernel, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned lds,
                          void *stream, void **arguments, void **extra);
int hipModuleUnload(void *module);
}

static int fail(const char *why) {
    std::cerr << why << '\n';
    return 1;
}

int main(int count, char **words) {
    if (count != 3) return fail("usage: launch CODE_OBJECT KERNEL");
    std::ifstream file(words[1], std::ios::binary);
    const std::string code(std::istreambuf_iterator<char>(file), {});
    void *module, *kernel;
    if (code.empty() || hipModuleLoadData(&module, code.data()) || hipModuleGetFunction(&kernel, module, words[2]))
        return fail("HIP cannot load that kernel");

    wavelibc_setup setup = {code.data(), code.size(), "--sort", nullptr, nullptr};
    setup.callback = [](void *, int stream, const char *text, size_t size) {
        if (stream == WAVELIBC_STDOUT) std::cout << "GPU: " << std::string(text, size);
        else std::cerr << std::string(text, size) << (stream == WAVELIBC_MESSAGE ? "\n" : "");
        return 0;
    };
    wavelibc_server *server = wavelibc_attach_hip(module, &setup);
    if (!server) return fail(wavelibc_last_error());

    if (hipModuleLaunchKernel(kernel, 1, 1, 1, 2, 1, 1, 0, nullptr, nullptr, nullptr)) return fail("the launch failed");

    if (wavelibc_detach(server)) return fail(wavelibc_last_error());
    return hipModuleUnload(module);
}
