//! What the author probably meant: a near name, or Pulso's word for another language's.

use prova_messages::{Diagnostic, Edit, Fix, checker as say, nearest};
use pulso_syntax::ast;
use text_size::TextRange;

/// How many names are searched for a near one, so that many errors among many names stay cheap.
pub(crate) const MAX_CANDIDATES: usize = 1_000;

/// Offers the candidate nearest to `name`, if one is near.
pub(crate) fn suggest<'a>(
    error: Diagnostic,
    name: ast::Name<'_>,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    match nearest(&name.text(), candidates) {
        Some(meant) => did_you_mean(error, name.range(), meant),
        None => error,
    }
}

/// Like [`suggest`], but a word in `habits` whose translation is a candidate comes first.
pub(crate) fn translate_or_suggest(
    error: Diagnostic,
    name: ast::Name<'_>,
    habits: Habits,
    candidates: &[&str],
) -> Diagnostic {
    match translations(&name.text(), habits).find(|pulso| candidates.contains(pulso)) {
        Some(pulso) => did_you_mean(error, name.range(), pulso)
            .with_hint(say::in_pulso_it_is(name.text(), pulso)),
        None => suggest(error, name, candidates.iter().copied()),
    }
}

/// Pulso's word for `written`, if that is another language's.
pub(crate) fn translate(written: &str, habits: Habits) -> Option<&'static str> {
    translations(written, habits).next()
}

fn translations(written: &str, habits: Habits) -> impl Iterator<Item = &'static str> {
    let written = prova_messages::fold(written);
    let is_written = move |foreign: &str| foreign.split(' ').any(|word| word == written);
    habits.iter().filter(move |(_, foreign)| is_written(foreign)).map(|(pulso, _)| *pulso)
}

pub(crate) fn did_you_mean(error: Diagnostic, range: TextRange, meant: &str) -> Diagnostic {
    let fix = Fix::suggested(say::replace_with(meant), [Edit::replace(range, meant)]);
    error.with_hint(say::did_you_mean(meant)).with_fix(fix)
}

/// Each of Pulso's words, and what other languages call it, in lower case and without accents.
pub(crate) type Habits = &'static [(&'static str, &'static str)];

pub(crate) const VALUE_HABITS: Habits = &[
    ("verdadeiro", "true verdade"),
    ("falso", "false"),
    ("nulo", "null nil none undefined"),
    ("isto", "this self este"),
    ("imprimir", "print println printf puts echo console write writeln"),
    ("imprimir", "escreva escreval escrever imprima mostrar mostre"),
    ("ler_linha", "input readline scanf leia ler"),
    ("texto", "str string tostring"),
    ("falhar", "panic throw raise error"),
    ("assert_eq", "assertequal assertequals assert_equal expect"),
    ("conjunto", "set"),
    ("retorne", "return retornar retorna"),
    ("pare", "break parar interrompa"),
];

pub(crate) const TYPE_HABITS: Habits = &[
    ("Inteiro", "int integer long i32 i64 usize"),
    ("Real", "float double number numero decimal f32 f64"),
    ("Logico", "bool boolean booleano"),
    ("Texto", "str string char text cadeia caractere caracter"),
    ("Lista", "list array vec vector vetor"),
    ("Mapa", "map dict hashmap dicionario"),
    ("Conjunto", "set hashset"),
    ("Vazio", "void unit"),
];

pub(crate) const METHOD_HABITS: Habits = &[
    ("tamanho", "len length size count comprimento"),
    ("vazio", "isempty is_empty empty"),
    ("adicionar", "push append add acrescentar"),
    ("remover_ultimo", "pop"),
    ("remover", "remove delete"),
    ("obter", "get"),
    ("contem", "contains includes has"),
    ("mapear", "map"),
    ("filtrar", "filter"),
    ("reduzir", "reduce fold"),
    ("encontrar", "find"),
    ("ordenada", "sort sorted ordenar"),
    ("invertida", "reverse reversed inverter"),
    ("invertido", "reverse reversed inverter"),
    ("juntar", "join"),
    ("dividir", "split separar"),
    ("aparar", "trim strip"),
    ("substituir", "replace"),
    ("fatia", "slice substring"),
    ("maiusculas", "upper touppercase"),
    ("minusculas", "lower tolowercase"),
    ("chaves", "keys"),
    ("valores", "values"),
    ("pares", "items entries"),
    ("somar", "sum"),
    ("inteiro", "int parseint toint"),
    ("real", "float parsefloat tofloat"),
    ("raiz", "sqrt"),
    ("potencia", "pow"),
    ("arredondar", "round"),
];

/// Where `name` is a module of the library, says to import it.
pub(crate) fn offer_import(error: Diagnostic, name: &str) -> Diagnostic {
    match crate::LIBRARY_MODULES.contains(&name) {
        true => error.with_hint(say::import_the_module(name)),
        false => error,
    }
}

/// The first few of `names`, each in backticks.
pub(crate) fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let mut shown: Vec<_> = names.by_ref().take(8).map(|name| format!("`{name}`")).collect();
    shown.extend(names.next().map(|_| "…".to_owned()));
    shown.join(", ")
}
