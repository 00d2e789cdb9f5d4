//! The path of an import, one folder at a time.

use pulso_semantics::{File, LIBRARY_MODULES, parse};
use pulso_syntax::{AstNode, ast, quote};
use text_size::{TextRange, TextSize};

use super::items::{Fit, Nearness, Ranked, best_first};
use super::{Completion, CompletionKind, Completions, MOST_COMPLETIONS};
use crate::Analysis;
use crate::editing::SymbolKind;
use crate::editing::import_paths::entries;
use crate::editing::imports::inside_quotes;
use crate::editing::matching::Query;

/// `None` unless `offset` is between the quotes of an import.
pub(super) fn complete(analysis: &Analysis, file: File, offset: TextSize) -> Option<Completions> {
    let (db, text) = (analysis.db(), file.text(analysis.db()));
    let import = parse(db, file).root().path_to(offset).find_map(ast::Import::cast)?;
    let content = Some(inside_quotes(import.path()?.node().first_token()?))
        .filter(|it| it.contains_inclusive(offset))?;
    let written = &text[TextRange::new(content.start(), offset)];
    let (folder, word) = written.split_at(written.rfind('/').map_or(0, |slash| slash + 1));
    let query = Query::new(word);
    let library = LIBRARY_MODULES.iter().filter(|_| folder.is_empty());
    let library =
        library.map(|name| (name.to_string(), CompletionKind::Symbol(SymbolKind::Module)));
    // With no folder yet, the files beside this one are offered with their `./`.
    let start = if folder.is_empty() { "./" } else { "" };
    let own = entries(analysis, file, &format!("{start}{folder}")).into_iter().map(|name| {
        let kind = if name.ends_with('/') { CompletionKind::Folder } else { CompletionKind::File };
        (format!("{start}{name}"), kind)
    });
    let up = (folder.is_empty() || folder.ends_with("../"))
        .then(|| ("../".to_owned(), CompletionKind::Folder));
    let items = own.chain(library).chain(up).filter_map(|(name, kind)| {
        let quoted = quote(&name);
        let completion = Completion {
            text: quoted[1..quoted.len() - 1].to_owned(),
            ..Completion::new(&name, kind)
        };
        Some(Ranked {
            quality: query.matches(&name)?,
            completion,
            fit: Fit::Unknown,
            nearness: Nearness::Member,
        })
    });
    let rest = text[TextRange::new(offset, content.end())].split('/').next().unwrap_or_default();
    Some(Completions {
        typed: TextRange::new(offset - TextSize::of(word), offset),
        word_end: offset + TextSize::of(rest),
        items: best_first(items.collect(), MOST_COMPLETIONS),
    })
}
