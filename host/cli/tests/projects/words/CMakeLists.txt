cmake_minimum_required(VERSION 3.19)
project(words C CXX)

include(CheckFunctionExists)
include(CheckIncludeFile)
include(CheckSymbolExists)
include(CheckTypeSize)
check_symbol_exists(strndup string.h HAVE_STRNDUP)
check_function_exists(no_such_function HAVE_NO_SUCH_FUNCTION)
check_include_file(no_such_header.h HAVE_NO_SUCH_HEADER_H)
check_type_size(long SIZEOF_LONG)
file(CONFIGURE OUTPUT config.h CONTENT [[
#cmakedefine HAVE_NO_SUCH_FUNCTION
#cmakedefine HAVE_NO_SUCH_HEADER_H
#cmakedefine HAVE_STRNDUP
#define SIZEOF_LONG ${SIZEOF_LONG}
]])

add_library(counting STATIC count.c longest.c unused.c)
target_include_directories(counting PRIVATE ${CMAKE_BINARY_DIR})
target_link_libraries(counting PUBLIC m)
add_executable(words main.c)
add_executable(check check.cpp)
target_link_libraries(words counting)
target_link_libraries(check counting)

enable_testing()
add_test(NAME counts COMMAND words ${CMAKE_SOURCE_DIR}/input.txt)
add_test(NAME in_cpp COMMAND check)
add_test(NAME has_no_input COMMAND words)
set_tests_properties(counts PROPERTIES PASS_REGULAR_EXPRESSION "6 words, everything, 1.7346")
set_tests_properties(has_no_input PROPERTIES WILL_FAIL ON)
