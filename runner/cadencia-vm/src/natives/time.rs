//! The module `tempo`.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use prova_messages::runtime;

use super::{Call, Outcome};
use crate::Request;
use crate::fault::Fault;

pub fn sleep(call: &mut Call<'_>) -> Outcome {
    let milliseconds = call.int_within(0, "ms", 0..=i64::MAX)? as u64;
    call.forward(|[]| Request::Sleep { milliseconds })
}

pub fn format(call: &mut Call<'_>) -> Outcome {
    let milliseconds = call.int(0);
    let instant = Timestamp::from_millisecond(milliseconds)
        .map_err(|_| Fault::argument(runtime::instant_out_of_range(milliseconds)))?;
    let digits = if milliseconds % 1000 == 0 { 0 } else { 3 };
    call.give_text(format!("{instant:.digits$}"))
}

/// A date or time without an offset is in UTC.
pub fn parse(call: &mut Call<'_>) -> Outcome {
    let text = call.string(0);
    let instant =
        text.parse::<Timestamp>().or_else(|_| Offset::UTC.to_timestamp(text.parse::<DateTime>()?));
    call.give_optional(instant.ok().map(|instant| instant.as_millisecond() as u64))
}
