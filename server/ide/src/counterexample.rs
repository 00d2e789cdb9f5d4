//! The code action that keeps a property's counterexample as an ordinary `teste`.

use prova_exec::{Argument, Counterexample, with_line_ends};
use prova_messages::{Edit, property as text};
use prova_project::apply_edits;
use pulso_semantics::{Db, Decl, File, TestKind, Ty, find_within, signature};
use pulso_syntax::line_end;
use pulso_syntax::{AstNode, ast, parse_expression, quote};
use text_size::TextRange;

use crate::Analysis;
use crate::actions::{Action, Effect};
use crate::editing::imports::{name_here, new_import, path_between};
use crate::lines::{clipped, line_before, past_comment};

/// In characters.
const LONGEST_NAME: usize = 50;
const INDENT: &str = "  ";

/// Anywhere in a property that failed last time.
pub(crate) fn action(analysis: &Analysis, file: File, range: TextRange) -> Vec<Action> {
    let catalog = analysis.project.catalog(file);
    let here = catalog.items.iter().enumerate().filter(|(_, item)| {
        item.kind == TestKind::Property && item.range.contains_inclusive(range.start())
    });
    let actions = here.filter_map(|(index, item)| {
        let failure = analysis.result(&item.id)?.verdict.failure.clone()?;
        let property = catalog.decl(analysis.db(), index);
        let edits = edits(analysis, property, failure.counterexample.as_ref()?)?;
        let edits = edits.into_iter().map(|edit| (file, edit)).collect();
        let effect = Effect::Fix { edits, is_preferred: false };
        Some(Action { title: analysis.say(text::keep_as_test()), effect })
    });
    actions.collect()
}

/// `None` if the parameters have changed, or a value cannot be written in this file.
fn edits<'db>(
    analysis: &'db Analysis,
    property: Decl<'db>,
    found: &Counterexample,
) -> Option<Vec<Edit>> {
    let (db, arguments) = (analysis.db(), &found.arguments);
    let (file, whole) = (property.file(db), property.range(db));
    let (syntax, params) = (ast::Test::cast(property.syntax(db))?, &signature(db, property).params);
    if arguments.is_empty()
        || !params.iter().map(|it| &it.name).eq(arguments.iter().map(|it| &it.name))
    {
        return None;
    }
    let source = analysis.project.source(file).text();
    let before = line_before(source, whole.start());
    let indent = &before[..before.len() - before.trim_start().len()];

    let attributes =
        syntax.attributes().filter(|it| it.name().is_some_and(|it| it.text() != "repeticoes"));
    let mut lines: Vec<String> = attributes.map(|it| it.node().text()).collect();
    let input = clipped(&found.joined(", "), LONGEST_NAME);
    lines.push(format!(
        "teste {} {{",
        quote(&analysis.say(text::test_name(property.name(db), input)))
    ));
    let mut imports = Vec::new();
    for ((written, param), Argument { name, value }) in
        syntax.header()?.params().zip(params).zip(arguments)
    {
        if !written.name()?.is_underscore() {
            let value = written_here(db, file, value, &param.ty, &mut imports)?;
            lines.push(format!("{INDENT}seja {name}: {} = {value}", written.ty()?.node().text()));
        }
    }
    let header: String = lines.iter().map(|line| format!("\n{indent}{line}")).collect();
    let body = statements(&syntax.body()?.node().text(), indent)?;
    let test = with_line_ends(&format!("\n{header}{body}\n{indent}}}"), line_end(source));

    let import =
        (!imports.is_empty()).then(|| new_import(db, file, &imports.join(line_end(source))));
    let test = Edit::insert(past_comment(source, whole.end()), test);
    Some(import.into_iter().chain([test]).collect())
}

/// What is inside `block`, starting on a line of its own.
fn statements(block: &str, indent: &str) -> Option<String> {
    let inside =
        block.strip_prefix('{')?.strip_suffix('}')?.trim_end().trim_start_matches([' ', '\t']);
    Some(match inside.is_empty() || inside.starts_with(['\n', '\r']) {
        true => inside.to_owned(),
        false => format!("\n{indent}{INDENT}{inside}"),
    })
}

/// `repr` names a type without its module, and `NaN` is no name at all.
fn written_here<'db>(
    db: &'db dyn Db,
    file: File,
    repr: &str,
    ty: &Ty<'db>,
    imports: &mut Vec<String>,
) -> Option<String> {
    let parsed = Some(parse_expression(repr)).filter(|it| it.errors.is_empty())?;
    let mut edits = Vec::new();
    for name in
        parsed.root().descendants().filter_map(ast::NameExpr::cast).filter_map(ast::NameExpr::name)
    {
        let is_it =
            |ty: &Ty<'db>| declaration(ty).is_some_and(|decl| **decl.name(db) == *name.text());
        let written = match find_within(db, ty, is_it).as_ref().and_then(declaration) {
            Some(decl) => {
                name_here(db, file, decl).or_else(|| imported(db, file, decl, imports))?
            }
            None if name.text() == "NaN" => "0.0 / 0.0".to_owned(),
            None => continue,
        };
        edits.push(Edit::replace(name.range(), written));
    }
    Some(apply_edits(repr, edits))
}

fn declaration<'db>(ty: &Ty<'db>) -> Option<Decl<'db>> {
    let (Ty::Record(instance) | Ty::Enum(instance)) = ty else { return None };
    Some(instance.decl)
}

fn imported<'db>(
    db: &'db dyn Db,
    file: File,
    decl: Decl<'db>,
    imports: &mut Vec<String>,
) -> Option<String> {
    let name = decl.name(db);
    if !decl.is_exported(db) || pulso_semantics::scope(db, file).get(name).is_some() {
        return None;
    }
    let import =
        format!("importe {{ {name} }} de {}", quote(&path_between(db, file, decl.file(db))));
    if !imports.contains(&import) {
        imports.push(import);
    }
    Some(name.to_string())
}
