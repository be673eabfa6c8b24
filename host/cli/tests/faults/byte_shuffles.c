#include "case.h"

APART unsigned tagged(int value, unsigned tag) { return (unsigned)(value >> 8) | tag << 24; }
APART unsigned joined(int high, unsigned low) { return (unsigned)(high >> 16) | low << 16; }
APART unsigned top(int value, unsigned rest) { return (unsigned)(value >> 24) | (rest & 0xff00); }

CASE(byte_shuffles) {
    int negative = HIDDEN(int, -0x23456789) - lane;
    printf("%x %x %x\n", tagged(negative, 0x42 + lane), joined(negative, 0x1357 + lane), top(negative, 0x1200 << lane));
}
