#include "case.h"

APART int generations(int count, int width) {
    int even[24], odd[24];
    for (int i = 0; i < width; i++) even[i] = odd[i] = 3 * i + 1;
    for (int round = 0; round < count; round++) {
        int *now = round % 2 ? odd : even, *next = round % 2 ? even : odd;
        for (int i = 1; i < width; i++) next[i] = now[i - 1] * 2 + now[i];
    }
    return even[width - 1] - 5 * odd[width - 2];
}

APART void fill(char *text, char first) {
    for (int i = 0; i < 5; i++) text[i] = first + i;
}

/* Arrays of an odd size, and a choice between loads. */
APART int letters(int rounds) {
    char lower[5], upper[5], digits[5];
    fill(lower, 'a'), fill(upper, 'A'), fill(digits, '0');
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        char *text = round % 3 == 0 ? lower : round % 3 == 1 ? upper : digits;
        fill(text, text[1]);
        char one = upper[0], other = digits[0];
        sum = sum * 3 + (round & 2 ? one : other);
    }
    return sum;
}

typedef struct { int words[5]; const char *name; short last; } Record;

APART void rename_record(Record *record, const char *name) {
    for (int i = 0; i < 5; i++) record->words[i] = name[i];
    record->name = name, record->last = name[4];
}

/* The same field of either record, and the same sum of it. */
APART int fields(int rounds) {
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        Record one, other, third;
        rename_record(&one, "first"), rename_record(&other, "SECOND"), rename_record(&third, "33333");
        const char *names[] = {one.name, other.name};
        sum = sum * 3 + *(round % 2 ? names[0] : names[1]);
        rename_record(&one, "again");
        int left = one.words[3] * 5, right = third.words[3] * 5;
        sum += round & 2 ? left : right;
        rename_record(&other, "later");
        short near = other.last, far = third.last;
        sum ^= round & 4 ? near : far;
    }
    return sum;
}

CASE(frame_addresses) { printf("%d %d %d\n", generations(HIDDEN(int, 5), 9 + lane), letters(7 + lane), fields(9 + lane)); }
