//! RustCrypto's p256 and k256, and curve25519-dalek with ed25519-dalek.
mod arithmetic;
mod protocol;
mod schemes;

use curve25519_dalek::{edwards::CompressedEdwardsY, EdwardsPoint, MontgomeryPoint, Scalar};
use ed25519_dalek::{Signer, Verifier};
use protocol::{out, serve, Inputs, Outcome, Refusal};
use serde_json::json;

macro_rules! weierstrass {
    ($curve:ident, $marker:ident) => {
        fn $curve(op: &str, c: &Inputs) -> Outcome {
            use $curve::ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier};
            use $curve::ecdsa::{Signature, SigningKey, VerifyingKey};
            use $curve::elliptic_curve::hash2curve::{ExpandMsgXmd, GroupDigest, MapToCurve};
            use $curve::elliptic_curve::ops::{LinearCombination, MulByGenerator};
            use $curve::elliptic_curve::{group::Group, sec1::ToEncodedPoint};
            use $curve::pkcs8::DecodePublicKey;
            use $curve::{ecdh::diffie_hellman, ProjectivePoint, PublicKey, SecretKey};

            type Xmd = ExpandMsgXmd<sha2::Sha256>;

            let key = |name| PublicKey::from_sec1_bytes(&c.bytes(name));
            let point = |name| key(name).map(|key| key.to_projective());
            let secret = |name| SecretKey::from_slice(&c.bytes(name));
            let scalar = |name| secret(name).map(|key| *key.to_nonzero_scalar());
            let encode = |p: ProjectivePoint| out(p.to_encoded_point(op == "compress"));
            let derive = |peer: PublicKey| {
                let private = secret("private")?.to_nonzero_scalar();
                out(diffie_hellman(private, peer.as_affine()).raw_secret_bytes())
            };
            let verify = |sig: Signature| {
                VerifyingKey::from(key("public")?).verify_prehash(&c.bytes("digest"), &sig)?;
                Ok(true.into())
            };
            match op {
                "decode" | "compress" => encode(point("p")?),
                "add" => encode(point("p")? + point("q")?),
                "sub" => encode(point("p")? - point("q")?),
                "double" => encode(Group::double(&point("p")?)),
                "mul" => encode(point("p")? * scalar("k")?),
                "mul_base" => encode(ProjectivePoint::mul_by_generator(&scalar("k")?)),
                "mul_double" => {
                    let (g, p) = (ProjectivePoint::GENERATOR, point("p")?);
                    encode(ProjectivePoint::lincomb(
                        &g,
                        &scalar("k")?,
                        &p,
                        &scalar("l")?,
                    ))
                }
                "hash_to_curve" => encode($curve::$marker::hash_from_bytes::<Xmd>(
                    &[&c.bytes("msg")],
                    &[&c.bytes("dst")],
                )?),
                "encode_to_curve" => encode($curve::$marker::encode_from_bytes::<Xmd>(
                    &[&c.bytes("msg")],
                    &[&c.bytes("dst")],
                )?),
                "map_to_curve" => {
                    let u = $curve::FieldElement::from_bytes(&c.array::<32>("u")?.into());
                    encode(u.into_option().ok_or("not an element")?.map_to_curve())
                }
                "ecdh" => derive(key("public")?),
                "ecdh_spki" => derive(PublicKey::from_public_key_der(&c.bytes("public"))?),
                "ecdsa_verify_der" => verify(Signature::from_der(&c.bytes("sig"))?),
                "ecdsa_recover" => {
                    let sig = Signature::from_slice(&c.bytes("sig"))?;
                    let [recid] = c.array("recid")?;
                    let id = k256::ecdsa::RecoveryId::try_from(recid)?;
                    let key = VerifyingKey::recover_from_prehash(&c.bytes("digest"), &sig, id)?;
                    out(key.to_encoded_point(false))
                }
                "ecdsa_sign" | "ecdsa_sign_digest" | "ecdsa_sign_any" if c.bytes("hash") != b"SHA-256" => {
                    Err(Refusal::Skip("its nonces always come from HMAC-SHA-256"))
                }
                "ecdsa_sign" | "ecdsa_sign_digest" | "ecdsa_sign_any" => {
                    let signer = SigningKey::from(secret("private")?);
                    let sig: Signature = signer.sign_prehash(&c.bytes("digest"))?;
                    out(sig.to_bytes())
                }
                _ => verify(Signature::from_slice(&c.bytes("sig"))?),
            }
        }
    };
}

weierstrass!(p256, NistP256);
weierstrass!(k256, Secp256k1);

fn dalek(op: &str, c: &Inputs) -> Outcome {
    let point = |name| -> Result<EdwardsPoint, Refusal> {
        let compressed = CompressedEdwardsY(c.array(name)?);
        Ok(compressed.decompress().ok_or("not a point")?)
    };
    let scalar = |name| -> Result<Scalar, Refusal> {
        let mut bytes = c.array(name)?;
        bytes.reverse();
        Ok(Option::from(Scalar::from_canonical_bytes(bytes)).ok_or("not a scalar")?)
    };
    let encode = |p: EdwardsPoint| out(p.compress().0);
    let signer = || c.array("private").map(ed25519_dalek::SigningKey::from);
    match op {
        "decode" => encode(point("p")?),
        "in_subgroup" => Ok(point("p")?.is_torsion_free().into()),
        "add" => encode(point("p")? + point("q")?),
        "sub" => encode(point("p")? - point("q")?),
        "mul" => encode(point("p")? * scalar("k")?),
        "mul_base" => encode(EdwardsPoint::mul_base(&scalar("k")?)),
        "mul_double" => {
            let (k, l, p) = (scalar("k")?, scalar("l")?, point("p")?);
            encode(EdwardsPoint::vartime_double_scalar_mul_basepoint(
                &l, &p, &k,
            ))
        }
        "xdh" => out(MontgomeryPoint(c.array("public")?)
            .mul_clamped(c.array("private")?)
            .0),
        "eddsa_public" => out(signer()?.verifying_key()),
        "eddsa_sign" => out(signer()?.sign(&c.bytes("msg")).to_bytes()),
        _ => {
            let key = ed25519_dalek::VerifyingKey::try_from(&c.bytes("public")[..])?;
            key.verify(&c.bytes("msg"), &c.bytes("sig")[..].try_into()?)?;
            Ok(true.into())
        }
    }
}

fn main() {
    let raw = "decode compress in_subgroup add sub mul mul_base mul_double";
    let keys = "double ecdh ecdh_spki ecdsa_verify ecdsa_verify_der ecdsa_verify_digest \
                ecdsa_sign ecdsa_sign_digest ecdsa_sign_any ecdsa_recover \
                hash_to_curve encode_to_curve map_to_curve";
    let with_raw = |ops: &'static str| raw.split(' ').chain(ops.split(' ')).collect::<Vec<_>>();
    // k256 refuses a high s and p256 does not, so one policy cannot fit both: choose a crate.
    let (name, version, mut supports) = match std::env::args().nth(1).as_deref() {
        None | Some("p256") => ("p256", "0.13.2", json!({"P-256": with_raw(keys)})),
        Some("k256") => {
            let ops = [with_raw(keys), vec!["schnorr_sign", "schnorr_verify"]].concat();
            ("k256", "0.13.4", json!({ "secp256k1": ops }))
        }
        Some("dalek") => {
            let eddsa =
                with_raw("eddsa_public eddsa_sign eddsa_verify eddsa_sign_ph eddsa_verify_ph");
            let supports = json!({"Ed25519": eddsa, "X25519": ["xdh"]});
            ("curve25519-dalek", "4.1.3", supports)
        }
        Some(other) => return eprintln!("unknown crate {other:?}; there are p256, k256, dalek"),
    };
    arithmetic::offer(name, &mut supports);
    let hello = json!({"name": format!("Rust {name}"), "version": version, "supports": supports});
    serve(hello, |curve, op, inputs| match curve {
        "secp256r1" if arithmetic::is_bare(op) => arithmetic::p256(op, inputs),
        "secp256k1" if arithmetic::is_bare(op) => arithmetic::k256(op, inputs),
        "edwards25519" if arithmetic::is_bare(op) => arithmetic::dalek(op, inputs),
        "edwards25519" if op == "msm" => arithmetic::dalek_msm(inputs),
        _ if op.starts_with("schnorr_") => schemes::schnorr(op, inputs),
        _ if op.ends_with("_ph") => schemes::ed25519ph(op, inputs),
        "secp256r1" => p256(op, inputs),
        "secp256k1" => k256(op, inputs),
        _ => dalek(op, inputs),
    });
}
