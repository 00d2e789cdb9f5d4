//! The names whose values an editor shows at the ends of lines while the debugger is paused.

use pulso_semantics::{DeclKind, File, Target, all_declarations, body};
use text_size::{TextRange, TextSize};

use crate::Analysis;
use crate::lines::line_after;

/// Each mention of a variable, with its name, from the start of the declaration that the debugger
/// is paused in to the end of the line of `paused`. The debugger looks the values up by name.
pub fn inline_values(
    analysis: &Analysis,
    file: File,
    paused: TextSize,
) -> Vec<(TextRange, String)> {
    let (db, text) = (analysis.db(), file.text(analysis.db()));
    let line_end = paused + TextSize::of(line_after(text, paused));
    let around =
        all_declarations(db, file).into_iter().filter(|decl| decl.range(db).contains(paused));
    let Some(decl) = around.filter(|it| it.has_body(db)).min_by_key(|it| it.range(db).len()) else {
        return Vec::new();
    };
    let body = body(db, decl);
    let uses = body.references.iter().filter_map(|reference| match reference.target {
        Target::Local(local) => Some((reference.range, &body[local].name)),
        Target::Decl(global) if matches!(global.kind(db), DeclKind::Global { .. }) => {
            Some((reference.range, global.name(db)))
        }
        _ => None,
    });
    let mentions = body.locals.iter().map(|local| (local.range, &local.name)).chain(uses);
    let mentions = mentions.map(|(range, name)| (range + decl.offset(db), name.to_string()));
    mentions.filter(|(range, name)| range.end() <= line_end && !name.is_empty()).collect()
}
