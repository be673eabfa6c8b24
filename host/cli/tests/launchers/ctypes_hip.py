"""Launches `lines`, then `print_then_panic`, of the code object that is named. It knows nothing of wavelibc."""

import sys
from ctypes import CDLL, addressof, byref, c_uint, c_void_p

hip = CDLL("libamdhip64.so")
module = c_void_p()
assert hip.hipModuleLoad(byref(module), sys.argv[1].encode()) == 0


def launch(name, *values):
    kernel, values = c_void_p(), [c_uint(value) for value in values]
    assert hip.hipModuleGetFunction(byref(kernel), module, name) == 0
    arguments = (c_void_p * len(values))(*map(addressof, values))
    assert hip.hipModuleLaunchKernel(kernel, 1, 1, 1, 2, 1, 1, 0, None, arguments, None) == 0
    assert hip.hipDeviceSynchronize() == 0


launch(b"lines", 7, 1)
print("between", flush=True)
launch(b"print_then_panic", 8)
