"""Solves for special inputs: the mathematics and the tools that families and operations use."""
