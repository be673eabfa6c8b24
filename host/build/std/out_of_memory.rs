/// wavelibc's: the heap has said that it is full, and names its flag.
fn default_alloc_error_hook(_: Layout) {}
