//! Renaming across files. It is refused, with the reason, where it would change what code means.

mod verification;

use prova_messages::{Edit, Message, editing as text};
use pulso_semantics::body::LocalKind;
use pulso_semantics::{Db, Decl, DeclKind, File, entry_point, parse};
use pulso_syntax::{AstNode, Kind, RESERVED_WORDS, ast, is_identifier, normalize};
use text_size::{TextRange, TextSize};

use super::occurrences::{Occurrence, occurrence_at};
use super::references::{Reach, Search};
use super::symbol::Symbol;
use super::{FileRange, SymbolKind};
use crate::Analysis;

/// The name at `offset`, if it can be renamed.
pub fn renamable(analysis: &Analysis, file: File, offset: TextSize) -> Result<TextRange, Message> {
    Ok(subject(analysis, file, offset)?.range)
}

pub fn rename(
    analysis: &Analysis,
    file: File,
    offset: TextSize,
    new: &str,
) -> Result<Vec<(File, Edit)>, Message> {
    let (db, new) = (analysis.db(), &*normalize(new.trim()));
    let subject = subject(analysis, file, offset)?;
    let old = &*normalize(&file.text(db)[subject.range]);
    if old == new {
        return Ok(Vec::new());
    }
    require_fit_name(db, subject.symbol, new)?;
    let mut search = Search::new(db, subject.symbol);
    let edits = match own_name_of_import(db, subject) {
        Some(import) => {
            let edits = of_import(db, &search, import, new);
            search = Search::new(db, Symbol::Decl(import));
            edits
        }
        None => everywhere(analysis, &search, file, new)?,
    };
    verification::verify(analysis, &search, &edits, old, new)?;
    Ok(edits)
}

fn subject(analysis: &Analysis, file: File, offset: TextSize) -> Result<Occurrence<'_>, Message> {
    let db = analysis.db();
    let occurrence = occurrence_at(db, file, offset).ok_or_else(text::nothing_to_rename)?;
    let (symbol, name) = (occurrence.symbol, occurrence.symbol.name(db));
    if file.text(db)[occurrence.range].contains('"') {
        return Err(text::rename_the_file());
    }
    if symbol.as_local(db).is_some_and(|local| local.kind == LocalKind::Receiver) {
        return Err(text::reserved_word(name));
    }
    if own_name_of_import(db, occurrence).is_some() && !file.is_library(db) {
        return Ok(occurrence);
    }
    let home = symbol.home(db).filter(|_| !symbol.is_from_library(db));
    let home = home.ok_or_else(|| text::belongs_to_library(&name))?;
    let declared_in = home.file(db);
    if matches!(home.kind(db), DeclKind::Import | DeclKind::ImportedName) {
        Err(text::import_is_broken(name))
    } else if entry_point(db, declared_in).map(Symbol::Decl) == Some(symbol) {
        Err(text::principal_is_the_start())
    } else if declared_in != file && !super::index::is_in_project(db.root(), declared_in.path(db)) {
        Err(text::belongs_to_another_project(name, analysis.project.source(declared_in).name()))
    } else {
        Ok(occurrence)
    }
}

/// The import, where the name is one that this file chose: a module's, or one given with `como`.
fn own_name_of_import<'db>(db: &'db dyn Db, occurrence: Occurrence<'db>) -> Option<Decl<'db>> {
    occurrence.import.filter(|import| {
        ast::ImportedName::cast(import.syntax(db)).is_none_or(|name| name.alias().is_some())
    })
}

fn require_fit_name<'db>(db: &'db dyn Db, symbol: Symbol<'db>, new: &str) -> Result<(), Message> {
    let kind = symbol.kind(db);
    if !is_identifier(new) {
        let is_reserved = RESERVED_WORDS.contains(&prova_messages::fold(new).as_str());
        Err(if is_reserved {
            text::reserved_word(new)
        } else {
            text::not_a_name(prova_exec::one_line(new))
        })
    } else if (kind.is_type() || kind == SymbolKind::Variant)
        && !new.starts_with(char::is_uppercase)
    {
        Err(text::needs_capital(new))
    } else {
        Ok(())
    }
}

fn of_import<'db>(
    db: &'db dyn Db,
    search: &Search,
    import: Decl<'db>,
    new: &str,
) -> Vec<(File, Edit)> {
    let file = import.file(db);
    let edit = |it: Occurrence<'db>| match file.text(db)[it.range].contains('"') {
        true => Edit::insert(it.range.end(), format!(" como {new}")),
        false => Edit::replace(it.range, new),
    };
    let uses = search.occurrences(db, file).into_iter().filter(|it| it.import == Some(import));
    uses.map(|it| (file, edit(it))).collect()
}

fn everywhere(
    analysis: &Analysis,
    search: &Search,
    here: File,
    new: &str,
) -> Result<Vec<(File, Edit)>, Message> {
    let found = search.in_project(analysis, here, |db, file| {
        let names = search.candidates(db, file);
        let renamed = names
            .iter()
            .filter(|it| search.is(db, it.symbol) && own_name_of_import(db, **it).is_none());
        let edits = renamed.map(|it| Ok((file, Edit::replace(it.range, new))));
        unresolved(db, search, file, &names).map(Err).into_iter().chain(edits).collect()
    });
    let edits: Result<_, FileRange> = found.into_iter().collect();
    edits.map_err(|place| {
        text::hidden_by_an_error(&search.name, verification::position(analysis, place))
    })
}

/// A word that is spelled like the symbol, and that an error leaves without a meaning.
fn unresolved(
    db: &dyn Db,
    search: &Search,
    file: File,
    names: &[Occurrence<'_>],
) -> Option<FileRange> {
    let text = file.text(db);
    let known = names.iter().filter(|it| text[it.range] == *search.name).count();
    if normalize(text).matches(&*search.name).count() == known {
        return None;
    }
    let root = parse(db, file).root();
    let is_in_reach =
        |range| !matches!(search.reach, Reach::Within(reach) if !reach.contains_range(range));
    let words =
        root.descendant_tokens().filter(|it| it.kind() == Kind::Ident && is_in_reach(it.range()));
    let mut namesakes =
        words.filter(|it| normalize(it.text()) == *search.name).map(|it| it.range());
    let could_be_it = |range: TextRange| match root.path_covering(range).last().map(|it| it.kind())
    {
        Some(Kind::Attribute) => false,
        Some(Kind::FieldExpr) => !matches!(search.reach, Reach::Within(_)),
        Some(Kind::NamedArg) => search.reach == Reach::IndirectImporters,
        _ => true,
    };
    let is_known = |range: TextRange| {
        names.binary_search_by_key(&range.start(), |it| it.range.start()).is_ok()
    };
    namesakes
        .find(|&range| !is_known(range) && could_be_it(range))
        .map(|range| FileRange { file, range })
}
