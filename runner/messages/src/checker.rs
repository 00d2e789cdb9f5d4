//! What the type checker says.
