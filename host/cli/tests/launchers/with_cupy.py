"""Launches `lines(7, 1)` in two threads through CuPy."""
import os
import sys

# The test has empty stand-ins for the numerical libraries that CuPy links.
sys.setdlopenflags(os.RTLD_LAZY)

import cupy
import numpy

kernel = cupy.RawModule(path=sys.argv[1]).get_function("lines")
kernel((1,), (2,), (numpy.uint32(7), numpy.uint32(1)))
cupy.cuda.Device().synchronize()
print("after", flush=True)
