//! The primitives of ../common/bls12_381.hpp, from blst's C interface, which its crate builds and declares.

#[path = "../common/rust/foreign.rs"]
mod foreign;

use std::ptr::null;

use blst::*;
use foreign::{Arguments, Outcome, computed, unknown};

const SCALAR_BITS: usize = 255;
const FP_BYTES: usize = 48;

/// What a function of blst writes to its first argument.
fn written<T: Default>(write: impl FnOnce(&mut T)) -> T {
    let mut out = T::default();
    write(&mut out);
    out
}

/// Little-endian, as blst takes them.
fn scalars(arguments: &Arguments) -> Vec<u8> {
    arguments.bytes(1).chunks(32).flat_map(|scalar| scalar.iter().rev().copied()).collect()
}

// blst has the same functions for both groups, under other names.
macro_rules! group {
    ($name:ident, $bytes:literal, $point:ty, $affine:ty, $deserialize:ident, $serialize:ident, $from_affine:ident,
     $mult:ident, $hash:ident, $compress:ident, $uncompress:ident, $in_group:ident) => {
        mod $name {
            use super::*;

            pub fn read(arguments: &Arguments, index: usize) -> Vec<$affine> {
                arguments.each(index, |bytes: &[u8; 2 * $bytes]| {
                    written(|out| assert_eq!(unsafe { $deserialize(out, bytes.as_ptr()) }, BLST_ERROR::BLST_SUCCESS))
                })
            }

            pub fn encode(points: &Vec<$point>) -> Vec<u8> {
                let mut bytes = vec![0; 2 * $bytes * points.len()];
                for (point, out) in points.iter().zip(bytes.chunks_mut(2 * $bytes)) {
                    unsafe { $serialize(out.as_mut_ptr(), point) }
                }
                bytes
            }

            fn projective(points: &[$affine]) -> Vec<$point> {
                points.iter().map(|point| written(|out| unsafe { $from_affine(out, point) })).collect()
            }

            pub fn multiples(arguments: &Arguments) -> Outcome {
                let (points, k) = (projective(&read(arguments, 0)), scalars(arguments));
                let multiple =
                    move |point: &$point| written(|out| unsafe { $mult(out, point, k.as_ptr(), SCALAR_BITS) });
                computed(move || points.iter().map(&multiple).collect(), encode)
            }

            pub fn hashes(arguments: &Arguments) -> Outcome {
                let tag = arguments.bytes(0).to_vec();
                let messages: Vec<String> = arguments.text(1).lines().map(String::from).collect();
                let hash = move |text: &String| {
                    written(|out| unsafe { $hash(out, text.as_ptr(), text.len(), tag.as_ptr(), tag.len(), null(), 0) })
                };
                computed(move || messages.iter().map(&hash).collect(), encode)
            }

            fn decode(bytes: &[u8]) -> Option<$affine> {
                let mut point = <$affine>::default();
                let is_on_curve = unsafe { $uncompress(&mut point, bytes.as_ptr()) } == BLST_ERROR::BLST_SUCCESS;
                (is_on_curve && unsafe { $in_group(&point) }).then_some(point)
            }

            pub fn decoding(arguments: &Arguments) -> Outcome {
                let points = read(arguments, 0);
                let mut stored = vec![0; $bytes * points.len()];
                for (point, out) in points.iter().zip(stored.chunks_mut($bytes)) {
                    unsafe { $compress(out.as_mut_ptr(), point) }
                }
                computed(
                    move || stored.chunks($bytes).map(decode).collect::<Option<Vec<_>>>().unwrap_or_default(),
                    |points| encode(&projective(points)),
                )
            }
        }
    };
}

#[rustfmt::skip]
group!(g1, 48, blst_p1, blst_p1_affine, blst_p1_deserialize, blst_p1_serialize, blst_p1_from_affine, blst_p1_mult,
       blst_hash_to_g1, blst_p1_affine_compress, blst_p1_uncompress, blst_p1_affine_in_g1);
#[rustfmt::skip]
group!(g2, 96, blst_p2, blst_p2_affine, blst_p2_deserialize, blst_p2_serialize, blst_p2_from_affine, blst_p2_mult,
       blst_hash_to_g2, blst_p2_affine_compress, blst_p2_uncompress, blst_p2_affine_in_g2);

/// From the highest down.
fn coefficients(element: &mut blst_fp12) -> impl Iterator<Item = &mut blst_fp> {
    element.fp6.iter_mut().flat_map(|half| &mut half.fp2).flat_map(|pair| &mut pair.fp).rev()
}

fn read_fp12(bytes: &[u8]) -> blst_fp12 {
    written(|element| {
        for (out, number) in coefficients(element).zip(bytes.chunks(FP_BYTES)) {
            unsafe { blst_fp_from_bendian(out, number.as_ptr()) }
        }
    })
}

fn encode_fp12(elements: &Vec<blst_fp12>) -> Vec<u8> {
    let mut bytes = vec![0; 12 * FP_BYTES * elements.len()];
    for (number, out) in elements.clone().iter_mut().flat_map(coefficients).zip(bytes.chunks_mut(FP_BYTES)) {
        unsafe { blst_bendian_from_fp(out.as_mut_ptr(), number) }
    }
    bytes
}

fn decode_gt(bytes: &[u8]) -> Vec<blst_fp12> {
    let elements = bytes.chunks(12 * FP_BYTES).map(|each| Some(read_fp12(each)).filter(blst_fp12::in_group));
    elements.collect::<Option<_>>().unwrap_or_default()
}

fn call(function: &str, arguments: &mut Arguments) -> Outcome {
    match function {
        "g1_multiple" => g1::multiples(arguments),
        "g2_multiple" => g2::multiples(arguments),
        "g1_sum" => {
            let (points, ks) = (g1::read(arguments, 0), scalars(arguments));
            computed(move || vec![points.mult(&ks, SCALAR_BITS)], g1::encode)
        }
        "hash_to_g1" => g1::hashes(arguments),
        "hash_to_g2" => g2::hashes(arguments),
        "g1_decode" => g1::decoding(arguments),
        "g2_decode" => g2::decoding(arguments),
        "gt_decode" => {
            let stored = arguments.bytes(0).to_vec();
            computed(move || decode_gt(&stored), encode_fp12)
        }
        "final_exponentiation" => {
            let values: Vec<_> = arguments.bytes(0).chunks(12 * FP_BYTES).map(read_fp12).collect();
            computed(move || values.iter().map(blst_fp12::final_exp).collect(), encode_fp12)
        }
        // blst can store the lines of a lone pairing, but then shares no squarings among those of a product.
        "pairing" | "pairing_product" | "pairing_product_fixed" => {
            let (ps, qs) = (g1::read(arguments, 0), g2::read(arguments, 1));
            computed(move || vec![blst_fp12::miller_loop_n(&qs, &ps).final_exp()], encode_fp12)
        }
        _ => unknown(function),
    }
}
