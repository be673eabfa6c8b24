/* wavelibc's <memory.h>. */
#ifndef WAVELIBC_MEMORY_H
#define WAVELIBC_MEMORY_H

#include <features.h>

#include <string.h>

#endif
