//! Integers, reals and ranges.

use std::fmt::Write;

use prova_messages::runtime;

use super::{Call, Outcome};
use crate::RealRepr;
use crate::code::layout::RANGE_WIDTH;
use crate::fault::Fault;
use crate::range::Steps;

pub fn power(call: &mut Call<'_>) -> Outcome {
    let (base, exponent) = (call.int(0), call.int_within(1, "n", 0..=i64::MAX)?);
    // Past 64, only 0, 1 and -1 do not overflow, and for them only the parity matters.
    let power = base.checked_pow(exponent.min(64 + exponent % 2) as u32);
    let power =
        power.ok_or_else(|| Fault::overflow(format_args!("{base}.potencia({exponent})")))?;
    call.give(power as u64)
}

pub fn in_base(call: &mut Call<'_>) -> Outcome {
    let (n, base) = (call.int(0), call.int_within(1, "b", 2..=36)? as u64);
    let quotients =
        std::iter::successors(Some(n.unsigned_abs()), |n| (*n >= base).then(|| n / base));
    let digits = quotients.filter_map(|n| char::from_digit((n % base) as u32, base as u32));
    let mut text: Vec<u8> =
        digits.map(|digit| digit as u8).chain((n < 0).then_some(b'-')).collect();
    text.reverse();
    call.give_text(text)
}

/// What `round` leaves of the fraction is cut off.
#[inline]
pub fn to_integer(call: &mut Call<'_>, method: &str, round: impl Fn(f64) -> f64) -> Outcome {
    const LIMIT: f64 = -(i64::MIN as f64);
    let x = call.real(0);
    if (-LIMIT..LIMIT).contains(&x) {
        return call.give(round(x) as i64 as u64);
    }
    if x.is_nan() {
        return Err(Fault::argument(runtime::not_a_number()));
    }
    Err(Fault::overflow(format_args!("{}.{method}()", RealRepr(x))))
}

pub fn format(call: &mut Call<'_>) -> Outcome {
    let (x, places) = (call.real(0), call.int_within(1, "casas", 0..=1100)?);
    call.give_written(|_, out| {
        if x.is_finite() { write!(out, "{x:.places$}") } else { write!(out, "{}", RealRepr(x)) }
    })
}

pub fn parse_integer(call: &mut Call<'_>) -> Outcome {
    let base = call.int_within(1, "base", 2..=36)? as u32;
    let parsed = i64::from_str_radix(call.text(0).as_str(), base);
    call.give_optional(parsed.ok().map(|n| n as u64))
}

/// Takes numbers and what `texto` makes of a real, but not words such as "inf".
pub fn parse_real(call: &mut Call<'_>) -> Outcome {
    let parsed = match call.text(0).as_str() {
        "NaN" => Some(f64::NAN),
        "INFINITO" => Some(f64::INFINITY),
        "-INFINITO" => Some(f64::NEG_INFINITY),
        text => text.parse().ok().filter(|x: &f64| x.is_finite()),
    };
    call.give_optional(parsed.map(f64::to_bits))
}

pub fn range_contains(call: &mut Call<'_>) -> Outcome {
    call.give(Steps::of(call.args).is_some_and(|steps| steps.contains(call.int(RANGE_WIDTH))))
}

pub fn range_reversed(call: &mut Call<'_>) -> Outcome {
    give_range(call, Steps::of(call.args).map(Steps::reversed))
}

pub fn range_step(call: &mut Call<'_>) -> Outcome {
    let n = call.int(RANGE_WIDTH);
    if n <= 0 {
        return Err(Fault::argument(runtime::bad_step(n)));
    }
    let every = |steps: Steps| steps.every(n).ok_or_else(|| Fault::arithmetic(steps.step, "*", n));
    give_range(call, Steps::of(call.args).map(every).transpose()?)
}

fn give_range(call: &mut Call<'_>, steps: Option<Steps>) -> Outcome {
    Steps::slots(steps).into_iter().try_for_each(|slot| call.give(slot))
}
