//! The operations on points. Each group's module gives blst's names for it, and then the same code.

macro_rules! operations {
    () => {
        use crate::protocol::{out, Inputs, Outcome, Refusal};
        use crate::{binary, unary};
        use std::ptr::null;

        const COMPRESSED: u8 = 0x80; // in the first byte of ZCash's form
        const FLAG_BITS: u8 = 0xe0;

        /// Between our order and ZCash's, which in G2 has c1 before c0.
        fn reordered(xy: &[u8]) -> Vec<u8> {
            let elements = xy.chunks(SIZE);
            elements
                .flat_map(|element| element.rchunks(48).flatten().copied())
                .collect()
        }

        /// The library takes no length, and reads as many bytes as the first one calls for.
        fn read_zcash(bytes: &[u8]) -> Result<Affine, Refusal> {
            let mut point = Affine::default();
            let status = if bytes.len() == SIZE {
                unsafe { uncompress(&mut point, bytes.as_ptr()) }
            } else if bytes.len() == 2 * SIZE && bytes[0] & COMPRESSED == 0 {
                unsafe { deserialize(&mut point, bytes.as_ptr()) }
            } else {
                return Err(Refusal::Skip(
                    "the library takes a buffer of another length",
                ));
            };
            match status {
                blst::BLST_ERROR::BLST_SUCCESS => Ok(point),
                error => Err(Refusal::Reject(format!("{error:?}"))),
            }
        }

        /// Reordered, our x‖y is ZCash's uncompressed form, if none of its flag bits is set.
        fn read_point(bytes: &[u8]) -> Result<Affine, Refusal> {
            match bytes {
                [0] => Ok(Affine::default()),
                [4, xy @ ..] if xy.len() == 2 * SIZE && xy[SIZE - 48] & FLAG_BITS == 0 => {
                    read_zcash(&reordered(xy))
                }
                _ => Err(Refusal::Skip("the library does not read SEC 1's forms")),
            }
        }

        fn projective(affine: Affine) -> Point {
            let mut point = Point::default();
            unsafe { from_affine(&mut point, &affine) };
            point
        }

        fn multiple(point: &Point, mut k: Vec<u8>) -> Point {
            let mut product = Point::default();
            k.reverse();
            unsafe { mult(&mut product, point, k.as_ptr(), 8 * k.len()) };
            product
        }

        fn msm(c: &Inputs) -> Result<Point, Refusal> {
            let mut scalars = c.bytes("scalars");
            scalars.chunks_mut(32).for_each(<[u8]>::reverse);
            let mut points = vec![];
            for p in c.bytes("points").chunks(1 + 2 * SIZE) {
                points.push(read_point(if p[0] == 0 { &[0] } else { p })?);
            }
            if points.is_empty() || scalars.len() != 32 * points.len() {
                return Err(Refusal::Skip("the library takes one count, of 1 or more"));
            }
            let mut sum = Point::default();
            // A null second pointer says that the values follow one another.
            let (all_p, all_k) = ([points.as_ptr(), null()], [scalars.as_ptr(), null()]);
            unsafe {
                let mut scratch = vec![0; scratch_size(points.len()) / 8];
                let (p, k, space) = (all_p.as_ptr(), all_k.as_ptr(), scratch.as_mut_ptr());
                pippenger(&mut sum, p, points.len(), k, 255, space);
            }
            Ok(sum)
        }

        fn hashed(op: &str, c: &Inputs) -> Point {
            let hash = if op == "hash_to_curve" {
                hash_to
            } else {
                encode_to
            };
            let (msg, dst, mut point) = (c.bytes("msg"), c.bytes("dst"), Point::default());
            let (msg_start, dst_start) = (msg.as_ptr(), dst.as_ptr());
            unsafe {
                hash(
                    &mut point,
                    msg_start,
                    msg.len(),
                    dst_start,
                    dst.len(),
                    null(),
                    0,
                )
            };
            point
        }

        pub fn run(op: &str, c: &Inputs) -> Outcome {
            let point = |name| read_point(&c.bytes(name)).map(projective);
            let result = match op {
                "in_subgroup" => return Ok(unsafe { in_group(&point("p")?) }.into()),
                "encode_zcash" => {
                    let mut bytes = [0; SIZE];
                    unsafe { compress(bytes.as_mut_ptr(), &point("p")?) };
                    return out(bytes);
                }
                "decode_zcash" => {
                    let decoded = read_zcash(&c.bytes("p"))?;
                    if !unsafe { affine_in_group(&decoded) } {
                        return Err("not in the subgroup".into());
                    }
                    projective(decoded)
                }
                "hash_to_curve" | "encode_to_curve" => hashed(op, c),
                "map_to_curve" => {
                    let mut mapped = Point::default();
                    unsafe { map_to(&mut mapped, &read_element(c, "u")?, null()) };
                    mapped
                }
                "decode" => point("p")?,
                "add" | "sub" => {
                    let mut q = point("q")?;
                    unsafe { negate_if(&mut q, op == "sub") };
                    binary(add_or_double, point("p")?, q)?
                }
                "double" => unary(double, point("p")?)?,
                "mul" => multiple(&point("p")?, c.bytes("k")),
                "mul_base" => multiple(unsafe { &*generator() }, c.bytes("k")),
                _ => msm(c)?,
            };
            if unsafe { is_infinity(&result) } {
                return out([0]);
            }
            let mut xy = [0; 2 * SIZE];
            unsafe { serialize(xy.as_mut_ptr(), &result) };
            out([vec![4], reordered(&xy)].concat())
        }
    };
}

pub mod g1 {
    use crate::fields::read_fp as read_element;
    use blst::{
        blst_encode_to_g1 as encode_to, blst_hash_to_g1 as hash_to, blst_map_to_g1 as map_to,
        blst_p1 as Point, blst_p1_add_or_double as add_or_double, blst_p1_affine as Affine,
        blst_p1_affine_in_g1 as affine_in_group, blst_p1_cneg as negate_if,
        blst_p1_compress as compress, blst_p1_deserialize as deserialize, blst_p1_double as double,
        blst_p1_from_affine as from_affine, blst_p1_generator as generator,
        blst_p1_in_g1 as in_group, blst_p1_is_inf as is_infinity, blst_p1_mult as mult,
        blst_p1_serialize as serialize, blst_p1_uncompress as uncompress,
        blst_p1s_mult_pippenger as pippenger,
        blst_p1s_mult_pippenger_scratch_sizeof as scratch_size,
    };

    const SIZE: usize = 48; // of a coordinate
    operations!();
}

pub mod g2 {
    use crate::fields::read_fp2 as read_element;
    use blst::{
        blst_encode_to_g2 as encode_to, blst_hash_to_g2 as hash_to, blst_map_to_g2 as map_to,
        blst_p2 as Point, blst_p2_add_or_double as add_or_double, blst_p2_affine as Affine,
        blst_p2_affine_in_g2 as affine_in_group, blst_p2_cneg as negate_if,
        blst_p2_compress as compress, blst_p2_deserialize as deserialize, blst_p2_double as double,
        blst_p2_from_affine as from_affine, blst_p2_generator as generator,
        blst_p2_in_g2 as in_group, blst_p2_is_inf as is_infinity, blst_p2_mult as mult,
        blst_p2_serialize as serialize, blst_p2_uncompress as uncompress,
        blst_p2s_mult_pippenger as pippenger,
        blst_p2s_mult_pippenger_scratch_sizeof as scratch_size,
    };

    const SIZE: usize = 96; // of a coordinate
    operations!();
}
