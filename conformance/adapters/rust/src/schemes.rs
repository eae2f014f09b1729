//! The schemes that only one of the crates has.
use crate::protocol::{out, Inputs, Outcome};
use ed25519_dalek::{Digest, Sha512};

pub fn schnorr(op: &str, c: &Inputs) -> Outcome {
    use k256::schnorr::{Signature, SigningKey, VerifyingKey};
    if op == "schnorr_sign" {
        let key = SigningKey::from_bytes(&c.bytes("private"))?;
        return out(key.sign_raw(&c.bytes("msg"), &c.array("aux")?)?.to_bytes());
    }
    // These two take slices, but panic on some wrong lengths.
    let key = VerifyingKey::from_bytes(&c.array::<32>("public")?)?;
    let sig = Signature::try_from(&c.array::<64>("sig")?[..])?;
    key.verify_raw(&c.bytes("msg"), &sig)?;
    Ok(true.into())
}

pub fn ed25519ph(op: &str, c: &Inputs) -> Outcome {
    use ed25519_dalek::{SigningKey, VerifyingKey};
    let prehash = Sha512::new_with_prefix(c.bytes("msg"));
    let context = c.bytes("context");
    if op == "eddsa_sign_ph" {
        let key = SigningKey::from(c.array::<32>("private")?);
        return out(key.sign_prehashed(prehash, Some(&context))?.to_bytes());
    }
    let key = VerifyingKey::try_from(&c.bytes("public")[..])?;
    key.verify_prehashed(prehash, Some(&context), &c.bytes("sig")[..].try_into()?)?;
    Ok(true.into())
}
