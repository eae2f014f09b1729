"""Looks for weak nonces and keys in a sample of them. `assessing` takes the steps.

Every test asks how unlikely some count would be if the values were uniform and independent. A
signer that makes s low, or grinds for a low r, still gives such values: it chooses among them by
something that looks random.
"""
