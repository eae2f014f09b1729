//! Bare arithmetic in F_p, in F_p² and modulo the groups' order.
use crate::protocol::{out, Inputs, Outcome, Refusal};
use crate::{binary, unary};
use blst::*;

fn fp_from(bytes: &[u8]) -> blst_fp {
    let mut value = blst_fp::default();
    unsafe { blst_fp_from_bendian(&mut value, bytes[..48].as_ptr()) };
    value
}

fn bytes_of(value: blst_fp) -> [u8; 48] {
    let mut bytes = [0; 48];
    unsafe { blst_bendian_from_fp(bytes.as_mut_ptr(), &value) };
    bytes
}

pub fn read_fp(c: &Inputs, name: &str) -> Result<blst_fp, Refusal> {
    Ok(fp_from(&c.array::<48>(name)?))
}

pub fn read_fp2(c: &Inputs, name: &str) -> Result<blst_fp2, Refusal> {
    let bytes = c.array::<96>(name)?;
    let fp = [fp_from(&bytes[..48]), fp_from(&bytes[48..])];
    Ok(blst_fp2 { fp })
}

pub fn in_fp(routine: &str, c: &Inputs) -> Outcome {
    let (a, b) = (read_fp(c, "a")?, || read_fp(c, "b"));
    out(bytes_of(match routine {
        "add" => binary(blst_fp_add, a, b()?)?,
        "sub" => binary(blst_fp_sub, a, b()?)?,
        "mul" => binary(blst_fp_mul, a, b()?)?,
        "square" => unary(blst_fp_sqr, a)?,
        "invert" => unary(blst_fp_inverse, a)?,
        _ => {
            let mut root = blst_fp::default();
            let exists = unsafe { blst_fp_sqrt(&mut root, &a) };
            exists.then_some(root).ok_or("no root")?
        }
    }))
}

pub fn in_fp2(routine: &str, c: &Inputs) -> Outcome {
    let (a, b) = (read_fp2(c, "a")?, || read_fp2(c, "b"));
    let result = match routine {
        "add" => binary(blst_fp2_add, a, b()?)?,
        "sub" => binary(blst_fp2_sub, a, b()?)?,
        "mul" => binary(blst_fp2_mul, a, b()?)?,
        "square" => unary(blst_fp2_sqr, a)?,
        "invert" => unary(blst_fp2_inverse, a)?,
        _ => {
            let mut root = blst_fp2::default();
            let exists = unsafe { blst_fp2_sqrt(&mut root, &a) };
            exists.then_some(root).ok_or("no root")?
        }
    };
    out(result.fp.map(bytes_of).concat())
}

pub fn in_scalars(routine: &str, c: &Inputs) -> Outcome {
    let operand = |name| -> Result<blst_fr, Refusal> {
        let (mut number, mut value) = (blst_scalar::default(), blst_fr::default());
        unsafe {
            blst_scalar_from_bendian(&mut number, c.array::<32>(name)?.as_ptr());
            blst_fr_from_scalar(&mut value, &number);
        }
        Ok(value)
    };
    let (mut number, mut bytes) = (blst_scalar::default(), [0; 32]);
    if routine == "reduce" {
        unsafe { blst_scalar_from_be_bytes(&mut number, c.array::<64>("a")?.as_ptr(), 64) };
    } else {
        let value = match routine {
            "add" => binary(blst_fr_add, operand("a")?, operand("b")?)?,
            "sub" => binary(blst_fr_sub, operand("a")?, operand("b")?)?,
            "mul" => binary(blst_fr_mul, operand("a")?, operand("b")?)?,
            _ => unary(blst_fr_inverse, operand("a")?)?,
        };
        unsafe { blst_scalar_from_fr(&mut number, &value) };
    }
    unsafe { blst_bendian_from_scalar(bytes.as_mut_ptr(), &number) };
    out(bytes)
}
