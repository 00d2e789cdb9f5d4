//! What no Pulso program can reach: faulty bytecode, and the API that runners use.

mod assembly;
mod isolation;
mod values;
mod verifier;
