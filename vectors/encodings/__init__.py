"""How values are written as bytes and as text: scalars, points, digests, DER."""
