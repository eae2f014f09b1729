"""Finds the property of a case that makes it fail, and tests that on fresh inputs."""
