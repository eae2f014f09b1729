//! Bare field and scalar arithmetic, and sums of products.
use crate::protocol::{out, Inputs, Outcome, Refusal};
use curve25519_dalek::traits::{MultiscalarMul, VartimeMultiscalarMul};
use curve25519_dalek::{edwards::CompressedEdwardsY, EdwardsPoint, Scalar};
use k256::elliptic_curve::{ff::PrimeField, ops::Reduce};

const SCALAR_OPS: &str = "scalar_add scalar_sub scalar_mul scalar_invert";
const FIELD_OPS: &str = "field_add field_sub field_mul field_square field_invert field_sqrt";

/// Adds the crate's operations of this module to those that `supports` lists.
pub fn offer(name: &str, supports: &mut serde_json::Value) {
    let (curve, ops) = match name {
        "p256" => ("P-256", format!("{SCALAR_OPS} {FIELD_OPS}")),
        "k256" => (
            "secp256k1",
            format!("{SCALAR_OPS} {FIELD_OPS} scalar_reduce"),
        ),
        _ => ("Ed25519", format!("{SCALAR_OPS} scalar_reduce msm")),
    };
    let listed = supports[curve].as_array_mut().unwrap();
    listed.extend(ops.split(' ').map(Into::into));
}

pub fn is_bare(op: &str) -> bool {
    op.starts_with("field_") || op.starts_with("scalar_")
}

/// For any field whose own encoding is 32 big-endian bytes.
fn in_field<F: PrimeField<Repr = k256::FieldBytes>>(op: &str, c: &Inputs) -> Outcome {
    let read = |name| -> Result<F, Refusal> {
        Ok(Option::from(F::from_repr(c.array::<32>(name)?.into())).ok_or("not reduced")?)
    };
    let a = read("a")?;
    let result: F = match op.split_once('_').unwrap().1 {
        "add" => a + read("b")?,
        "sub" => a - read("b")?,
        "mul" => a * read("b")?,
        "square" => a.square(),
        "invert" => Option::from(a.invert()).ok_or("no inverse")?,
        _ => Option::from(a.sqrt()).ok_or("no root")?,
    };
    out(result.to_repr())
}

pub fn p256(op: &str, c: &Inputs) -> Outcome {
    match op.starts_with("field_") {
        true => in_field::<p256::FieldElement>(op, c),
        false => in_field::<p256::Scalar>(op, c),
    }
}

pub fn k256(op: &str, c: &Inputs) -> Outcome {
    use k256::elliptic_curve::bigint::U512;
    match op {
        "scalar_reduce" => {
            let wide = U512::from_be_slice(&c.array::<64>("a")?);
            out(<k256::Scalar as Reduce<U512>>::reduce(wide).to_bytes())
        }
        _ if op.starts_with("field_") => in_field::<k256::FieldElement>(op, c),
        _ => in_field::<k256::Scalar>(op, c),
    }
}

/// dalek's scalars are little-endian.
fn reversed<const N: usize>(mut bytes: [u8; N]) -> [u8; N] {
    bytes.reverse();
    bytes
}

fn dalek_scalar(bytes: [u8; 32]) -> Result<Scalar, Refusal> {
    Ok(Option::from(Scalar::from_canonical_bytes(reversed(bytes))).ok_or("not a scalar")?)
}

pub fn dalek(op: &str, c: &Inputs) -> Outcome {
    let read = |name| dalek_scalar(c.array(name)?);
    let result = match op {
        "scalar_add" => read("a")? + read("b")?,
        "scalar_sub" => read("a")? - read("b")?,
        "scalar_mul" => read("a")? * read("b")?,
        "scalar_invert" => read("a")?.invert(),
        _ => Scalar::from_bytes_mod_order_wide(&reversed(c.array("a")?)),
    };
    out(reversed(result.to_bytes()))
}

/// Runs both of dalek's functions. Only the variable-time one changes its method with the size.
pub fn dalek_msm(c: &Inputs) -> Outcome {
    let (mut scalars, mut points) = (vec![], vec![]);
    let (all_k, all_p) = (c.bytes("scalars"), c.bytes("points"));
    for (k, p) in all_k.chunks(32).zip(all_p.chunks(32)) {
        scalars.push(dalek_scalar(k.try_into()?)?);
        let point = CompressedEdwardsY::from_slice(p)?.decompress();
        points.push(point.ok_or("not a point")?);
    }
    let sum = EdwardsPoint::vartime_multiscalar_mul(&scalars, &points);
    if sum != EdwardsPoint::multiscalar_mul(&scalars, &points) {
        return Err(Refusal::Error("its two functions disagree".into()));
    }
    out(sum.compress().0)
}
