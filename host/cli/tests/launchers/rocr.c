/* Launches `lines`, then `print_then_panic`, of the code object that is named, through ROCr alone. It knows nothing of wavelibc. */
#include <fcntl.h>
#include <hsa/hsa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) \
    for (int status = call; status != HSA_STATUS_SUCCESS && status != HSA_STATUS_INFO_BREAK;) fprintf(stderr, "%s: %#x\n", #call, status), exit(99)

static hsa_agent_t gpu;
static hsa_region_t for_arguments;
static hsa_executable_t executable;
static hsa_queue_t *queue;

static hsa_status_t find_gpu(hsa_agent_t agent, void *unused) {
    hsa_device_type_t type;
    CHECK(hsa_agent_get_info(gpu = agent, HSA_AGENT_INFO_DEVICE, &type));
    return type == HSA_DEVICE_TYPE_GPU ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static hsa_status_t find_region(hsa_region_t region, void *unused) {
    uint32_t flags = 0;
    hsa_region_get_info(for_arguments = region, HSA_REGION_INFO_GLOBAL_FLAGS, &flags);
    return flags & HSA_REGION_GLOBAL_FLAG_KERNARG ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

static void launch(const char *descriptor, uint32_t first, uint32_t second) {
    uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
    hsa_kernel_dispatch_packet_t *packet = (hsa_kernel_dispatch_packet_t *)queue->base_address + index;
    hsa_executable_symbol_t symbol;
    CHECK(hsa_executable_get_symbol_by_name(executable, descriptor, &gpu, &symbol));
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &packet->kernel_object));
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE, &packet->private_segment_size));
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE, &packet->group_segment_size));

    /* The hidden arguments follow the kernel's own: the counts of workgroups, then their size. */
    struct { uint32_t own[2], counts[3]; uint16_t sizes[3]; } arguments = {{first, second}, {1, 1, 1}, {2, 1, 1}};
    CHECK(hsa_memory_allocate(for_arguments, 512, &packet->kernarg_address));
    memcpy(memset(packet->kernarg_address, 0, 512), &arguments, sizeof arguments);

    hsa_signal_t done;
    CHECK(hsa_signal_create(1, 0, NULL, &done));
    packet->completion_signal = done;
    packet->grid_size_x = packet->workgroup_size_x = 2;
    packet->grid_size_y = packet->workgroup_size_y = packet->grid_size_z = packet->workgroup_size_z = packet->setup = 1;
    uint16_t fences = HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE | HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE;
    __atomic_store_n(&packet->header, HSA_PACKET_TYPE_KERNEL_DISPATCH | fences, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(queue->doorbell_signal, index);
    while (hsa_signal_wait_scacquire(done, HSA_SIGNAL_CONDITION_LT, 1, UINT64_MAX, HSA_WAIT_STATE_BLOCKED) > 0) {}
}

int main(int count, char **words) {
    hsa_code_object_reader_t reader;
    CHECK(hsa_init());
    CHECK(hsa_iterate_agents(find_gpu, NULL));
    CHECK(hsa_agent_iterate_regions(gpu, find_region, NULL));
    CHECK(hsa_queue_create(gpu, 64, HSA_QUEUE_TYPE_SINGLE, NULL, NULL, UINT32_MAX, UINT32_MAX, &queue));
    CHECK(hsa_code_object_reader_create_from_file(open(words[1], O_RDONLY), &reader));
    CHECK(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL, &executable));
    CHECK(hsa_executable_load_agent_code_object(executable, gpu, reader, NULL, NULL));
    CHECK(hsa_executable_freeze(executable, NULL));

    launch("lines.kd", 7, 1);
    puts("between");
    /* With another argument it ends in order, and leaves the executable to ROCr. */
    if (count > 2) return hsa_shut_down();
    launch("print_then_panic.kd", 8, 0);
}
