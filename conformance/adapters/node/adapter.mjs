// Node's crypto module. Most of it takes keys only as SPKI and PKCS#8, so raw keys are wrapped.
import crypto from "node:crypto";
import { serve, startClock } from "./protocol.mjs";

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const n = body.length;
  const length = n < 128 ? [n] : n < 256 ? [0x81, n] : [0x82, n >> 8, n & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

function oid(text) {
  const [first, second, ...rest] = text.split(".").map(Number);
  const base128 = (n, more = 0) => [...(n > 127 ? base128(n >> 7, 128) : []), (n & 127) | more];
  return der(0x06, [40 * first + second, ...rest].flatMap((n) => base128(n)));
}

const isSec1 = (curve) => curve.model === "weierstrass";
const algorithm = (curve) => der(0x30, isSec1(curve) ? oid("1.2.840.10045.2.1") : [], oid(curve.oid));
const fromSpki = (key) => crypto.createPublicKey({ key, format: "der", type: "spki" });
const publicKey = (curve, raw) => fromSpki(der(0x30, algorithm(curve), der(0x03, [0], raw)));

function privateKey(curve, raw) {
  const inner = isSec1(curve) ? der(0x30, der(0x02, [1]), der(0x04, raw)) : der(0x04, raw);
  const key = der(0x30, der(0x02, [0]), algorithm(curve), der(0x04, inner));
  return crypto.createPrivateKey({ key, format: "der", type: "pkcs8" });
}

// Loading a key computes its public key, which is no part of the time of using it.
function loaded(key) {
  startClock();
  return key;
}

const nameOf = (curve) => [curve.name, ...curve.aliases].find((n) => crypto.getCurves().includes(n));
// It refuses an empty key by returning nothing.
const convert = (form) => (c, curve) => crypto.ECDH.convertKey(c.p, nameOf(curve), null, null, form) || false;
const derive = (curve, raw, peer) => crypto.diffieHellman({ privateKey: loaded(privateKey(curve, raw)), publicKey: peer });
const verify = (dsaEncoding) => (c, curve) =>
  crypto.verify(c.hash, c.msg, { key: publicKey(curve, c.public), dsaEncoding }, c.sig);

function party(curve, scalar) {
  const ecdh = crypto.createECDH(nameOf(curve));
  ecdh.setPrivateKey(scalar);
  return ecdh;
}

function keygen(c, curve) {
  const type = isSec1(curve) ? "ec" : curve.name.replace("curve", "x").replace("edwards", "ed");
  const pair = crypto.generateKeyPairSync(type, { namedCurve: nameOf(curve) });
  if (!isSec1(curve)) {
    const { d, x } = pair.privateKey.export({ format: "jwk" });
    return Buffer.concat([Buffer.from(d, "base64url"), Buffer.from(x, "base64url")]);
  }
  // JWK lacks the Brainpool curves. In RFC 5915's form, the key follows the version, 1.
  const key = pair.privateKey.export({ format: "der", type: "sec1" });
  const start = key.indexOf(Buffer.from([0x02, 1, 1, 0x04])) + 5;
  const size = key[start - 1];
  return Buffer.concat([key.subarray(start, start + size), key.subarray(-(1 + 2 * size))]);
}

const sec1 = {
  keygen,
  decode: convert("uncompressed"),
  compress: convert("compressed"),
  mul_base: (c, curve) => party(curve, c.k).getPublicKey(),
  ecdh: (c, curve) => loaded(party(curve, c.private)).computeSecret(c.public),
  ecdh_spki: (c, curve) => derive(curve, c.private, fromSpki(c.public)),
  ecdsa_verify: verify("ieee-p1363"),
  ecdsa_verify_der: verify("der"),
  ecdsa_sign_random: (c, curve) =>
    crypto.sign(c.hash, c.msg, { key: loaded(privateKey(curve, c.private)), dsaEncoding: "ieee-p1363" }),
};
const eddsa = {
  keygen,
  eddsa_public: (c, curve) => Buffer.from(privateKey(curve, c.private).export({ format: "jwk" }).x, "base64url"),
  eddsa_sign: (c, curve) => crypto.sign(null, c.msg, loaded(privateKey(curve, c.private))),
  eddsa_verify: (c, curve) => crypto.verify(null, c.msg, publicKey(curve, c.public), c.sig),
};
const xdh = (c, curve) => derive(curve, c.private, publicKey(curve, c.public));

const curves = ["P-224", "P-256", "P-384", "P-521", "secp256k1", "brainpoolP256r1", "brainpoolP384r1"];
const supports = {
  ...Object.fromEntries(curves.map((name) => [name, Object.keys(sec1)])),
  ...{ X25519: ["xdh", "keygen"], X448: ["xdh", "keygen"], Ed25519: Object.keys(eddsa), Ed448: Object.keys(eddsa) },
};
const isRejection = (error) => /^ERR_(OSSL|CRYPTO)/.test(error.code) || error.constructor === Error;
await serve({ name: "Node crypto", version: process.version, supports }, { ...sec1, ...eddsa, xdh }, isRejection);
