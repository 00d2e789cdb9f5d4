//! Errors in names, types and declarations.

crate::codes! {}
