"""Launches `lines(7, 1)` in two threads through hip-python."""
import ctypes
import sys

from hip import hip


def checked(answer):
    status, *values = answer
    assert status == hip.hipError_t.hipSuccess, status
    return values[0] if values else None


with open(sys.argv[1], "rb") as file:
    code = file.read()
module = checked(hip.hipModuleLoadData(code))
kernel = checked(hip.hipModuleGetFunction(module, b"lines"))
arguments = (ctypes.c_uint32(7), ctypes.c_uint32(1))
checked(hip.hipModuleLaunchKernel(kernel, 1, 1, 1, 2, 1, 1, 0, None, None, arguments))
checked(hip.hipDeviceSynchronize())
print("after", flush=True)
