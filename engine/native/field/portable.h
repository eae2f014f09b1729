/* Montgomery arithmetic for any odd modulus, in plain C. */
#ifndef CP_PORTABLE_H
#define CP_PORTABLE_H

#include "field/types.h"

/* Operands and results are below p, except that `mul` allows one operand anywhere below R. */
extern const field_kernels cp_portable_kernels;

#endif
