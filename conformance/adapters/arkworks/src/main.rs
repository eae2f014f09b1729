//! arkworks, on the curves of pairings and proof systems.
mod protocol;

use ark_ec::hashing::curve_maps::wb::{WBConfig, WBMap};
use ark_ec::hashing::map_to_curve_hasher::{MapToCurve, MapToCurveBasedHasher};
use ark_ec::hashing::HashToCurve;
use ark_ec::{short_weierstrass as sw, twisted_edwards as te};
use ark_ec::{AffineRepr, CurveGroup, VariableBaseMSM};
use ark_ff::field_hashers::{DefaultFieldHasher, HashToField};
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use protocol::{out, serve, Inputs, Outcome, Refusal};
use serde_json::json;

const BARE_OPS: &str = "field_add field_sub field_mul field_square field_invert field_sqrt \
                        scalar_add scalar_sub scalar_mul scalar_invert scalar_reduce";
const GROUP_OPS: &str = "decode in_subgroup add sub double mul msm";
const BLS12_381_OPS: &str =
    "mul_base decode_zcash encode_zcash hash_to_curve encode_to_curve map_to_curve";

fn size_of_element<F: Field>() -> usize {
    F::extension_degree() as usize * F::BasePrimeField::MODULUS_BIT_SIZE.div_ceil(8) as usize
}

/// The library's own encoding is little-endian, and it refuses a number that is not reduced.
fn read<F: Field>(bytes: &[u8]) -> Result<F, Refusal> {
    if bytes.len() != size_of_element::<F>() {
        return Err(Refusal::Skip(
            "the library takes a number of another length",
        ));
    }
    let parts = bytes.chunks(size_of_element::<F::BasePrimeField>());
    let little_endian: Vec<u8> = parts.flat_map(|part| part.iter().rev()).copied().collect();
    Ok(F::deserialize_uncompressed(&little_endian[..])?)
}

fn write<F: Field>(value: F) -> Vec<u8> {
    let parts = value.to_base_prime_field_elements();
    parts
        .flat_map(|part| part.into_bigint().to_bytes_be())
        .collect()
}

fn in_field<F: Field>(routine: &str, c: &Inputs) -> Outcome {
    let operand = |name| read::<F>(&c.bytes(name));
    out(write(match routine {
        "add" => operand("a")? + operand("b")?,
        "sub" => operand("a")? - operand("b")?,
        "mul" => operand("a")? * operand("b")?,
        "square" => operand("a")?.square(),
        "invert" => operand("a")?.inverse().ok_or("no inverse")?,
        "sqrt" => operand("a")?.sqrt().ok_or("no root")?,
        _ => F::from_base_prime_field(PrimeField::from_be_bytes_mod_order(&c.bytes("a"))),
    }))
}

/// What the library's two models of curve do differently.
trait Model: AffineRepr {
    fn checked(x: Self::BaseField, y: Self::BaseField) -> Option<Self>;
    fn is_in_subgroup(&self) -> bool;
    /// None for a Weierstrass curve's infinity.
    fn coordinates(&self) -> Option<(Self::BaseField, Self::BaseField)>;
}

impl<C: sw::SWCurveConfig> Model for sw::Affine<C> {
    fn checked(x: C::BaseField, y: C::BaseField) -> Option<Self> {
        Some(Self::new_unchecked(x, y)).filter(Self::is_on_curve)
    }
    fn is_in_subgroup(&self) -> bool {
        self.is_in_correct_subgroup_assuming_on_curve()
    }
    fn coordinates(&self) -> Option<(C::BaseField, C::BaseField)> {
        self.xy()
    }
}

impl<C: te::TECurveConfig> Model for te::Affine<C> {
    fn checked(x: C::BaseField, y: C::BaseField) -> Option<Self> {
        Some(Self::new_unchecked(x, y)).filter(Self::is_on_curve)
    }
    fn is_in_subgroup(&self) -> bool {
        self.is_in_correct_subgroup_assuming_on_curve()
    }
    fn coordinates(&self) -> Option<(C::BaseField, C::BaseField)> {
        Some((self.x, self.y))
    }
}

/// The library's x is ours times `x_scale`.
fn read_point<P: Model>(bytes: &[u8], x_scale: P::BaseField) -> Result<P, Refusal> {
    let size = size_of_element::<P::BaseField>();
    match bytes {
        [0] if P::zero().coordinates().is_none() => Ok(P::zero()),
        [4, xy @ ..] if xy.len() == 2 * size => {
            let x = read::<P::BaseField>(&xy[..size])? * x_scale;
            Ok(P::checked(x, read(&xy[size..])?).ok_or("not on the curve")?)
        }
        _ => Err(Refusal::Skip("the library does not read SEC 1's forms")),
    }
}

fn msm<P: Model>(c: &Inputs, x_scale: P::BaseField) -> Result<P::Group, Refusal> {
    let (all_k, all_p) = (c.bytes("scalars"), c.bytes("points"));
    let (mut scalars, mut points) = (vec![], vec![]);
    for k in all_k.chunks(size_of_element::<P::ScalarField>()) {
        scalars.push(read(k)?);
    }
    for p in all_p.chunks(1 + 2 * size_of_element::<P::BaseField>()) {
        points.push(read_point::<P>(if p[0] == 0 { &[0] } else { p }, x_scale)?);
    }
    Ok(P::Group::msm(&points, &scalars).or(Err("the lengths differ"))?)
}

fn on_curve<P: Model>(op: &str, c: &Inputs, x_scale: P::BaseField) -> Outcome {
    let point = |name| read_point::<P>(&c.bytes(name), x_scale).map(P::into_group);
    let scalar = |name| read::<P::ScalarField>(&c.bytes(name));
    match op.split_once('_') {
        Some(("field", routine)) => return in_field::<P::BaseField>(routine, c),
        Some(("scalar", routine)) => return in_field::<P::ScalarField>(routine, c),
        _ => {}
    }
    let result = match op {
        "in_subgroup" => return Ok(point("p")?.into_affine().is_in_subgroup().into()),
        "decode" => point("p")?,
        "add" => point("p")? + point("q")?,
        "sub" => point("p")? - point("q")?.into_affine(),
        "double" => point("p")?.double(),
        "mul" => point("p")? * scalar("k")?,
        "mul_base" => P::generator() * scalar("k")?,
        _ => msm::<P>(c, x_scale)?,
    };
    match result.into_affine().coordinates() {
        Some((x, y)) => out([vec![4], write(x / x_scale), write(y)].concat()),
        None => out([0]),
    }
}

fn unscaled<P: Model>(op: &str, c: &Inputs) -> Outcome {
    on_curve::<P>(op, c, P::BaseField::ONE)
}

/// Either group of BLS12-381, which has ZCash's form and RFC 9380's suites too.
fn bls12_381<C: WBConfig>(op: &str, c: &Inputs) -> Outcome {
    type Hasher = DefaultFieldHasher<sha2::Sha256>;
    let size = size_of_element::<C::BaseField>();
    let point = match op {
        "encode_zcash" => {
            let mut bytes = vec![];
            let point = read_point::<sw::Affine<C>>(&c.bytes("p"), C::BaseField::ONE)?;
            point.serialize_compressed(&mut bytes)?;
            return out(bytes);
        }
        "decode_zcash" => match &c.bytes("p")[..] {
            p if p.len() == size => sw::Affine::<C>::deserialize_compressed(p)?,
            p if p.len() == 2 * size => sw::Affine::<C>::deserialize_uncompressed(p)?,
            _ => return Err(Refusal::Skip("the library reads from a stream")),
        },
        "hash_to_curve" => {
            MapToCurveBasedHasher::<sw::Projective<C>, Hasher, WBMap<C>>::new(&c.bytes("dst"))?
                .hash(&c.bytes("msg"))?
        }
        "encode_to_curve" => {
            let hasher = <Hasher as HashToField<C::BaseField>>::new(&c.bytes("dst"));
            let [u] = hasher.hash_to_field(&c.bytes("msg"));
            WBMap::<C>::map_to_curve(u)?.clear_cofactor()
        }
        "map_to_curve" => WBMap::<C>::map_to_curve(read(&c.bytes("u"))?)?.clear_cofactor(),
        _ => return unscaled::<sw::Affine<C>>(op, c),
    };
    match point.xy() {
        Some((x, y)) => out([vec![4], write(x), write(y)].concat()),
        None => out([0]),
    }
}

fn main() {
    let with = |more: &'static str| -> Vec<&str> {
        let lists = [BARE_OPS, GROUP_OPS, more];
        lists.into_iter().flat_map(str::split_whitespace).collect()
    };
    // Its two Edwards curves have other generators than ours, and so no `mul_base`.
    let supports = json!({
        "bls12-381-g1": with(BLS12_381_OPS),
        "bls12-381-g2": with(BLS12_381_OPS),
        "bls12-377-g1": with("mul_base"),
        "bn254-g1": with("mul_base"),
        "bn254-g2": with("mul_base"),
        "grumpkin": with("mul_base"),
        "pallas": with("mul_base"),
        "vesta": with("mul_base"),
        "jubjub": with(""),
        "babyjubjub": with(""),
    });
    // Its Baby Jubjub has a = 1, where ours has a = 168700.
    let baby_scale = ark_ed_on_bn254::Fq::from(168700).sqrt().unwrap();
    let hello = json!({"name": "arkworks", "version": "0.5.0", "supports": supports});
    serve(hello, |curve, op, c| match curve {
        "bls12-381-g1" => bls12_381::<ark_bls12_381::g1::Config>(op, c),
        "bls12-381-g2" => bls12_381::<ark_bls12_381::g2::Config>(op, c),
        "bls12-377-g1" => unscaled::<ark_bls12_377::G1Affine>(op, c),
        "bn254-g1" => unscaled::<ark_bn254::G1Affine>(op, c),
        "bn254-g2" => unscaled::<ark_bn254::G2Affine>(op, c),
        "grumpkin" => unscaled::<ark_grumpkin::Affine>(op, c),
        "pallas" => unscaled::<ark_pallas::Affine>(op, c),
        "vesta" => unscaled::<ark_vesta::Affine>(op, c),
        "jubjub" => unscaled::<ark_ed_on_bls12_381::EdwardsAffine>(op, c),
        _ => on_curve::<ark_ed_on_bn254::EdwardsAffine>(op, c, baby_scale),
    });
}
