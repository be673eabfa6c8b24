# Builds C and C++ for @GPU@ with wavelibc, and has ctest and try_run launch the programs.
set(WAVELIBC_COMMAND [==[@COMMAND@]==])

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR amdgcn)
set(CMAKE_C_COMPILER "${WAVELIBC_COMMAND}" cc -mcpu=@GPU@)
set(CMAKE_CXX_COMPILER "${WAVELIBC_COMMAND}" c++ -mcpu=@GPU@)

# The linker needs no index, and another LLVM's tools could not read the objects to make one.
find_program(CMAKE_AR ar)
find_program(CMAKE_RANLIB true)
set(CMAKE_C_ARCHIVE_CREATE "<CMAKE_AR> qcS <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_CREATE "${CMAKE_C_ARCHIVE_CREATE}")

# The machine's own libraries are for the CPU.
set(CMAKE_SYSTEM_IGNORE_PREFIX_PATH / /usr /usr/local)

set(WAVELIBC_RUN_FLAGS "" CACHE STRING "More flags for `wavelibc run`, as a list")
set(CMAKE_CROSSCOMPILING_EMULATOR "${WAVELIBC_COMMAND}" run --quiet
    --allow-read "${CMAKE_SOURCE_DIR}" --allow-read "${CMAKE_BINARY_DIR}" --allow-dir "${CMAKE_BINARY_DIR}"
    ${WAVELIBC_RUN_FLAGS} --)
