/* wavelibc's <sys/param.h>. */
#ifndef WAVELIBC_SYS_PARAM_H
#define WAVELIBC_SYS_PARAM_H

#include <features.h>

#include <endian.h>
#include <limits.h>
#include <sys/types.h>

#define MAXPATHLEN 4096
#define MIN(a, b) (((a) < (b)) ? (a) : (b))
#define MAX(a, b) (((a) > (b)) ? (a) : (b))

#endif
