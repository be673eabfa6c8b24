/* No program calls this, so its archive member is never linked. */
void defined_nowhere(void);
__attribute__((constructor)) void words_unused(void) { defined_nowhere(); }
