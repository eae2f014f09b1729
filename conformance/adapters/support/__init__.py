"""Code that adapters share with the comparisons. Nothing here is an adapter."""
