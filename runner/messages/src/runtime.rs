//! What the VM says about a runtime error.
