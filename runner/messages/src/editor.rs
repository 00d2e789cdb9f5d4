//! What the language server shows in an editor.
