//! The module `tempo`.
//!
//! Instants are counted from civil dates, since jiff's `Timestamp` leaves out the last day of 9999,
//! which programs use for "never".

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use jiff::fmt::temporal::Pieces;
use prova_messages::runtime;

use super::{Call, Outcome};
use crate::Request;
use crate::fault::Fault;

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

pub fn sleep(call: &mut Call<'_>) -> Outcome {
    let milliseconds = call.int_within(0, "ms", 0..=i64::MAX)? as u64;
    call.forward(|[]| Request::Sleep { milliseconds })
}

pub fn format(call: &mut Call<'_>) -> Outcome {
    let milliseconds = call.int(0);
    let instant = EPOCH
        .checked_add(SignedDuration::from_millis(milliseconds))
        .map_err(|_| Fault::argument(runtime::instant_out_of_range(milliseconds)))?;
    let digits = if milliseconds % 1000 == 0 { 0 } else { 3 };
    call.give_text(format!("{instant:.digits$}Z"))
}

/// A date or time without an offset is in UTC.
pub fn parse(call: &mut Call<'_>) -> Outcome {
    let milliseconds = Pieces::parse(&*call.text(0)).ok().map(|pieces| {
        let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        let offset = pieces.to_numeric_offset().map_or(0, |offset| offset.seconds());
        let local = local.duration_since(EPOCH).as_nanos().div_euclid(1_000_000) as i64;
        local - 1000 * i64::from(offset)
    });
    call.give_optional(milliseconds.map(|milliseconds| milliseconds as u64))
}
