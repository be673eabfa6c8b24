// The part of the CUDA driver's interface that HIP does not mirror.
//
// A test includes this file too, with macros that compare every line with NVIDIA's header.

constants! {
    CU_MEMHOSTALLOC_PORTABLE = 0x1;
    CU_MEMHOSTALLOC_DEVICEMAP = 0x2;
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
    CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED = 86;
    CU_JIT_ERROR_LOG_BUFFER = 5;
    CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
    CUDA_ERROR_STUB_LIBRARY = 34;
    CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701;
    CUDA_ERROR_ASSERT = 710;
    CUDA_ERROR_ILLEGAL_INSTRUCTION = 715;
    CUDA_ERROR_LAUNCH_FAILED = 719;
}

functions! {
    OwnCalls {
        init: cuInit(u32) -> u32;
        count: cuDeviceGetCount(*mut i32) -> u32;
        device: cuDeviceGet(*mut i32, i32) -> u32;
        name: cuDeviceGetName(*mut u8, i32, i32) -> u32;
        attribute: cuDeviceGetAttribute(*mut i32, u32, i32) -> u32;
        retain_primary: cuDevicePrimaryCtxRetain(*mut Handle, i32) -> u32;
        get_context: cuCtxGetCurrent(*mut Handle) -> u32;
        set_context: cuCtxSetCurrent(Handle) -> u32;
        context_device: cuCtxGetDevice(*mut i32) -> u32;
        load_module: cuModuleLoadDataEx(*mut Handle, *const u8, u32, *const u32, *mut usize) -> u32;
        error_text: cuGetErrorString(u32, *mut *const c_char) -> u32;
    }
}
