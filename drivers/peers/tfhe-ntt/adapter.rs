//! The primitives of ../common/ntt.hpp, from tfhe-ntt's plans for one prime.

#[path = "../common/rust/foreign.rs"]
mod foreign;

use aligned_vec::AVec;
use foreign::{Arguments, Outcome, in_place, unknown};
use tfhe_ntt::{prime32, prime64};

fn numbers(arguments: &Arguments, index: usize) -> Vec<u64> {
    arguments.each(index, |bytes| u64::from_le_bytes(*bytes))
}

fn encode<T: Copy + Into<u64>>(numbers: &AVec<T>) -> Vec<u8> {
    numbers.iter().flat_map(|&number| number.into().to_le_bytes()).collect()
}

fn room_for<T: Clone>(numbers: &[T]) -> AVec<T> {
    AVec::from_slice(64, numbers)
}

fn narrow_forward(p: u32, a: Vec<u32>) -> Outcome {
    let plan = prime32::Plan::try_new(a.len(), p).ok_or("there is no such transform")?;
    let room = room_for(&a);
    let run = move |x: &mut AVec<u32>| {
        x.copy_from_slice(&a);
        plan.fwd(x);
    };
    in_place(room, run, encode)
}

fn wide_forward(plan: prime64::Plan, a: Vec<u64>) -> Outcome {
    let room = room_for(&a);
    let run = move |x: &mut AVec<u64>| {
        x.copy_from_slice(&a);
        plan.fwd(x);
    };
    in_place(room, run, encode)
}

fn wide_product(plan: prime64::Plan, a: Vec<u64>, b: Vec<u64>) -> Outcome {
    let room = (room_for(&a), room_for(&b));
    let run = move |(x, y): &mut (AVec<u64>, AVec<u64>)| {
        x.copy_from_slice(&a);
        plan.fwd(x);
        y.copy_from_slice(&b);
        plan.fwd(y);
        plan.mul_assign_normalize(x, y);
        plan.inv(x);
    };
    in_place(room, run, |(x, _)| encode(x))
}

fn call(function: &str, arguments: &mut Arguments) -> Outcome {
    let (p, a) = (numbers(arguments, 0)[0], numbers(arguments, 1));
    let wide_plan = prime64::Plan::try_new(a.len(), p).ok_or("there is no such transform");
    match (function, u32::try_from(p)) {
        ("forward", Ok(p)) => narrow_forward(p, a.iter().map(|&number| number as u32).collect()),
        ("forward", _) => wide_forward(wide_plan?, a),
        ("product", _) => wide_product(wide_plan?, a, numbers(arguments, 2)),
        _ => unknown(function),
    }
}
