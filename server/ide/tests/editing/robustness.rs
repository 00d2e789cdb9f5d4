//! Every feature, at every position of every prefix of a file.

use prova_ide::editing::*;
use prova_ide::{actions, hover, lenses};
use text_size::{TextRange, TextSize};

use crate::fixture::{BANK, Cursor, Fixture};

/// Short, since the work grows with the square of their length.
const TEXTS: &[&str] = &[
    "importe { Conta como C } de \"./conta\"\r\nseja (é, b) = (C(\"😀\"), |x| x?.0)",
    "enum E<T> { V(n: T = 1)\n/// d\nfuncao f() -> T { escolha isto { E.V(n) => n } } }",
    "grupo \"g\" { var a = [1]\n@tags(\"t\") teste \"${n}\" para n em a { a.fatia(fim: n) } }",
    "funcao f(a: Real) { funcao g(b: Real) {}; se seja x = a { g(b: x) } senao { retorne } }",
];

fn at_position(at: &Cursor, offset: TextSize) {
    let Cursor { analysis, file, .. } = at;
    let (file, is_inside) = (*file, |range: TextRange| {
        assert!(at.text().get(std::ops::Range::<usize>::from(range)).is_some())
    });
    navigation::definition(analysis, file, offset).into_iter().for_each(|it| is_inside(it.origin));
    navigation::type_definition(analysis, file, offset);
    references::references(analysis, file, offset);
    references::highlights(analysis, file, offset)
        .into_iter()
        .flatten()
        .for_each(|it| is_inside(it.place.range));
    calls::caller_at(analysis, file, offset);
    calls::incoming(analysis, file, offset);
    calls::outgoing(analysis, file, offset);
    hover::hover(analysis, file, offset).into_iter().for_each(|it| is_inside(it.range));
    signature::signature_help(analysis, file, offset);
    actions::actions(analysis, file, TextRange::empty(offset));
    let selections = folding::selections(analysis, file, offset);
    assert!(
        selections[0].contains_inclusive(offset)
            && selections.is_sorted_by(|a, b| b.contains_range(*a))
    );
    if let Some(found) = completion::complete(analysis, file, offset) {
        is_inside(TextRange::new(found.typed.start(), found.word_end));
        assert_eq!(found.typed.end(), offset);
    }
    // A rename is the same from anywhere in its name, and costly, so it is tried near the cut.
    let is_near_the_cut = at.whole().end() - offset < 12.into();
    if rename::renamable(analysis, file, offset)
        .is_ok_and(|name| name.start() == offset && is_near_the_cut)
    {
        _ = rename::rename(analysis, file, offset, "Novo");
    }
}

fn in_whole_file(at: &Cursor) {
    let (analysis, file) = (&at.analysis, at.file);
    assert!(
        outline::outline(analysis, file)
            .iter()
            .all(|(it, _)| !it.name.trim().is_empty() && it.range.contains_range(it.name_range))
    );
    assert!(
        tokens::tokens(analysis, file, at.whole())
            .is_sorted_by(|a, b| a.range.end() <= b.range.start())
    );
    outline::search(analysis, "e");
    hints::hints(analysis, file, at.whole());
    folding::folds(analysis, file);
    navigation::links(analysis, file);
    lenses::lenses(analysis, file);
    reaching::tests_reaching(analysis, file, "f");
    moves::move_files(
        analysis,
        &[moves::Move {
            from: analysis.path(file).to_path_buf(),
            to: analysis.project.root().join("a/b.pulso"),
        }],
    );
    _ = formatting::format(analysis, file, None);
}

fn boundaries(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().map(|(at, _)| at).chain([text.len()])
}

fn check(fixture: &mut Fixture, text: &str, offsets: impl Iterator<Item = usize>) {
    fixture.edit("main", text);
    let at = fixture.cursor();
    let survived = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        in_whole_file(&at);
        offsets.for_each(|offset| at_position(&at, TextSize::new(offset as u32)));
    }));
    assert!(survived.is_ok(), "in this text:\n{text}");
}

#[test]
fn every_position_of_every_prefix() {
    let mut fixture = Fixture::new(BANK);
    for text in TEXTS {
        boundaries(text)
            .for_each(|end| check(&mut fixture, &text[..end], boundaries(&text[..end])));
    }
}

#[test]
fn the_cursor_while_a_longer_file_is_typed_or_a_line_of_it_is() {
    let mut fixture = Fixture::new(BANK);
    for text in BANK.split("//- conta") {
        for (turn, end) in boundaries(text).step_by(3).enumerate() {
            let next_line = text[end..].find('\n').map_or(text.len(), |at| end + at);
            let rest = if turn % 2 == 0 { "" } else { &text[next_line..] };
            check(&mut fixture, &format!("{}{rest}", &text[..end]), [end].into_iter());
        }
    }
}
