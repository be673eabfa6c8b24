// `wcin`, `wcout`, `wcerr` and `wclog`.
#include "console.h"

STREAM(std::wistream, wcin, 4);
STREAM(std::wostream, wcout, 5);
STREAM(std::wostream, wcerr, 5);
STREAM(std::wostream, wclog, 5);

BEFORE_THE_PROGRAM(100) open() {
    static Lasting<Input<wchar_t, getwc, ungetwc>> buffer;
    open_outputs<wchar_t>(wcout_room, wcerr_room, wclog_room);
    wcin_room.make(&buffer.make()).tie(reinterpret_cast<std::wostream *>(&wcout_room));
}
