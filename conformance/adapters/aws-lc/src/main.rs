//! AWS-LC's C functions, as the aws-lc-sys crate builds them.
mod protocol;

use aws_lc_sys::point_conversion_form_t::*;
use aws_lc_sys::*;
use protocol::{out, serve, Inputs, Outcome, Refusal};
use serde_json::json;
use std::ffi::{c_int, CStr};
use std::ptr::{null, null_mut};

const SEC1: &str = "decode compress add sub double mul mul_base mul_double ecdh ecdh_spki \
                    ecdsa_verify ecdsa_verify_der ecdsa_verify_digest ecdsa_sign_random keygen";
const EDDSA: &str = "eddsa_public eddsa_sign eddsa_verify eddsa_sign_ctx eddsa_verify_ctx \
                     eddsa_sign_ph eddsa_verify_ph keygen";
const ROOM: usize = 256; // for any point or signature

/// An object of the library, and the function that frees it.
struct Owned<T>(*mut T, unsafe extern "C" fn(*mut T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        unsafe { self.1(self.0) }
    }
}

/// Most functions return 1 if they succeed.
fn check(status: c_int) -> Result<(), Refusal> {
    if status == 1 {
        return Ok(());
    }
    let reason = unsafe { CStr::from_ptr(ERR_reason_error_string(ERR_peek_error())) };
    unsafe { ERR_clear_error() };
    Err(Refusal::Reject(reason.to_string_lossy().into()))
}

fn verdict(status: c_int) -> Outcome {
    check(status).map(|()| true.into())
}

fn number(bytes: &[u8]) -> Owned<BIGNUM> {
    let value = unsafe { BN_bin2bn(bytes.as_ptr(), bytes.len(), null_mut()) };
    Owned(value, BN_free)
}

struct Group(*const EC_GROUP);

impl Group {
    fn named(curve: &str) -> Self {
        let nid = match curve {
            "secp224r1" => NID_secp224r1,
            "secp256r1" => NID_X9_62_prime256v1,
            "secp384r1" => NID_secp384r1,
            "secp521r1" => NID_secp521r1,
            _ => NID_secp256k1,
        };
        Group(unsafe { EC_GROUP_new_by_curve_name(nid) }) // these are static, and never freed
    }

    unsafe fn scalar_size(&self) -> usize {
        BN_num_bytes(EC_GROUP_get0_order(self.0)) as usize
    }

    unsafe fn new_point(&self) -> Owned<EC_POINT> {
        Owned(EC_POINT_new(self.0), EC_POINT_free)
    }

    unsafe fn read(&self, bytes: &[u8]) -> Result<Owned<EC_POINT>, Refusal> {
        let point = self.new_point();
        check(EC_POINT_oct2point(
            self.0,
            point.0,
            bytes.as_ptr(),
            bytes.len(),
            null_mut(),
        ))?;
        Ok(point)
    }

    unsafe fn write(&self, point: *const EC_POINT, compressed: bool) -> Result<Vec<u8>, Refusal> {
        let form = match compressed {
            true => POINT_CONVERSION_COMPRESSED,
            false => POINT_CONVERSION_UNCOMPRESSED,
        };
        let mut bytes = [0; ROOM];
        let size = EC_POINT_point2oct(self.0, point, form, bytes.as_mut_ptr(), ROOM, null_mut());
        check((size > 0).into())?;
        Ok(bytes[..size].to_vec())
    }

    unsafe fn arithmetic(&self, op: &str, c: &Inputs) -> Outcome {
        let (group, result, ctx) = (self.0, self.new_point(), null_mut());
        let point = |name| self.read(&c.bytes(name));
        let scalar = |name| number(&c.bytes(name));
        check(match op {
            "add" => EC_POINT_add(group, result.0, point("p")?.0, point("q")?.0, ctx),
            "sub" => {
                let q = point("q")?;
                check(EC_POINT_invert(group, q.0, ctx))?;
                EC_POINT_add(group, result.0, point("p")?.0, q.0, ctx)
            }
            "double" => EC_POINT_dbl(group, result.0, point("p")?.0, ctx),
            "mul" => EC_POINT_mul(group, result.0, null(), point("p")?.0, scalar("k").0, ctx),
            "mul_base" => EC_POINT_mul(group, result.0, scalar("k").0, null(), null(), ctx),
            "mul_double" => EC_POINT_mul(
                group,
                result.0,
                scalar("k").0,
                point("p")?.0,
                scalar("l").0,
                ctx,
            ),
            "hash_to_curve" => {
                let hash = match self.scalar_size() {
                    32 => EC_hash_to_curve_p256_xmd_sha256_sswu,
                    _ => EC_hash_to_curve_p384_xmd_sha384_sswu,
                };
                let (dst, msg) = (c.bytes("dst"), c.bytes("msg"));
                hash(
                    group,
                    result.0,
                    dst.as_ptr(),
                    dst.len(),
                    msg.as_ptr(),
                    msg.len(),
                )
            }
            _ => EC_POINT_copy(result.0, point("p")?.0),
        })?;
        out(self.write(result.0, op == "compress")?)
    }

    unsafe fn new_key(&self) -> Owned<EC_KEY> {
        let key = Owned(EC_KEY_new(), EC_KEY_free);
        EC_KEY_set_group(key.0, self.0);
        key
    }

    unsafe fn private_key(&self, c: &Inputs) -> Result<Owned<EC_KEY>, Refusal> {
        let key = self.new_key();
        check(EC_KEY_set_private_key(key.0, number(&c.bytes("private")).0))?;
        Ok(key)
    }

    unsafe fn public_key(&self, op: &str, c: &Inputs) -> Result<Owned<EC_KEY>, Refusal> {
        let bytes = c.bytes("public");
        if op == "ecdh_spki" {
            let key = d2i_EC_PUBKEY(null_mut(), &mut bytes.as_ptr(), bytes.len() as _);
            check((!key.is_null()).into())?;
            return Ok(Owned(key, EC_KEY_free));
        }
        let key = self.new_key();
        check(EC_KEY_set_public_key(key.0, self.read(&bytes)?.0))?;
        Ok(key)
    }

    unsafe fn ecdh(&self, op: &str, c: &Inputs) -> Outcome {
        let (mine, peer) = (self.private_key(c)?, self.public_key(op, c)?);
        let (point, mut secret) = (EC_KEY_get0_public_key(peer.0), [0u8; ROOM]);
        let size = ECDH_compute_key(secret.as_mut_ptr().cast(), ROOM, point, mine.0, None);
        check((size > 0).into())?;
        out(&secret[..size as usize])
    }

    unsafe fn verify(&self, op: &str, c: &Inputs) -> Outcome {
        let (key, digest, sig) = (self.public_key(op, c)?, c.bytes("digest"), c.bytes("sig"));
        let (at, size) = (digest.as_ptr(), digest.len());
        if op == "ecdsa_verify_der" {
            return verdict(ECDSA_verify(0, at, size, sig.as_ptr(), sig.len(), key.0));
        }
        if sig.len() != 2 * self.scalar_size() {
            return Err(Refusal::Skip("the library takes r and s apart"));
        }
        let (r, s) = sig.split_at(self.scalar_size());
        let pair = Owned(ECDSA_SIG_new(), ECDSA_SIG_free);
        ECDSA_SIG_set0(pair.0, BN_dup(number(r).0), BN_dup(number(s).0));
        verdict(ECDSA_do_verify(at, size, pair.0, key.0))
    }

    unsafe fn padded(&self, scalar: *const BIGNUM) -> Vec<u8> {
        let mut bytes = vec![0; self.scalar_size()];
        BN_bn2bin_padded(bytes.as_mut_ptr(), bytes.len(), scalar);
        bytes
    }

    unsafe fn sign(&self, c: &Inputs) -> Outcome {
        let (key, digest) = (self.private_key(c)?, c.bytes("digest"));
        let pair = Owned(
            ECDSA_do_sign(digest.as_ptr(), digest.len(), key.0),
            ECDSA_SIG_free,
        );
        check((!pair.0.is_null()).into())?;
        out([ECDSA_SIG_get0_r(pair.0), ECDSA_SIG_get0_s(pair.0)]
            .map(|n| self.padded(n))
            .concat())
    }

    unsafe fn keygen(&self) -> Outcome {
        let key = self.new_key();
        check(EC_KEY_generate_key(key.0))?;
        let public = self.write(EC_KEY_get0_public_key(key.0), false)?;
        out([self.padded(EC_KEY_get0_private_key(key.0)), public].concat())
    }
}

unsafe fn x25519(op: &str, c: &Inputs) -> Outcome {
    let (mut private, mut u) = ([0; 32], [0; 32]);
    if op == "keygen" {
        X25519_keypair(u.as_mut_ptr(), private.as_mut_ptr());
        return out([private, u].concat());
    }
    let (private, public) = (c.array::<32>("private")?, c.array::<32>("public")?);
    check(X25519(u.as_mut_ptr(), private.as_ptr(), public.as_ptr()))?;
    out(u)
}

unsafe fn ed25519_sign(op: &str, c: &Inputs) -> Outcome {
    let (mut public, mut pair, mut sig) = ([0; 32], [0; 64], [0; 64]);
    if op == "keygen" {
        ED25519_keypair(public.as_mut_ptr(), pair.as_mut_ptr());
        return out(pair);
    }
    let seed = c.array::<32>("private")?;
    ED25519_keypair_from_seed(public.as_mut_ptr(), pair.as_mut_ptr(), seed.as_ptr());
    if op == "eddsa_public" {
        return out(public);
    }
    let (to, msg, key) = (sig.as_mut_ptr(), c.bytes("msg"), pair.as_ptr());
    check(if op == "eddsa_sign" {
        ED25519_sign(to, msg.as_ptr(), msg.len(), key)
    } else {
        let sign = if op == "eddsa_sign_ph" {
            ED25519ph_sign
        } else {
            ED25519ctx_sign
        };
        let context = c.bytes("context");
        sign(
            to,
            msg.as_ptr(),
            msg.len(),
            key,
            context.as_ptr(),
            context.len(),
        )
    })?;
    out(sig)
}

unsafe fn ed25519_verify(op: &str, c: &Inputs) -> Outcome {
    let (msg, sig, public) = (
        c.bytes("msg"),
        c.array::<64>("sig")?,
        c.array::<32>("public")?,
    );
    let (sig, key) = (sig.as_ptr(), public.as_ptr());
    verdict(if op == "eddsa_verify" {
        ED25519_verify(msg.as_ptr(), msg.len(), sig, key)
    } else {
        let verify = if op == "eddsa_verify_ph" {
            ED25519ph_verify
        } else {
            ED25519ctx_verify
        };
        let context = c.bytes("context");
        verify(
            msg.as_ptr(),
            msg.len(),
            sig,
            key,
            context.as_ptr(),
            context.len(),
        )
    })
}

fn run(curve: &str, op: &str, c: &Inputs) -> Outcome {
    unsafe {
        match (curve, op) {
            ("curve25519", _) => x25519(op, c),
            ("edwards25519", _) if op.contains("verify") => ed25519_verify(op, c),
            ("edwards25519", _) => ed25519_sign(op, c),
            (_, "keygen") => Group::named(curve).keygen(),
            (_, "ecdh" | "ecdh_spki") => Group::named(curve).ecdh(op, c),
            (_, "ecdsa_sign_random") => Group::named(curve).sign(c),
            _ if op.contains("verify") => Group::named(curve).verify(op, c),
            _ => Group::named(curve).arithmetic(op, c),
        }
    }
}

fn main() {
    let sec1: Vec<_> = SEC1.split_whitespace().collect();
    let with_hashing = [&sec1[..], &["hash_to_curve"]].concat();
    let supports = json!({
        "P-224": sec1, "P-256": with_hashing, "P-384": with_hashing, "P-521": sec1,
        "secp256k1": sec1, "X25519": ["xdh", "keygen"],
        "Ed25519": EDDSA.split_whitespace().collect::<Vec<_>>(),
    });
    let version = CStr::from_bytes_with_nul(AWSLC_VERSION_NUMBER_STRING).unwrap();
    let version = version.to_string_lossy();
    serve(
        json!({"name": "AWS-LC", "version": version, "supports": supports}),
        run,
    );
}
