"""Adapters for real libraries. Each is a Python module, or a folder with a curveproof.toml."""
