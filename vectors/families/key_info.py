"""A good point, in a SubjectPublicKeyInfo that is unusual or wrong."""

from collections.abc import Iterator

from curveproof.engine.catalogue import all_curves
from curveproof.engine.curves import Model
from curveproof.vectors.encodings import der
from curveproof.vectors.encodings.der import BIT_STRING, SEQUENCE, element
from curveproof.vectors.families import family
from curveproof.vectors.families.signature_encodings import ber_lengths
from curveproof.vectors.search.context import SearchContext
from curveproof.vectors.search.probes import Kind, Probe

RSA = "1.2.840.113549.1.1.1"
UNASSIGNED = "1.3.132.0.127"


@family(Kind.KEY_INFO)
def key_info(ctx: SearchContext) -> Iterator[Probe]:
    key = der.named_key(ctx.curve.oid or "", ctx.subgroup_point())
    whole = key.write()
    names = key.algorithm + key.parameters
    identifier = element(SEQUENCE, names)
    bits = b"\0" + key.key  # the first byte counts the unused bits
    string = element(BIT_STRING, bits)
    for name, comment, data in ber_lengths(SEQUENCE, identifier + string):
        yield Probe(f"outer/{name}", f"The outer SEQUENCE {comment}.", data=data)
    for name, comment, data in ber_lengths(SEQUENCE, names):
        data = element(SEQUENCE, data + string)
        yield Probe(f"algorithm/{name}", f"The AlgorithmIdentifier {comment}.", data=data)
    for name, comment, data in ber_lengths(BIT_STRING, bits):
        data = element(SEQUENCE, identifier + data)
        yield Probe(f"key/{name}", f"The BIT STRING {comment}.", data=data)
    others = {
        "trailing-byte": ("A byte follows the key.", whole + b"\0"),
        "empty": ("The key has no bytes.", b""),
        "truncated": ("The key's last byte is missing.", whole[:-1]),
        "no-key": ("The BIT STRING is missing.", element(SEQUENCE, identifier)),
        "rsa": ("The algorithm is RSA.", key._replace(algorithm=der.oid(RSA)).write()),
        "unknown-curve": ("The OID names no curve.", der.named_key(UNASSIGNED, key.key).write()),
    }
    for name, (comment, data) in others.items():
        yield Probe(name, comment, data=data)


@family(Kind.KEY_INFO)
def wrong_curve(ctx: SearchContext) -> Iterator[Probe]:
    """Keys that name another curve of the same size, or P-256, which every library knows."""
    curve, point = ctx.curve, ctx.subgroup_point()
    for other in all_curves():
        if other.model is not Model.WEIERSTRASS or not other.oid or other.oid == curve.oid:
            continue
        if other.field.size != curve.field.size and other.name != "secp256r1":
            continue
        data = der.named_key(other.oid, other.generator).write()
        yield Probe(other.name, f"The key is a good one of {other.name}.", data=data)
        comment = f"The point is of this curve, but the OID is that of {other.name}."
        yield Probe(f"{other.name}-label", comment, data=der.named_key(other.oid, point).write())
