"""Measures whether the time of an operation depends on its secret. docs/timing.md has the method.

`classes` says which secrets are compared, `pairs` builds their inputs, `stopwatch` times them,
`sign_test` analyses the differences, and `experiment` puts those steps together.
"""
