"""Code that an adapter shares with the comparisons. Nothing here is an adapter."""
