// What HIP and CUDA share. The constants have CUDA's names and the same values in HIP.
//
// A test includes this file too, with macros that compare every line with NVIDIA's header.

constants! {
    CUDA_SUCCESS = 0;
    CUDA_ERROR_NO_DEVICE = 100;
    CUDA_ERROR_NOT_FOUND = 500;
    CUDA_ERROR_NOT_READY = 600;
    CU_STREAM_NON_BLOCKING = 1;
    CU_LIMIT_STACK_SIZE = 0;
}

functions! {
    Calls {
        allocate: hipMalloc | cuMemAlloc_v2(*mut u64, usize) -> u32;
        free: hipFree | cuMemFree_v2(u64) -> u32;
        allocate_host: hipHostMalloc | cuMemHostAlloc(*mut usize, usize, u32) -> u32;
        free_host: hipHostFree | cuMemFreeHost(usize) -> u32;
        device_address: hipHostGetDevicePointer | cuMemHostGetDevicePointer_v2(*mut u64, usize, u32) -> u32;
        copy_to_device: hipMemcpyHtoDAsync | cuMemcpyHtoDAsync_v2(u64, *const u8, usize, Handle) -> u32;
        copy_to_host: hipMemcpyDtoHAsync | cuMemcpyDtoHAsync_v2(*mut u8, u64, usize, Handle) -> u32;

        unload_module: hipModuleUnload | cuModuleUnload(Handle) -> u32;
        get_function: hipModuleGetFunction | cuModuleGetFunction(*mut Handle, Handle, *const c_char) -> u32;
        get_global: hipModuleGetGlobal | cuModuleGetGlobal_v2(*mut u64, *mut usize, Handle, *const c_char) -> u32;

        create_stream: hipStreamCreateWithFlags | cuStreamCreate(*mut Handle, u32) -> u32;
        query_stream: hipStreamQuery | cuStreamQuery(Handle) -> u32;
        wait_for_stream: hipStreamSynchronize | cuStreamSynchronize(Handle) -> u32;
        wait_for_device: hipDeviceSynchronize | cuCtxSynchronize() -> u32;
        get_limit: hipDeviceGetLimit | cuCtxGetLimit(*mut usize, u32) -> u32;
        set_limit: hipDeviceSetLimit | cuCtxSetLimit(u32, usize) -> u32;
        launch: hipModuleLaunchKernel | cuLaunchKernel(Handle, u32, u32, u32, u32, u32, u32, u32, Handle, *const *const u8, *const c_void) -> u32;
    }
}
