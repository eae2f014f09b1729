//! RFC 9496's groups: ristretto255 from curve25519-dalek, and decaf448 from ed448-goldilocks.
mod protocol;

use protocol::{out, serve, Inputs, Outcome, Refusal};
use serde_json::json;

const OPS: &str = "decode add sub double mul mul_base from_uniform hash_to_curve";

/// Both libraries' scalars are little-endian.
fn reversed<const N: usize>(mut bytes: [u8; N]) -> [u8; N] {
    bytes.reverse();
    bytes
}

fn ristretto255(op: &str, c: &Inputs) -> Outcome {
    use curve25519_dalek::traits::VartimeMultiscalarMul;
    use curve25519_dalek::{ristretto::CompressedRistretto, RistrettoPoint, Scalar};
    use elliptic_curve::hash2curve::{ExpandMsg, ExpandMsgXmd, Expander};

    let read_element = |bytes: &[u8]| -> Result<RistrettoPoint, Refusal> {
        let compressed = CompressedRistretto::from_slice(bytes)?;
        Ok(compressed.decompress().ok_or("not an element")?)
    };
    let read_scalar = |bytes: [u8; 32]| -> Result<Scalar, Refusal> {
        Ok(Option::from(Scalar::from_canonical_bytes(reversed(bytes))).ok_or("not a scalar")?)
    };
    let element = |name| read_element(&c.bytes(name));
    let scalar = |name| read_scalar(c.array(name)?);
    let result = match op {
        "decode" => element("p")?,
        "add" => element("p")? + element("q")?,
        "sub" => element("p")? - element("q")?,
        "double" => element("p")? + element("p")?,
        "mul" => element("p")? * scalar("k")?,
        "mul_base" => RistrettoPoint::mul_base(&scalar("k")?),
        "mul_double" => {
            let (k, l, p) = (scalar("k")?, scalar("l")?, element("p")?);
            RistrettoPoint::vartime_double_scalar_mul_basepoint(&l, &p, &k)
        }
        "msm" => {
            let (mut scalars, mut elements) = (vec![], vec![]);
            let (all_k, all_p) = (c.bytes("scalars"), c.bytes("points"));
            for (k, p) in all_k.chunks(32).zip(all_p.chunks(32)) {
                scalars.push(read_scalar(k.try_into()?)?);
                elements.push(read_element(p)?);
            }
            RistrettoPoint::vartime_multiscalar_mul(scalars, elements)
        }
        "from_uniform" => RistrettoPoint::from_uniform_bytes(&c.array("bytes")?),
        // dalek has no expander, so its users take RustCrypto's.
        _ => {
            let (msg, dst, mut uniform) = (c.bytes("msg"), c.bytes("dst"), [0; 64]);
            let tags = [&dst[..]];
            ExpandMsgXmd::<sha2::Sha512>::expand_message(&[&msg], &tags, 64)?
                .fill_bytes(&mut uniform);
            RistrettoPoint::from_uniform_bytes(&uniform)
        }
    };
    out(result.compress().0)
}

fn decaf448(op: &str, c: &Inputs) -> Outcome {
    use ed448_goldilocks::{elliptic_curve::Group, hash2curve::GroupDigest};
    use ed448_goldilocks::{CompressedDecaf, Decaf448, DecafPoint, DecafScalar};

    let element = |name| -> Result<DecafPoint, Refusal> {
        Ok(Option::from(CompressedDecaf(c.array(name)?).decompress()).ok_or("not an element")?)
    };
    let scalar = |name| -> Result<DecafScalar, Refusal> {
        let bytes = reversed::<56>(c.array(name)?).into();
        Ok(Option::from(DecafScalar::from_canonical_bytes(&bytes)).ok_or("not a scalar")?)
    };
    let result = match op {
        "decode" => element("p")?,
        "add" => element("p")? + element("q")?,
        "sub" => element("p")? - element("q")?,
        "double" => element("p")?.double(),
        "mul" => element("p")? * scalar("k")?,
        "mul_base" => DecafPoint::GENERATOR * scalar("k")?,
        "from_uniform" => DecafPoint::from_uniform_bytes(&c.array("bytes")?),
        _ => Decaf448::hash_from_bytes(&[&c.bytes("msg")], &[&c.bytes("dst")])?,
    };
    out(result.compress().0)
}

fn main() {
    let with = |more: &'static str| OPS.split(' ').chain(more.split_whitespace());
    let supports = json!({
        "ristretto255": with("mul_double msm").collect::<Vec<_>>(),
        "decaf448": with("").collect::<Vec<_>>(),
    });
    let (name, version) = (
        "curve25519-dalek and ed448-goldilocks",
        "4.1.3 and 0.14.0-pre.15",
    );
    let hello = json!({"name": name, "version": version, "supports": supports});
    serve(hello, |curve, op, inputs| match curve {
        "ristretto255" => ristretto255(op, inputs),
        _ => decaf448(op, inputs),
    });
}
