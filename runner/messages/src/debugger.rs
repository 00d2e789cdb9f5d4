//! What the debugger says.
