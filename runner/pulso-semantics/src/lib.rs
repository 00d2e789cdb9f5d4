//! Pulso's names, types and library.
