"""Launches a kernel that takes no arguments, and gets what it prints as a string.

    wavelibc build ../hello -o hello.elf
    python3 capture.py "$(wavelibc flags --library)" hello.elf hello
"""

import sys
from ctypes import CDLL, CFUNCTYPE, Structure, byref, c_char_p, c_int, c_size_t, c_void_p, string_at
from pathlib import Path

Callback = CFUNCTYPE(c_int, c_void_p, c_int, c_void_p, c_size_t)
MESSAGE, STDOUT = 0, 1


class Setup(Structure):
    _fields_ = [("code", c_char_p), ("code_size", c_size_t), ("flags", c_char_p), ("callback", Callback), ("data", c_void_p)]


library, code_path, kernel_name = sys.argv[1:]
hip, wavelibc = CDLL("libamdhip64.so"), CDLL(library)
wavelibc.wavelibc_attach_hip.restype = c_void_p
wavelibc.wavelibc_last_error.restype = c_char_p

code, module, kernel = Path(code_path).read_bytes(), c_void_p(), c_void_p()
if hip.hipModuleLoadData(byref(module), code) or hip.hipModuleGetFunction(byref(kernel), module, kernel_name.encode()):
    sys.exit("HIP cannot load that kernel")

captured = bytearray()


@Callback
def keep(_data, stream, text, size):
    if stream == STDOUT:
        captured.extend(string_at(text, size))
    else:
        sys.stderr.buffer.write(string_at(text, size) + (b"\n" if stream == MESSAGE else b""))
    return 0


server = c_void_p(wavelibc.wavelibc_attach_hip(module, byref(Setup(code, len(code), b"--sort", keep, None))))
if not server:
    sys.exit(wavelibc.wavelibc_last_error().decode())
if hip.hipModuleLaunchKernel(kernel, 1, 1, 1, 2, 1, 1, 0, None, None, None):
    sys.exit("the launch failed")
if wavelibc.wavelibc_detach(server):
    sys.exit(wavelibc.wavelibc_last_error().decode())

print(repr(captured.decode()))
