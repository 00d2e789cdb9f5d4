//! `docs/library.md` is generated from the library's declarations.

use std::path::Path;

use pulso_semantics::{
    Db, Decl, DeclKind, File, LIBRARY_MODULES, declarations, library_files, members,
};
use pulso_syntax::Node;
use pulso_syntax::ast::{self, AstNode};

use crate::workspace::Workspace;

const INTRODUCTION: &str = "\
# The library

The prelude, the test functions and the methods of the built-in types need no import. A module is used after
`importe \"nome\"`. Indexes start at 0, and a bad argument is the runtime error `argumento`.

This page is generated from `runner/pulso-semantics/library/`. After a change there, run
`PROVA_UPDATE=1 cargo test -p pulso-semantics reference`.
";

#[test]
fn the_reference_page_is_current() {
    let workspace = Workspace::new(&[]);
    let sections =
        library_files(&workspace.db).into_iter().map(|file| section(&workspace.db, file));
    let page = INTRODUCTION.to_owned() + &sections.collect::<String>();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/library.md");
    if std::env::var_os("PROVA_UPDATE").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap();
    assert!(
        written.lines().eq(page.lines()),
        "docs/library.md is out of date: see its introduction"
    );
}

fn section(db: &dyn Db, file: File) -> String {
    let name = file.path(db).file_stem().unwrap().to_str().unwrap();
    let public = declarations(db, file).iter().copied().filter(|decl| decl.is_exported(db));
    let (types, others): (Vec<_>, Vec<_>) = public.partition(|decl| decl.is_type(db));
    let heading = match name {
        "prelude" => "Prelude".to_owned(),
        "teste" => "Assertions and test functions".to_owned(),
        _ if LIBRARY_MODULES.contains(&name) => {
            let comment = file.text(db).lines().map_while(|line| line.strip_prefix("// "));
            format!("Module `{name}`\n\n{}", comment.collect::<Vec<_>>().join("\n"))
        }
        _ => return types.iter().map(|&it| type_section(db, it, "##")).collect(),
    };
    let types: String = types.iter().map(|&it| type_section(db, it, "###")).collect();
    format!("\n## {heading}\n{}{types}", table(others.iter().map(|&decl| row(db, decl))))
}

fn type_section<'db>(db: &'db dyn Db, decl: Decl<'db>, level: &str) -> String {
    let parts = decl.syntax(db).children().filter_map(|node| {
        let field = ast::Field::cast(node).map(|it| it.documentation());
        let documentation = field.or(ast::Variant::cast(node).map(|it| it.documentation()))?;
        Some((header(node), documentation))
    });
    let methods = members(db, decl).iter().filter(|it| it.kind(db) == DeclKind::Function);
    let methods = methods.filter(|it| !it.name(db).starts_with('_')).map(|&it| row(db, it));
    let (name, documentation) = row(db, decl);
    format!("\n{level} `{name}`\n\n{}\n{}", documentation.unwrap(), table(parts.chain(methods)))
}

fn row<'db>(db: &'db dyn Db, decl: Decl<'db>) -> (String, Option<String>) {
    let node = decl.syntax(db);
    let documentation = match ast::Item::cast(node).unwrap() {
        ast::Item::Function(it) => it.documentation(),
        ast::Item::Record(it) => it.documentation(),
        ast::Item::Enum(it) => it.documentation(),
        ast::Item::Let(it) => it.documentation(),
        _ => None,
    };
    (header(node), documentation)
}

/// A declaration on one line, from its name up to its body.
fn header(node: Node<'_>) -> String {
    let text = node.text();
    let code = text.lines().map(str::trim).filter(|line| !line.starts_with(['/', '@']));
    let code = code.collect::<Vec<_>>().join(" ").replace("( ", "(").replace(", )", ")");
    let keywords = ["exporte ", "funcao ", "registro ", "enum ", "seja "];
    let named = keywords.iter().fold(&*code, |rest, word| rest.strip_prefix(word).unwrap_or(rest));
    let end = if code.contains("exporte seja ") { " =" } else { " {" };
    named.split(end).next().unwrap().to_owned()
}

fn table(rows: impl Iterator<Item = (String, Option<String>)>) -> String {
    let rows = rows.map(|(header, documentation)| {
        let documentation =
            documentation.unwrap_or_else(|| panic!("`{header}` has no documentation"));
        let words: Vec<_> = documentation.split_whitespace().collect();
        format!("| `{header}` | {} |\n", words.join(" ").replace('|', "\\|"))
    });
    format!("\n| Name | Meaning |\n|---|---|\n{}", rows.collect::<String>())
}
