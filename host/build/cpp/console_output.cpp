// `cout`, `cerr` and `clog`.
#include "console.h"

STREAM(std::ostream, cout, 4);
STREAM(std::ostream, cerr, 4);
STREAM(std::ostream, clog, 4);

BEFORE_THE_PROGRAM(99) open() { open_outputs<char>(cout_room, cerr_room, clog_room); }
