"""Names the cause of each failure, as far as it can be shown. `diagnosing` takes the steps.

1. Repeat: a failure that does not happen again is `unstable` or `state` (`experiments`).
2. Group the others by what was seen (`symptoms`).
3. An accepted invalid input points to a missing check (`acceptance`), and a wrong output may be
   exactly what a known mistake gives (`wrong_outputs`). For the rest, look for a trigger: a trait
   of the catalogue (`patterns`), or any simple condition on the values (`triggers`).
4. Confirm it on fresh inputs and controls, and shrink the example (`triggers`).

All that is known of an operation comes from its declaration and its judge (`computation`).
"""
