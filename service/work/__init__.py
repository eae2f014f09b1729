"""Does the slow work in child processes, so that the web process stays quick."""
