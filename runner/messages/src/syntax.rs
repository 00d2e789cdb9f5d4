//! What the lexer and the parser say.
