/* Halving and LG's merged operations, for fields that have no kernel for them. */
#ifndef CP_MERGED_H
#define CP_MERGED_H

#include "field/types.h"

/* Fills in f->op's half, triple_half and sub_twice, unless it has them. */
void cp_field_supply_merged(field *f);

#endif
