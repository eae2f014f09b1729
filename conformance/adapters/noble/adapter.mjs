// noble-curves 2, as npm has installed it for the folder that is the argument, or on NODE_PATH.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { serve } from "../node/protocol.mjs";

let entry;
try {
  entry = createRequire(path.join(process.argv[2], path.sep)).resolve("@noble/curves/nist.js");
} catch {
  console.error(`@noble/curves 2 is not installed for ${process.argv[2]}: run npm install @noble/curves there`);
  process.exit(2);
}
const load = (name) => import(pathToFileURL(createRequire(entry).resolve(name)));
async function loadAll(...names) {
  return Object.assign({}, ...(await Promise.all(names.map((name) => load(`@noble/${name}.js`)))));
}
const noble = await loadAll(
  ...["nist", "secp256k1", "ed25519", "ed448", "misc", "abstract/weierstrass"].map((n) => `curves/${n}`),
);
const { sha1, sha224, sha256, sha384, sha512, sha3_256, sha3_512 } = await loadAll("hashes/legacy", "hashes/sha2", "hashes/sha3");
const HASHES = {
  ...{ "SHA-1": sha1, "SHA-224": sha224, "SHA-256": sha256, "SHA-384": sha384, "SHA-512": sha512 },
  ...{ "SHA3-256": sha3_256, "SHA3-512": sha3_512 },
};

const number = (bytes) => BigInt(`0x0${bytes.toString("hex")}`);
const keygen = (scheme) => () => Buffer.concat(Object.values(scheme.keygen()));
// `false` asks a Weierstrass point for its uncompressed form. Other points have only one.
const write = (point) => point.toBytes(false);

function group(Point) {
  const read = (bytes) => Point.fromBytes(bytes);
  return {
    decode: (c) => write(read(c.p)),
    add: (c) => write(read(c.p).add(read(c.q))),
    sub: (c) => write(read(c.p).subtract(read(c.q))),
    double: (c) => write(read(c.p).double()),
    mul: (c) => write(read(c.p).multiply(number(c.k))),
    mul_base: (c) => write(Point.BASE.multiply(number(c.k))),
    mul_double: (c) => write(Point.BASE.multiplyUnsafe(number(c.k)).add(read(c.p).multiplyUnsafe(number(c.l)))),
  };
}

function hashing(hasher) {
  return {
    hash_to_curve: (c) => write(hasher.hashToCurve(c.msg, { DST: c.dst })),
    encode_to_curve: (c) => write(hasher.encodeToCurve(c.msg, { DST: c.dst })),
    map_to_curve: (c) => write(hasher.mapToCurve(number(c.u))),
  };
}

function sec1(curve) {
  // By default it hashes the message itself, and refuses a high s.
  const options = (more) => ({ prehash: false, lowS: false, ...more });
  const withHash = Object.fromEntries(Object.entries(HASHES).map(([name, hash]) => [name, noble.ecdsa(curve.Point, hash)]));
  const verify = (format) => (c) => curve.verify(c.sig, c.digest, c.public, options({ format }));
  const sign = (c) => withHash[c.hash].sign(c.digest, c.private, options());
  return {
    ...group(curve.Point),
    compress: (c) => curve.Point.fromBytes(c.p).toBytes(true),
    ecdh: (c) => curve.getSharedSecret(c.private, c.public).subarray(1),
    ecdsa_verify: verify("compact"),
    ecdsa_verify_digest: verify("compact"),
    ecdsa_verify_der: verify("der"),
    ecdsa_sign: sign,
    ecdsa_sign_digest: sign,
    ecdsa_sign_random: (c) => curve.sign(c.digest, c.private, options({ extraEntropy: true })),
    ecdsa_recover: (c) => write(curve.Signature.fromBytes(Buffer.concat([c.recid, c.sig]), "recovered").recoverPublicKey(c.digest)),
    keygen() {
      const key = curve.utils.randomSecretKey();
      return Buffer.concat([key, curve.getPublicKey(key, false)]);
    },
  };
}

function eddsa(plain, withContext, prehashed) {
  const variants = Object.entries({ "": plain, _ctx: withContext, _ph: prehashed }).flatMap(([suffix, scheme]) => [
    [`eddsa_sign${suffix}`, (c) => scheme.sign(c.msg, c.private, { context: c.context })],
    [`eddsa_verify${suffix}`, (c) => scheme.verify(c.sig, c.msg, c.public, { context: c.context, zip215: false })],
  ]);
  return {
    ...group(plain.Point),
    ...Object.fromEntries(variants),
    in_subgroup: (c) => plain.Point.fromBytes(c.p).isTorsionFree(),
    eddsa_public: (c) => plain.getPublicKey(c.private),
    keygen: keygen(plain),
  };
}

const xdh = (scheme) => ({ xdh: (c) => scheme.getSharedSecret(c.private, c.public), keygen: keygen(scheme) });
const rfc9496 = (hasher) => ({
  ...group(hasher.Point),
  hash_to_curve: hashing(hasher).hash_to_curve,
  from_uniform: (c) => write(hasher.deriveToCurve(c.bytes)),
});

const CURVES = {
  secp256r1: { ...sec1(noble.p256), ...hashing(noble.p256_hasher) },
  secp384r1: { ...sec1(noble.p384), ...hashing(noble.p384_hasher) },
  secp521r1: { ...sec1(noble.p521), ...hashing(noble.p521_hasher) },
  secp256k1: {
    ...sec1(noble.secp256k1),
    ...hashing(noble.secp256k1_hasher),
    schnorr_sign: (c) => noble.schnorr.sign(c.msg, c.private, c.aux),
    schnorr_verify: (c) => noble.schnorr.verify(c.sig, c.msg, c.public),
  },
  brainpoolP256r1: sec1(noble.brainpoolP256r1),
  brainpoolP384r1: sec1(noble.brainpoolP384r1),
  brainpoolP512r1: sec1(noble.brainpoolP512r1),
  curve25519: xdh(noble.x25519),
  curve448: xdh(noble.x448),
  edwards25519: { ...eddsa(noble.ed25519, noble.ed25519ctx, noble.ed25519ph), ...hashing(noble.ed25519_hasher) },
  edwards448: { ...eddsa(noble.ed448, noble.ed448, noble.ed448ph), ...hashing(noble.ed448_hasher) },
  ristretto255: rfc9496(noble.ristretto255_hasher),
  decaf448: rfc9496(noble.decaf448_hasher),
};

const supports = Object.fromEntries(Object.entries(CURVES).map(([name, ops]) => [name, Object.keys(ops)]));
const operations = Object.fromEntries(
  Object.values(supports).flat().map((op) => [op, (c, curve) => CURVES[curve.name][op](c)]),
);
const { version } = JSON.parse(readFileSync(path.join(path.dirname(entry), "package.json")));
// It refuses by throwing. A TypeError would be the adapter's mistake, or a crash.
const isRejection = (error) => error instanceof Error && !(error instanceof TypeError || error instanceof ReferenceError);
// mapToCurve is documented for the results of hash_to_field, which are below p.
const preconditions = { map_to_curve: ["unreduced-operand"] };
await serve({ name: "noble-curves", version, supports, undefined: preconditions }, operations, isRejection);
