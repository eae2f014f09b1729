//! blst's C functions, on the group G1 of BLS12-381. Each is given buffers of the size it takes.
mod protocol;

use blst::*;
use protocol::{out, serve, Inputs, Outcome, Refusal};
use serde_json::json;
use std::ptr::null;

const OPS: &str = "decode decode_zcash encode_zcash in_subgroup add sub double mul mul_base msm \
                   field_add field_sub field_mul field_square field_invert field_sqrt \
                   scalar_add scalar_sub scalar_mul scalar_invert scalar_reduce \
                   hash_to_curve encode_to_curve map_to_curve";
const COMPRESSED: u8 = 0x80; // in the first byte of ZCash's form
const FLAG_BITS: u8 = 0xe0;

fn in_field(routine: &str, c: &Inputs) -> Outcome {
    let operand = |name| -> Result<blst_fp, Refusal> {
        let mut value = blst_fp::default();
        unsafe { blst_fp_from_bendian(&mut value, c.array::<48>(name)?.as_ptr()) };
        Ok(value)
    };
    let (a, mut result, mut bytes) = (operand("a")?, blst_fp::default(), [0; 48]);
    unsafe {
        match routine {
            "add" => blst_fp_add(&mut result, &a, &operand("b")?),
            "sub" => blst_fp_sub(&mut result, &a, &operand("b")?),
            "mul" => blst_fp_mul(&mut result, &a, &operand("b")?),
            "square" => blst_fp_sqr(&mut result, &a),
            "invert" => blst_fp_inverse(&mut result, &a),
            _ => blst_fp_sqrt(&mut result, &a)
                .then_some(())
                .ok_or("no root")?,
        }
        blst_bendian_from_fp(bytes.as_mut_ptr(), &result);
    }
    out(bytes)
}

fn in_scalars(routine: &str, c: &Inputs) -> Outcome {
    let operand = |name| -> Result<blst_fr, Refusal> {
        let (mut number, mut value) = (blst_scalar::default(), blst_fr::default());
        unsafe {
            blst_scalar_from_bendian(&mut number, c.array::<32>(name)?.as_ptr());
            blst_fr_from_scalar(&mut value, &number);
        }
        Ok(value)
    };
    let (mut value, mut number, mut bytes) = (blst_fr::default(), blst_scalar::default(), [0; 32]);
    unsafe {
        if routine == "reduce" {
            blst_scalar_from_be_bytes(&mut number, c.array::<64>("a")?.as_ptr(), 64);
        } else {
            match routine {
                "add" => blst_fr_add(&mut value, &operand("a")?, &operand("b")?),
                "sub" => blst_fr_sub(&mut value, &operand("a")?, &operand("b")?),
                "mul" => blst_fr_mul(&mut value, &operand("a")?, &operand("b")?),
                _ => blst_fr_inverse(&mut value, &operand("a")?),
            }
            blst_scalar_from_fr(&mut number, &value);
        }
        blst_bendian_from_scalar(bytes.as_mut_ptr(), &number);
    }
    out(bytes)
}

/// The library takes no length, and reads as many bytes as the first one calls for.
fn read_zcash(bytes: &[u8]) -> Result<blst_p1_affine, Refusal> {
    let mut point = blst_p1_affine::default();
    let status = match bytes.len() {
        48 => unsafe { blst_p1_uncompress(&mut point, bytes.as_ptr()) },
        96 if bytes[0] & COMPRESSED == 0 => unsafe {
            blst_p1_deserialize(&mut point, bytes.as_ptr())
        },
        _ => {
            return Err(Refusal::Skip(
                "the library takes a buffer of another length",
            ))
        }
    };
    match status {
        BLST_ERROR::BLST_SUCCESS => Ok(point),
        error => Err(Refusal::Reject(format!("{error:?}"))),
    }
}

/// Our x‖y is ZCash's uncompressed form, if none of its flag bits is set.
fn read_point(bytes: &[u8]) -> Result<blst_p1_affine, Refusal> {
    match bytes {
        [0] => Ok(blst_p1_affine::default()),
        [4, xy @ ..] if xy.len() == 96 && xy[0] & FLAG_BITS == 0 => read_zcash(xy),
        _ => Err(Refusal::Skip("the library does not read SEC 1's forms")),
    }
}

fn projective(affine: blst_p1_affine) -> blst_p1 {
    let mut point = blst_p1::default();
    unsafe { blst_p1_from_affine(&mut point, &affine) };
    point
}

fn multiple(point: &blst_p1, mut k: Vec<u8>) -> blst_p1 {
    let mut product = blst_p1::default();
    k.reverse();
    unsafe { blst_p1_mult(&mut product, point, k.as_ptr(), 8 * k.len()) };
    product
}

fn msm(c: &Inputs) -> Result<blst_p1, Refusal> {
    let mut scalars = c.bytes("scalars");
    scalars.chunks_mut(32).for_each(<[u8]>::reverse);
    let mut points = vec![];
    for p in c.bytes("points").chunks(97) {
        points.push(read_point(if p[0] == 0 { &[0] } else { p })?);
    }
    if points.is_empty() || scalars.len() != 32 * points.len() {
        return Err(Refusal::Skip("the library takes one count, of 1 or more"));
    }
    let mut sum = blst_p1::default();
    // A null second pointer says that the values follow one another.
    let (all_p, all_k) = ([points.as_ptr(), null()], [scalars.as_ptr(), null()]);
    unsafe {
        let mut scratch = vec![0; blst_p1s_mult_pippenger_scratch_sizeof(points.len()) / 8];
        let (p, k, space) = (all_p.as_ptr(), all_k.as_ptr(), scratch.as_mut_ptr());
        blst_p1s_mult_pippenger(&mut sum, p, points.len(), k, 255, space);
    }
    Ok(sum)
}

fn in_group(op: &str, c: &Inputs) -> Outcome {
    let point = |name| read_point(&c.bytes(name)).map(projective);
    let mut result = blst_p1::default();
    unsafe {
        match op {
            "in_subgroup" => return Ok(blst_p1_in_g1(&point("p")?).into()),
            "encode_zcash" => {
                let mut bytes = [0; 48];
                blst_p1_compress(bytes.as_mut_ptr(), &point("p")?);
                return out(bytes);
            }
            "decode_zcash" => {
                let decoded = read_zcash(&c.bytes("p"))?;
                if !blst_p1_affine_in_g1(&decoded) {
                    return Err("not in the subgroup".into());
                }
                result = projective(decoded);
            }
            "hash_to_curve" | "encode_to_curve" => {
                let hash = match op {
                    "hash_to_curve" => blst_hash_to_g1,
                    _ => blst_encode_to_g1,
                };
                let (msg, dst) = (c.bytes("msg"), c.bytes("dst"));
                hash(
                    &mut result,
                    msg.as_ptr(),
                    msg.len(),
                    dst.as_ptr(),
                    dst.len(),
                    null(),
                    0,
                );
            }
            "map_to_curve" => {
                let mut u = blst_fp::default();
                blst_fp_from_bendian(&mut u, c.array::<48>("u")?.as_ptr());
                blst_map_to_g1(&mut result, &u, null());
            }
            "decode" => result = point("p")?,
            "add" | "sub" => {
                let mut q = point("q")?;
                blst_p1_cneg(&mut q, op == "sub");
                blst_p1_add_or_double(&mut result, &point("p")?, &q);
            }
            "double" => blst_p1_double(&mut result, &point("p")?),
            "mul" => result = multiple(&point("p")?, c.bytes("k")),
            "mul_base" => result = multiple(&*blst_p1_generator(), c.bytes("k")),
            _ => result = msm(c)?,
        }
        if blst_p1_is_inf(&result) {
            return out([0]);
        }
        let mut bytes = [4; 97];
        blst_p1_serialize(bytes[1..].as_mut_ptr(), &result);
        out(bytes)
    }
}

fn main() {
    let supports = json!({"bls12-381-g1": OPS.split_whitespace().collect::<Vec<_>>()});
    let hello = json!({"name": "blst", "version": "0.3.17", "supports": supports});
    serve(hello, |_, op, c| match op.split_once('_') {
        Some(("field", routine)) => in_field(routine, c),
        Some(("scalar", routine)) => in_scalars(routine, c),
        _ => in_group(op, c),
    });
}
