"""Readers of other people's files: Wycheproof's, NIST's CAVP and ACVP, and Rooterberg's.

Each turns a case into claims, which `validate` recomputes, and questions, which `check` asks.
"""
