//! blst's C functions, on both groups of BLS12-381. Each is given buffers of the size it takes.
mod fields;
mod groups;
mod protocol;

use protocol::{serve, Refusal};
use serde_json::json;

const OPS: &str = "decode decode_zcash encode_zcash in_subgroup add sub double mul mul_base msm \
                   field_add field_sub field_mul field_square field_invert field_sqrt \
                   scalar_add scalar_sub scalar_mul scalar_invert scalar_reduce \
                   hash_to_curve encode_to_curve map_to_curve";

type Unary<T> = unsafe extern "C" fn(*mut T, *const T);
type Binary<T> = unsafe extern "C" fn(*mut T, *const T, *const T);

fn unless_changed<T: PartialEq>(result: T, written_over: &[T]) -> Result<T, Refusal> {
    if written_over.iter().all(|again| *again == result) {
        return Ok(result);
    }
    let why = "aliasing: the result differs when it is written over an operand";
    Err(Refusal::Error(why.into()))
}

/// Calls the routine, and then again with its result written over the operand.
fn unary<T: Copy + Default + PartialEq>(routine: Unary<T>, a: T) -> Result<T, Refusal> {
    let (mut result, mut over_a) = (T::default(), a);
    let shared: *mut T = &mut over_a;
    unsafe {
        routine(&mut result, &a);
        routine(shared, shared);
    }
    unless_changed(result, &[over_a])
}

/// Calls the routine, and then again with its result written over each operand.
fn binary<T: Copy + Default + PartialEq>(routine: Binary<T>, a: T, b: T) -> Result<T, Refusal> {
    let (mut result, mut over_a, mut over_b) = (T::default(), a, b);
    let (first, second): (*mut T, *mut T) = (&mut over_a, &mut over_b);
    unsafe {
        routine(&mut result, &a, &b);
        routine(first, first, &b);
        routine(second, &a, second);
    }
    unless_changed(result, &[over_a, over_b])
}

fn main() {
    let ops: Vec<_> = OPS.split_whitespace().collect();
    let supports = json!({"bls12-381-g1": ops, "bls12-381-g2": ops});
    let hello = json!({"name": "blst", "version": "0.3.17", "supports": supports});
    serve(hello, |curve, op, c| match (curve, op.split_once('_')) {
        (_, Some(("scalar", routine))) => fields::in_scalars(routine, c),
        ("bls12-381-g1", Some(("field", routine))) => fields::in_fp(routine, c),
        (_, Some(("field", routine))) => fields::in_fp2(routine, c),
        ("bls12-381-g1", _) => groups::g1::run(op, c),
        _ => groups::g2::run(op, c),
    });
}
