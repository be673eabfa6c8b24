// Runs kernels through LLVM's liboffload, which serves their calls. It has no code of wavelibc's.
//
// usage: llvm-launcher FILE BLOCKS THREADS KERNEL...
//
// Compile it with -DRELEASE=22 or 23, for that LLVM's liboffload.
//
// Each kernel's one argument is a copy of the file ./buffer, which is then appended to ./results.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <offload/OffloadAPI.h>

enum { MAX_FILE = 16 << 20 };

static void check(ol_result_t error) {
    if (error) {
        fprintf(stderr, "launch: %s\n", error->Details);
        exit(100);
    }
}

struct devices {
    ol_device_handle_t host, gpu;
};

static bool note_device(ol_device_handle_t device, void *data) {
    struct devices *devices = data;
    ol_device_type_t type;
    check(olGetDeviceInfo(device, OL_DEVICE_INFO_TYPE, sizeof type, &type));
    *(type == OL_DEVICE_TYPE_GPU ? &devices->gpu : &devices->host) = device;
    return true;
}

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(100);
    }
    return file;
}

int main(int argc, char **argv) {
    if (argc < 5) {
        fputs("usage: llvm-launcher FILE BLOCKS THREADS KERNEL...\n", stderr);
        return 100;
    }
    static _Alignas(16) char image[MAX_FILE], before[MAX_FILE], after[MAX_FILE];
    size_t image_size = fread(image, 1, MAX_FILE, open_file(argv[1], "rb"));
    size_t buffer_size = fread(before, 1, MAX_FILE, open_file("buffer", "rb"));
    FILE *results = open_file("results", "wb");

    struct devices devices = {0};
    ol_program_handle_t program;
    ol_queue_handle_t queue;
    void *buffer;
#if RELEASE >= 23
    check(olInit(NULL));
#else
    check(olInit());
#endif
    check(olIterateDevices(note_device, &devices));
    check(olCreateProgram(devices.gpu, image, image_size, &program));
    check(olCreateQueue(devices.gpu, &queue));
    check(olMemAlloc(devices.gpu, OL_ALLOC_TYPE_DEVICE, buffer_size, &buffer));

    ol_kernel_launch_size_args_t sizes = {1, {atoi(argv[2]), 1, 1}, {atoi(argv[3]), 1, 1}, 0};
    for (int i = 4; i < argc; i++) {
        ol_symbol_handle_t kernel;
        check(olGetSymbol(program, argv[i], OL_SYMBOL_KIND_KERNEL, &kernel));
        check(olMemcpy(queue, buffer, devices.gpu, before, devices.host, buffer_size));
#if RELEASE >= 23
        check(olLaunchKernel(queue, devices.gpu, kernel, &sizes, NULL, 1, (void *[]){&buffer}, (size_t[]){sizeof buffer}));
#else
        check(olLaunchKernel(queue, devices.gpu, kernel, &buffer, sizeof buffer, &sizes));
#endif
        check(olMemcpy(queue, after, devices.host, buffer, devices.gpu, buffer_size));
        check(olSyncQueue(queue));
        fwrite(after, 1, buffer_size, results);
    }
    check(olShutDown());
}
