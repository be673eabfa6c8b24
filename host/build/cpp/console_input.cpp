// `cin`, apart from the other streams, since only a program that names it is to have it.
#include "console.h"

_LIBCPP_BEGIN_NAMESPACE_STD
extern ostream cout;
_LIBCPP_END_NAMESPACE_STD

STREAM(std::istream, cin, 3);

BEFORE_THE_PROGRAM(100) open_input() {
    static Lasting<Input<char, getc, ungetc>> buffer;
    cin_room.make(&buffer.make()).tie(&std::cout);
}
