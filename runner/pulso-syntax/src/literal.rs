//! The values of numbers and of the literal keywords.

use std::borrow::Cow;
use std::num::IntErrorKind;

use crate::{Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LiteralValue {
    /// The magnitude, which may pass `i64::MAX`: only the checker sees the sign and the type.
    Integer(i128),
    Real(f64),
    Bool(bool),
    Null,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberError {
    Malformed,
    TooLarge,
}

pub(crate) fn value(token: Token<'_>) -> Option<LiteralValue> {
    match token.kind() {
        Kind::Integer => integer(token.text()).ok().map(LiteralValue::Integer),
        Kind::Real => real(token.text()).ok().map(LiteralValue::Real),
        Kind::VerdadeiroKw => Some(LiteralValue::Bool(true)),
        Kind::FalsoKw => Some(LiteralValue::Bool(false)),
        Kind::NuloKw => Some(LiteralValue::Null),
        _ => None,
    }
}

#[inline]
pub(crate) fn integer(text: &str) -> Result<i128, NumberError> {
    // Most numbers are a few plain digits, which cannot overflow.
    if text.len() < 19 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        let value = text.bytes().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
        return Ok(value.into());
    }
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        _ => (text, 10),
    };
    i128::from_str_radix(&without_separators(digits), radix).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow => NumberError::TooLarge,
        _ => NumberError::Malformed,
    })
}

pub(crate) fn real(text: &str) -> Result<f64, NumberError> {
    let value: f64 = without_separators(text).parse().map_err(|_| NumberError::Malformed)?;
    if value.is_finite() { Ok(value) } else { Err(NumberError::TooLarge) }
}

fn without_separators(digits: &str) -> Cow<'_, str> {
    if digits.bytes().any(|byte| byte == b'_') {
        digits.replace('_', "").into()
    } else {
        digits.into()
    }
}
