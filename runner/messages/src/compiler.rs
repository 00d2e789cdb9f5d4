//! What the compiler and the linker say.
