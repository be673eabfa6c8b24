/* Uses the C API rightly and wrongly on `lines` of the code object that is named, and prints each result. */
#include <stdio.h>
#include <wavelibc.h>

int hipModuleLoadData(void **, const void *), hipModuleGetFunction(void **, void *, const char *);
int hipModuleGetGlobal(void **, size_t *, void *, const char *);
int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **, void **);

static char code[1 << 20];
static void *module;

static void show(const char *what, int has_failed) { printf("%s: %s\n", what, has_failed ? wavelibc_last_error() : "ok"); }

static void launch(const char *name, unsigned tag) {
    void *kernel;
    unsigned count = 1;
    void *arguments[] = {&tag, &count};
    hipModuleGetFunction(&kernel, module, name);
    hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL);
}

static int refuse(void *data, int stream, const char *text, size_t size) { return *(int *)data; }

int main(int count, char **words) {
    size_t size = fread(code, 1, sizeof code, fopen(words[1], "rb")), client_size;
    void *client;
    hipModuleLoadData(&module, code);
    hipModuleGetGlobal(&client, &client_size, module, "__wavelibc_client");

    if (count > 2) { /* Only the drain could show a sorted line, but HIP 6 aborts before it. */
        wavelibc_server *server = wavelibc_attach_hip(module, &(wavelibc_setup){code, size, "--sort"});
        launch("print_then_trap", 4);
        return wavelibc_drain(server);
    }

    show("no setup", !wavelibc_attach_hip(module, NULL));
    show("no code", !wavelibc_attach_hip(module, &(wavelibc_setup){"text", 4}));
    show("bad flag", !wavelibc_attach_hip(module, &(wavelibc_setup){code, size, "--bufer 4K"}));
    show("no module", !wavelibc_attach_hip(NULL, &(wavelibc_setup){code, size}));
    show("no address", !wavelibc_attach_client((char *)client + 8, &(wavelibc_setup){code, size}));
    show("no server", wavelibc_drain(NULL));

    wavelibc_server *server = wavelibc_attach_client(client, &(wavelibc_setup){code, size, "--buffer 4K"});
    show("by address", !server);
    launch("lines", 1);
    show("drain", wavelibc_drain(server));
    launch("lines", 2);
    show("detach", wavelibc_detach(server));

    server = wavelibc_attach_hip(module, &(wavelibc_setup){code, size, NULL, refuse, &(int){5}});
    launch("lines", 3);
    show("refused", wavelibc_detach(server));
}
