//! Assertions. A failed one takes copies of its values, so that its report outlives the VM.

use prova_messages::runtime;

use super::{Call, Outcome};
use crate::fault::{Cause, Fault};
use crate::heap::compare::same;
use crate::{Assertion, RealRepr, Reply, Request, Value};

/// The user's message is always the last argument.
#[cold]
fn failed(call: &Call<'_>, assertion: Assertion) -> Outcome {
    let last = call.image.types.content(call.ty, 0).width() - 1;
    Err(Cause::Assertion(assertion, call.string(last)?).into())
}

pub fn holds(call: &Call<'_>) -> Outcome {
    if call.args[0] != 0 { Ok(()) } else { failed(call, Assertion::False) }
}

/// A copy of the argument for the parameter with this index.
fn kept(call: &Call<'_>, parameter: usize) -> Result<Value, Fault> {
    call.view(parameter).export(Some(call.interrupt))
}

fn are_same(call: &Call<'_>) -> Result<bool, Fault> {
    let types = &call.image.types;
    let cells = &types.value(types.signature(call.ty).0[0]).cells;
    let (a, b) = call.args[..2 * cells.len()].split_at(cells.len());
    Ok(a.iter().zip(b).all(|(a, b)| a == b) || same(cells, (call.space(), a), (call.space(), b))?)
}

pub fn equal(call: &Call<'_>) -> Outcome {
    if are_same(call)? {
        return Ok(());
    }
    let (actual, expected) = (kept(call, 0)?, kept(call, 1)?);
    failed(call, Assertion::NotEqual { actual, expected })
}

pub fn unequal(call: &Call<'_>) -> Outcome {
    if are_same(call)? { failed(call, Assertion::Equal { value: kept(call, 0)? }) } else { Ok(()) }
}

pub fn near(call: &Call<'_>) -> Outcome {
    let [actual, expected, tolerance] = [0, 1, 2].map(|slot| call.real(slot));
    if tolerance < 0.0 {
        return Err(Fault::argument(runtime::negative_argument("tolerancia", RealRepr(tolerance))));
    }
    let both_nan = actual.is_nan() && expected.is_nan();
    if actual == expected || both_nan || (actual - expected).abs() <= tolerance {
        return Ok(());
    }
    failed(call, Assertion::NotNear { actual, expected, tolerance })
}

pub fn golden(
    call: &mut Call<'_>,
    request: impl for<'a> FnOnce([&'a str; 2]) -> Request<'a>,
) -> Outcome {
    match call.ask_about(request)? {
        Reply::Flag(true) => Ok(()),
        _ => failed(call, Assertion::Golden),
    }
}

pub fn comparison(call: &Call<'_>) -> Outcome {
    let (left, right) = (kept(call, 0)?, kept(call, 1)?);
    failed(call, Assertion::Comparison { left, right })
}

pub fn hole(call: &Call<'_>) -> Outcome {
    failed(call, Assertion::Hole { actual: kept(call, 0)? })
}

pub fn other_error(call: &Call<'_>) -> Outcome {
    failed(call, Assertion::OtherError { actual: call.string(0)?, wanted: call.string(1)? })
}

pub fn no_error(call: &Call<'_>) -> Outcome {
    failed(call, Assertion::NoError { result: kept(call, 0)? })
}
