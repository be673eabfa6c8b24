/* wavelibc's <malloc.h>. */
#ifndef WAVELIBC_MALLOC_H
#define WAVELIBC_MALLOC_H

#include <features.h>

#include <stdio.h>
#include <stdlib.h>

#endif
