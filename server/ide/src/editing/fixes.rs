//! The quick fixes that look beyond one file: adding an import or an `exporte`, and mending the
//! path of an import.

use prova_messages::{
    Diagnostic, Edit, Message, checker, codes::checker as code, editing as text, fold,
};
use pulso_semantics::{
    Db, Decl, DeclKind, File, LIBRARY_MODULES, Source, file_diagnostics, import_path,
    imported_module, is_public, library_file, parse, scope, withheld_diagnostics,
};
use pulso_syntax::{AstNode, Kind, ast, is_identifier, normalize, quote};
use text_size::TextRange;

use super::import_paths::respelled;
use super::imports::{Access, access, module_name, new_import, path_between};
use super::occurrences::occurrence_at;
use super::symbol::Symbol;
use super::syntax::token_before;
use super::typed::{declarations_at, declarations_in};
use crate::Analysis;
use crate::actions::{Action, Effect};

/// How many files are offered for one name.
const MOST_SOURCES: usize = 8;

type Offer = (Message, Vec<(File, Edit)>);

pub(crate) fn across_files(analysis: &Analysis, file: File, range: TextRange) -> Vec<Action> {
    let db = analysis.db();
    let errors = file_diagnostics(db, file).into_iter().chain(withheld_errors(db, file, range));
    let errors = errors.filter(|it| it.range.intersect(range).is_some());
    let actions = errors.flat_map(|error| {
        let offers = offers(analysis, file, &error).unwrap_or_default();
        // A path is a guess, however few the files.
        let is_preferred = offers.len() == 1 && *error.code != code::UNKNOWN_MODULE;
        offers.into_iter().map(move |(title, edits)| Action {
            title: analysis.say(title),
            effect: Effect::Fix { edits, is_preferred },
        })
    });
    actions.collect()
}

fn offers(analysis: &Analysis, file: File, error: &Diagnostic) -> Option<Vec<Offer>> {
    let (db, range) = (analysis.db(), error.range);
    let name = normalize(&file.text(db)[range]);
    if *error.code == code::UNKNOWN_MODULE {
        return other_paths(analysis, file, range);
    }
    if *error.code == code::NOT_EXPORTED {
        return Some(vec![export(analysis, qualifier(db, file, range)?, &name)?]);
    }
    let is_unknown = *error.code == code::UNKNOWN_NAME || *error.code == code::UNKNOWN_TYPE;
    (is_unknown && is_identifier(&name) && qualifier(db, file, range).is_none())
        .then(|| imports(analysis, file, range, &name))
}

/// For the path at `range`, if it leads nowhere: its near spelling, then its namesakes elsewhere.
fn other_paths(analysis: &Analysis, file: File, range: TextRange) -> Option<Vec<Offer>> {
    let db = analysis.db();
    let import = parse(db, file).root().path_to(range.start()).find_map(ast::Import::cast)?;
    let written = import.path()?.constant()?;
    let named = |path: &str| import_path(db.root(), file.path(db), path).map(|it| db.file(&it));
    if named(&written).is_some_and(|it| *it.source(db) != Source::Missing) {
        return None;
    }
    let near = respelled(analysis, file, &written);
    let meant = near.as_deref().and_then(named);
    let namesakes = modules_called(analysis, file, &normalize(module_name(&written))).into_iter();
    let others = namesakes.filter(|&it| Some(it) != meant).map(|it| path_between(db, file, it));
    let offer = |path: String| {
        let quoted = quote(&path);
        (checker::replace_with(&quoted), vec![(file, Edit::replace(range, quoted))])
    };
    Some(near.into_iter().chain(others).map(offer).collect())
}

/// The errors of the half-typed declarations in `range`, which are not underlined.
pub(crate) fn withheld_errors(
    db: &dyn Db,
    file: File,
    range: TextRange,
) -> impl Iterator<Item = Diagnostic> {
    declarations_in(db, file, range).flat_map(move |decl| withheld_diagnostics(db, decl))
}

/// The module that the name at `range` is looked up in, after a dot or in an import's list.
fn qualifier(db: &dyn Db, file: File, range: TextRange) -> Option<File> {
    if let Some(import) =
        declarations_at(db, file, range.start()).find(|it| it.kind(db) == DeclKind::Import)
    {
        return imported_module(db, import);
    }
    let root = parse(db, file).root();
    let dot = token_before(root, range.start()).filter(|it| it.kind() == Kind::Dot)?;
    match occurrence_at(db, file, token_before(root, dot.range().start())?.range().start())?.symbol
    {
        Symbol::Module(module) => Some(module),
        _ => None,
    }
}

fn export(analysis: &Analysis, module: File, name: &str) -> Option<Offer> {
    let edit = exporting(analysis.db(), scope(analysis.db(), module).get(name)?)?;
    Some((text::export_it(name, analysis.project.source(module).name()), vec![edit]))
}

fn exporting<'db>(db: &'db dyn Db, decl: Decl<'db>) -> Option<(File, Edit)> {
    let keyword = ast::Item::cast(decl.syntax(db))?.keyword()?;
    Some((decl.file(db), Edit::insert(keyword.range().start() + decl.offset(db), "exporte ")))
}

fn imports(analysis: &Analysis, file: File, range: TextRange, name: &str) -> Vec<Offer> {
    let db = analysis.db();
    if file.text(db)[usize::from(range.end())..].starts_with('.') {
        let modules = modules_called(analysis, file, name).into_iter().map(|module| {
            let path = path_between(db, file, module);
            (
                text::import_module(&path),
                vec![(file, new_import(db, file, &format!("importe {}", quote(&path))))],
            )
        });
        let modules: Vec<_> = modules.collect();
        if !modules.is_empty() {
            return modules;
        }
    }
    let offer = |decl: Decl<'_>| {
        let (module, is_public) = (decl.file(db), is_public(db, decl));
        let (title, edit) = match access(db, file, module, name) {
            Access::Written(written) => {
                (checker::replace_with(&written), Edit::replace(range, written))
            }
            Access::Import(edit) => (text::import_name(name, path_between(db, file, module)), edit),
        };
        let edits = [(file, edit)].into_iter().chain(exporting(db, decl).filter(|_| !is_public));
        (if is_public { title } else { text::and_export_it(title) }, edits.collect())
    };
    declarations_called(analysis, file, name).into_iter().map(offer).collect()
}

fn modules_called(analysis: &Analysis, here: File, name: &str) -> Vec<File> {
    let (db, index) = (analysis.db(), analysis.index());
    let own = index.files().filter(|it| it.path.file_stem().is_some_and(|stem| stem == name));
    let library = library_file(db, name).filter(|_| LIBRARY_MODULES.contains(&name));
    nearest_first(db, here, own.map(|it| db.file(&it.path)).chain(library).collect())
}

/// The exported ones, or without any, the private ones.
fn declarations_called<'db>(analysis: &'db Analysis, here: File, name: &str) -> Vec<Decl<'db>> {
    let (db, index, folded) = (analysis.db(), analysis.index(), fold(name));
    let library = LIBRARY_MODULES.iter().filter_map(|module| library_file(db, module));
    let exported =
        index.exports_starting(&folded).filter(|it| it.name == name).map(|it| db.file(it.path()));
    let declared =
        |module: File| scope(db, module).get(name).filter(|it| it.has_body(db) || it.is_type(db));
    let in_library = library.filter(|&it| declared(it).is_some_and(|it| is_public(db, it)));
    let mut modules = nearest_first(db, here, exported.chain(in_library).collect());
    if modules.is_empty() {
        let private = index.files().filter(|file| {
            file.mentions(name)
                && file.entries().iter().any(|(it, _)| it.parent.is_none() && it.name == name)
        });
        modules = nearest_first(db, here, private.map(|it| db.file(&it.path)).collect());
    }
    modules.into_iter().filter_map(declared).collect()
}

fn nearest_first(db: &dyn Db, here: File, mut modules: Vec<File>) -> Vec<File> {
    modules.retain(|&module| module != here);
    modules.sort_by_cached_key(|&module| {
        let path = path_between(db, here, module);
        (module.is_library(db), path.matches('/').count(), path)
    });
    modules.dedup();
    modules.truncate(MOST_SOURCES);
    modules
}
