//! An expression typed in the debugger, checked as if it stood inside a declaration.

use smol_str::SmolStr;

use crate::{Db, Decl, DeclKind, Param, Signature, Ty};

/// A function whose parameters are `locals` and whose body is `text`. It sees the names that
/// `context` sees, and a local named `isto` is the receiver. Without `expected` it may have any
/// type. The ranges of its errors count from the start of `text`, plus [`Decl::offset`].
pub fn snippet<'db>(
    db: &'db dyn Db,
    context: Decl<'db>,
    locals: Vec<(SmolStr, Ty<'db>)>,
    expected: Option<Ty<'db>>,
    text: &str,
) -> Decl<'db> {
    let params = locals.into_iter().map(|(name, ty)| Param::required(name, ty)).collect();
    let signature = Signature { params, ..Signature::returning(expected.unwrap_or(Ty::Error)) };
    declare(db, context, signature, text.to_owned())
}

#[salsa::tracked(returns(copy))]
fn declare<'db>(
    db: &'db dyn Db,
    context: Decl<'db>,
    signature: Signature<'db>,
    text: String,
) -> Decl<'db> {
    let parse = pulso_syntax::parse_expression(&text);
    Decl::new(
        db,
        context.file(db),
        Some(context),
        DeclKind::Snippet,
        SmolStr::default(),
        parse.green,
        0.into(),
        false,
        Box::default(),
        parse.errors.into(),
        Some(Box::new(signature)),
    )
}
