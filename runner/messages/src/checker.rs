//! What the type checker says.

mod calls;
mod declarations;
mod flow;
mod names;
mod types;

pub use calls::*;
pub use declarations::*;
pub use flow::*;
pub use names::*;
pub use types::*;

pub use crate::syntax::replace_with;
