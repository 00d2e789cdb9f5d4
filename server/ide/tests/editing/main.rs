//! The editing features, on small projects whose `$0` is the cursor.

mod completion;
mod fixes;
mod fixture;
mod index;
mod navigation;
mod rename;
mod robustness;
mod structure;
mod understanding;
