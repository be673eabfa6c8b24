/* Complex functions, through <tgmath.h> too. Special values must be exact, and others close. */
#include "seeded.h"
#include <tgmath.h>

static void show_part(double part, double whole, int digits) {
    /* A part that is tiny beside the other has few true digits. */
    if (isnan(part)) printf(" nan");
    else if (part && isfinite(whole) && fabs(part) < whole * 1e-4) printf(" small");
    else printf(" %.*g", digits, part);
}

static void show_number(const char *name, double complex z, int digits) {
    printf(" %s", name), show_part(creal(z), cabs(z), digits), show_part(cimag(z), cabs(z), digits);
}

#define BOTH(name, generic) show_number(#name, name(z), 9), show_number("f", generic((float complex)z), 3)

int main(int argc, char **argv) {
    static const double special[] = {0, -0.0, 1, -1, 0.5, -2, INFINITY, -INFINITY};
    Random seeds = seeded(argv);
    for (int round = 0; round < 160; round++) {
        double x = round < 64 ? special[round / 8] : ldexp(below(&seeds, 2001) - 1000.0, -5 - below(&seeds, 12));
        double y = round < 64 ? special[round % 8] : ldexp(below(&seeds, 2001) - 1000.0, -5 - below(&seeds, 12));
        double complex z = __builtin_complex(x, y);
        printf("%g %g:", x, y);
        BOTH(csqrt, sqrt), BOTH(clog, log), BOTH(cacos, acos), BOTH(cacosh, acosh), BOTH(casin, asin), BOTH(casinh, asinh), puts("");
        BOTH(catan, atan), BOTH(catanh, atanh), BOTH(conj, conj), BOTH(cproj, cproj), puts("");
        /* C leaves some signs of these open. */
        if (!isfinite(x) || !isfinite(y)) continue;
        BOTH(cexp, exp), BOTH(csin, sin), BOTH(ccos, cos), BOTH(ctan, tan), puts("");
        BOTH(csinh, sinh), BOTH(ccosh, cosh), BOTH(ctanh, tanh), printf(" %.9g %zu\n", carg(z), sizeof sin((float)x));
        if (x && y) show_number("pow", pow(z, 0.5 - 0.25 * I), 9), puts("");
    }
}
