//! The attributes of tests and groups.

use prova_messages::{Diagnostic, checker as say, codes::checker as code};
use pulso_syntax::{LiteralValue, ast};
use rustc_hash::FxHashSet;

use crate::TestKind;
use crate::suggestions::suggest;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestAttributes {
    /// The reason of `@ignorar`, which may be empty.
    pub ignored: Option<String>,
    pub tags: Vec<String>,
    pub timeout_ms: Option<u64>,
    /// The reason of `@falha_esperada`, which may be empty.
    pub expected_failure: Option<String>,
    pub cost_ms: Option<u64>,
    pub is_exclusive: bool,
    /// How many inputs a property gets.
    pub repetitions: Option<u64>,
}

/// Those that a user can write.
pub const ATTRIBUTE_NAMES: &[&str] =
    &["ignorar", "tags", "tempo_limite", "falha_esperada", "custo", "exclusivo", "repeticoes"];

impl TestAttributes {
    /// Applies what is written on one test or group over what it inherited.
    pub(crate) fn apply(
        &mut self,
        attribute: ast::Attribute<'_>,
        on: TestKind,
    ) -> Result<(), Box<Diagnostic>> {
        let Some(name) = attribute.name() else { return Ok(()) };
        let args: Vec<_> = attribute.args().collect();
        let usage = |example: &str| {
            let message = say::attribute_arguments(name.text());
            let error = Diagnostic::error(&code::INVALID_ATTRIBUTE, attribute.range(), message);
            Box::new(error.with_hint(say::write_it_like(example)))
        };
        let reason = |example| match args[..] {
            [] => Ok(String::new()),
            [only] => text(only).ok_or_else(|| usage(example)),
            _ => Err(usage(example)),
        };
        let number = |least, example| match args[..] {
            [only] => integer(only).filter(|&it| it >= least).ok_or_else(|| usage(example)),
            _ => Err(usage(example)),
        };
        match &*name.text() {
            "ignorar" => self.ignored = Some(reason("@ignorar(\"motivo\")")?),
            "falha_esperada" => {
                self.expected_failure = Some(reason("@falha_esperada(\"motivo\")")?);
            }
            "tempo_limite" => self.timeout_ms = Some(number(1, "@tempo_limite(500)")?),
            "custo" => self.cost_ms = Some(number(0, "@custo(2000)")?),
            "repeticoes" if !matches!(on, TestKind::Property | TestKind::Group) => {
                let message = say::only_properties_repeat();
                let error = Diagnostic::error(&code::INVALID_ATTRIBUTE, attribute.range(), message);
                return Err(Box::new(error.with_hint(say::repeat_from_the_command_line())));
            }
            "repeticoes" => self.repetitions = Some(number(1, "@repeticoes(1000)")?),
            "exclusivo" if args.is_empty() => self.is_exclusive = true,
            "exclusivo" => return Err(usage("@exclusivo")),
            "tags" => {
                let tags: Option<Vec<_>> = args.iter().copied().map(text).collect();
                let tags = tags.filter(|tags| !tags.is_empty());
                self.tags.extend(tags.ok_or_else(|| usage("@tags(\"rede\", \"lento\")"))?);
                let mut seen = FxHashSet::default();
                self.tags.retain(|tag| seen.insert(tag.clone()));
            }
            _ => return Err(Box::new(unknown(name))),
        }
        Ok(())
    }
}

fn unknown(name: ast::Name<'_>) -> Diagnostic {
    let message = say::unknown_attribute(name.text());
    let error = Diagnostic::error(&code::INVALID_ATTRIBUTE, name.range(), message)
        .with_hint(say::the_attributes_are(ATTRIBUTE_NAMES.join(", ")));
    suggest(error, name, ATTRIBUTE_NAMES.iter().copied())
}

pub(crate) fn text(arg: ast::Arg<'_>) -> Option<String> {
    let ast::Expr::Text(text) = arg.value()? else { return None };
    Some(pulso_syntax::normalize(&text.constant()?).into_owned())
}

fn integer(arg: ast::Arg<'_>) -> Option<u64> {
    let ast::Expr::Literal(literal) = arg.value()? else { return None };
    let LiteralValue::Integer(value) = literal.value()? else { return None };
    value.try_into().ok()
}
