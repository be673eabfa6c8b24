constant char word[] = "constant";

kernel void show(global const char *text, global int *count) {
    local char shared[4];
    char own[] = {'a' + get_global_id(0), 0};
    shared[get_local_id(0)] = get_local_id(0) < 3 ? 'x' + get_local_id(0) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(count);
    if (get_global_id(0) != 5) return;
    float4 roots = sqrt((float4)(1, 4, 9, get_global_size(0) * 2));
    int status = printf("%s %s %s %s %s\n", word, text, shared, own, "literal");
    printf("%d %.1v4hlf %#v3hhx %v2ld %v2lg %f\n", status, roots, (uchar3)(1, 2, 255), max((long2)(-1, 1L << 40), (long2)(0)),
           pow((double2)(2, 3), (double2)(roots.y)), roots.z);
    printf("%u %lu %lu %lu %lu\n", get_work_dim(), get_num_groups(0), get_local_size(0), get_group_id(0), get_global_size(1));
}
