//! The primitives of ../common/ddh.hpp, on ristretto255. They take variable time where that is quicker, as ours do.

#[path = "../common/rust/foreign.rs"]
mod foreign;

use std::iter::successors;

use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT;
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoBasepointTable, RistrettoPoint};
use curve25519_dalek::scalar::Scalar;
use curve25519_dalek::traits::{Identity, VartimeMultiscalarMul};
use foreign::{Arguments, Outcome, computed, unknown};

type Points = Vec<RistrettoPoint>;

fn encode(points: &Points) -> Vec<u8> {
    points.iter().flat_map(|point| point.compress().0).collect()
}

/// Nothing if one is no point.
fn decode(points: &[CompressedRistretto]) -> Points {
    points.iter().map(CompressedRistretto::decompress).collect::<Option<_>>().unwrap_or_default()
}

fn multiples_of(step: RistrettoPoint, count: u64) -> Points {
    successors(Some(RistrettoPoint::identity()), |sum| Some(sum + step)).take(count as usize).collect()
}

/// Adds x[i] g to each mask. The library has nothing for short scalars, so two small tables are made for the call.
fn with_message(masks: impl Iterator<Item = RistrettoPoint>, x: &[i64]) -> Points {
    let largest = x.iter().map(|entry| entry.unsigned_abs()).max().unwrap_or(0);
    let base = largest.isqrt() + 1;
    let low = multiples_of(RISTRETTO_BASEPOINT_POINT, base + 1);
    let high = multiples_of(low[base as usize], base);
    let add = |(mask, entry): (RistrettoPoint, &i64)| {
        let size = entry.unsigned_abs();
        let multiple = high[(size / base) as usize] + low[(size % base) as usize];
        if *entry < 0 { mask - multiple } else { mask + multiple }
    };
    masks.zip(x).map(add).collect()
}

fn tables_of(h: &Points) -> Vec<RistrettoBasepointTable> {
    h.iter().map(RistrettoBasepointTable::create).collect()
}

fn call(function: &str, arguments: &mut Arguments) -> Outcome {
    let compressed = arguments.each(0, |bytes| CompressedRistretto(*bytes));
    if function == "decode" {
        return computed(move || decode(&compressed), encode);
    }
    let h = decode(&compressed);
    let scalars = arguments.each(1, |bytes| Scalar::from_bytes_mod_order(*bytes));
    if function == "sum" {
        return computed(move || vec![RistrettoPoint::vartime_multiscalar_mul(&scalars, &h)], encode);
    }
    let (r, x) = (scalars[0], arguments.each(2, |bytes| i64::from_le_bytes(*bytes)));
    if function == "encrypt" {
        let mask = move |point: &_| RistrettoPoint::vartime_double_scalar_mul_basepoint(&r, point, &Scalar::ZERO);
        return computed(move || with_message(h.iter().map(mask), &x), encode);
    }
    let encrypt = move |tables: &[RistrettoBasepointTable]| with_message(tables.iter().map(|table| table * &r), &x);
    match function {
        "key_tables" => computed(move || tables_of(&h), move |tables| encode(&encrypt(tables))),
        "encrypt_with_tables" => {
            let tables = tables_of(&h);
            computed(move || encrypt(&tables), encode)
        }
        _ => unknown(function),
    }
}
