"""Comparisons: the engine with libsodium, with the papers, and the shipped libraries together."""
