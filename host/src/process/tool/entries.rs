// Where the functions that the tool wraps lie in ROCr's tables, counted from 1. A release only appends.
//
// This file is included twice: by the tool, and by a test that compares it with ROCr's headers.

entries! {
    CoreApiTable {
        hsa_queue_create = 8;
        hsa_signal_load_relaxed = 40;
        hsa_signal_load_scacquire = 41;
        hsa_signal_wait_relaxed = 44;
        hsa_signal_wait_scacquire = 45;
        hsa_executable_destroy = 85;
        hsa_executable_freeze = 87;
        hsa_signal_group_wait_any_scacquire = 107;
        hsa_signal_group_wait_any_relaxed = 108;
    }
    AmdExtTable {
        hsa_amd_signal_async_handler = 8;
        hsa_amd_signal_wait_any = 10;
        hsa_amd_register_system_event_handler = 37;
    }
}
