"""The report of a run: its model, how parts add up to it, and the forms that it is written in."""
