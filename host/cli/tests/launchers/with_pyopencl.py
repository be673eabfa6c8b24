"""Launches `lines(7, 1)` in two threads through pyopencl."""
import sys

import numpy
import pyopencl

device = pyopencl.get_platforms()[0].get_devices()[0]
context = pyopencl.Context([device])
queue = pyopencl.CommandQueue(context)
with open(sys.argv[1], "rb") as file:
    program = pyopencl.Program(context, [device], [file.read()]).build()
program.lines(queue, (2,), (2,), numpy.uint32(7), numpy.uint32(1))
queue.finish()
print("after", flush=True)
