//! Errors found in the text alone.

crate::codes! {}
