/* Compiled once for each value of CP_LIMBS. */
#include "formulas/algorithms.h"
#include "formulas/batch.h"

const formulas PER_SIZE(cp_formulas_) = {ENTRIES, sizeof ENTRIES / sizeof ENTRIES[0], run_batch};
