// The part of ROCr's interface that is used here, under its own names.
//
// This file is included twice: by the back end, and by a test whose versions of the three macros
// compare every line with ROCr's headers.

constants! {
    HSA_STATUS_SUCCESS = 0;
    HSA_STATUS_ERROR = 0x1000;
    HSA_STATUS_ERROR_OUT_OF_RESOURCES = 0x1008;
    HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS = 0x100d;
    HSA_STATUS_ERROR_INVALID_SYMBOL_NAME = 0x1013;
    HSA_STATUS_ERROR_VARIABLE_UNDEFINED = 0x1015;
    HSA_STATUS_ERROR_EXCEPTION = 0x1016;

    HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY = 3;

    HSA_AGENT_INFO_DEVICE = 17;
    HSA_AGENT_INFO_ISA = 19;
    HSA_AMD_AGENT_INFO_PRODUCT_NAME = 0xa009;
    HSA_DEVICE_TYPE_CPU = 0;
    HSA_DEVICE_TYPE_GPU = 1;
    HSA_ISA_INFO_NAME_LENGTH = 0;
    HSA_ISA_INFO_NAME = 1;

    HSA_AMD_MEMORY_POOL_INFO_SEGMENT = 0;
    HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS = 1;
    HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED = 5;
    HSA_AMD_SEGMENT_GLOBAL = 0;
    HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT = 1;
    HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED = 2;
    HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED = 4;
    HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS = 1;
    HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO = 2;

    HSA_PROFILE_FULL = 1;
    HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT = 0;
    HSA_EXECUTABLE_SYMBOL_INFO_TYPE = 0;
    HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE = 9;
    HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS = 21;
    HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT = 22;
    HSA_SYMBOL_KIND_VARIABLE = 0;

    HSA_EXTENSION_AMD_LOADER = 0x201;
    HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_AGENT = 3;
    HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_CODE_OBJECT_STORAGE_MEMORY_BASE = 5;
    HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_CODE_OBJECT_STORAGE_MEMORY_SIZE = 6;

    HSA_QUEUE_TYPE_MULTI = 0;
    HSA_PACKET_TYPE_KERNEL_DISPATCH = 2;
    HSA_PACKET_TYPE_BARRIER_AND = 3;
    HSA_PACKET_HEADER_BARRIER = 8;
    HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE = 9;
    HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE = 11;
    HSA_FENCE_SCOPE_SYSTEM = 2;
    HSA_SIGNAL_CONDITION_EQ = 0;
    HSA_SIGNAL_CONDITION_NE = 1;
    HSA_SIGNAL_CONDITION_LT = 2;
    HSA_WAIT_STATE_BLOCKED = 0;

    HSA_AMD_GPU_MEMORY_FAULT_EVENT = 0;
    HSA_AMD_GPU_HW_EXCEPTION_EVENT = 1;
    HSA_AMD_MEMORY_FAULT_PAGE_NOT_PRESENT = 1;
    HSA_AMD_MEMORY_FAULT_READ_ONLY = 2;
}

structures! {
    hsa_queue_t {
        r#type: u32,
        features: u32,
        base_address: *mut hsa_kernel_dispatch_packet_t,
        doorbell_signal: u64,
        size: u32,
        reserved1: u32,
        id: u64,
    }
    hsa_kernel_dispatch_packet_t {
        header: u16,
        setup: u16,
        workgroup_size_x: u16,
        workgroup_size_y: u16,
        workgroup_size_z: u16,
        reserved0: u16,
        grid_size_x: u32,
        grid_size_y: u32,
        grid_size_z: u32,
        private_segment_size: u32,
        group_segment_size: u32,
        kernel_object: u64,
        kernarg_address: u64,
        reserved2: u64,
        completion_signal: u64,
    }
    hsa_amd_memory_pool_link_info_t {
        min_latency: u32,
        max_latency: u32,
        min_bandwidth: u32,
        max_bandwidth: u32,
        atomic_support_32bit: u8,
        atomic_support_64bit: u8,
        coherent_support: u8,
        link_type: u32,
        numa_distance: u32,
    }
    hsa_ven_amd_loader_1_01_pfn_t {
        hsa_ven_amd_loader_query_host_address: usize,
        hsa_ven_amd_loader_query_segment_descriptors: usize,
        hsa_ven_amd_loader_query_executable: usize,
        hsa_ven_amd_loader_executable_iterate_loaded_code_objects: Option<unsafe extern "C" fn(u64, unsafe extern "C" fn(u64, u64, *mut c_void) -> u32, *mut c_void) -> u32>,
        hsa_ven_amd_loader_loaded_code_object_get_info: Option<unsafe extern "C" fn(u64, u32, *mut c_void) -> u32>,
    }
    hsa_amd_gpu_memory_fault_info_t {
        agent: u64,
        virtual_address: u64,
        fault_reason_mask: u32,
    }
    hsa_amd_event_t {
        event_type: u32,
        memory_fault: hsa_amd_gpu_memory_fault_info_t,
    }
}

functions! {
    Calls {
        hsa_init() -> u32;
        hsa_status_string(u32, *mut *const c_char) -> u32;
        hsa_system_get_info(u32, *mut c_void) -> u32;
        hsa_system_get_major_extension_table(u16, u16, usize, *mut c_void) -> u32;
        hsa_amd_register_system_event_handler(unsafe extern "C" fn(*const hsa_amd_event_t, *mut c_void) -> u32, *mut c_void) -> u32;

        hsa_iterate_agents(unsafe extern "C" fn(u64, *mut c_void) -> u32, *mut c_void) -> u32;
        hsa_agent_get_info(u64, u32, *mut c_void) -> u32;
        hsa_isa_get_info_alt(u64, u32, *mut c_void) -> u32;

        hsa_amd_agent_iterate_memory_pools(u64, unsafe extern "C" fn(u64, *mut c_void) -> u32, *mut c_void) -> u32;
        hsa_amd_memory_pool_get_info(u64, u32, *mut c_void) -> u32;
        hsa_amd_agent_memory_pool_get_info(u64, u64, u32, *mut c_void) -> u32;
        hsa_amd_memory_pool_allocate(u64, usize, u32, *mut u64) -> u32;
        hsa_amd_memory_pool_free(u64) -> u32;
        hsa_amd_agents_allow_access(u32, *const u64, *const u32, u64) -> u32;
        hsa_memory_copy(u64, u64, usize) -> u32;

        hsa_code_object_reader_create_from_memory(*const u8, usize, *mut u64) -> u32;
        hsa_code_object_reader_destroy(u64) -> u32;
        hsa_executable_create_alt(u32, u32, *const c_char, *mut u64) -> u32;
        hsa_executable_load_agent_code_object(u64, u64, u64, *const c_char, *mut u64) -> u32;
        hsa_executable_freeze(u64, *const c_char) -> u32;
        hsa_executable_destroy(u64) -> u32;
        hsa_executable_get_symbol_by_name(u64, *const c_char, *const u64, *mut u64) -> u32;
        hsa_executable_symbol_get_info(u64, u32, *mut c_void) -> u32;

        hsa_queue_create(u64, u32, u32, unsafe extern "C" fn(u32, *mut hsa_queue_t, *mut c_void), *mut c_void, u32, u32, *mut *mut hsa_queue_t) -> u32;
        hsa_queue_inactivate(*mut hsa_queue_t) -> u32;
        hsa_queue_destroy(*mut hsa_queue_t) -> u32;
        hsa_queue_add_write_index_relaxed(*mut hsa_queue_t, u64) -> u64;

        hsa_signal_create(i64, u32, *const u64, *mut u64) -> u32;
        hsa_signal_destroy(u64) -> u32;
        hsa_signal_store_screlease(u64, i64);
        hsa_signal_wait_scacquire(u64, u32, i64, u64, u32) -> i64;
    }
}
