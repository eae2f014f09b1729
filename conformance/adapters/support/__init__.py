"""Finds and builds the shipped adapters, and holds what they share. Nothing here is an adapter."""
