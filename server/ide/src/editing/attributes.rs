//! What each attribute of a test takes and does.

use prova_messages::{Message, editing as text};

pub(crate) struct Attribute {
    pub(crate) name: &'static str,
    /// What is written before and after its argument.
    pub(crate) brackets: (&'static str, &'static str),
    pub(crate) meaning: fn() -> Message,
}

const TEXT: (&str, &str) = ("(\"", "\")");
const NUMBER: (&str, &str) = ("(", ")");

pub(crate) const ATTRIBUTES: &[Attribute] = &[
    Attribute { name: "ignorar", brackets: TEXT, meaning: text::attribute_ignore },
    Attribute { name: "tags", brackets: TEXT, meaning: text::attribute_tags },
    Attribute { name: "tempo_limite", brackets: NUMBER, meaning: text::attribute_timeout },
    Attribute { name: "falha_esperada", brackets: TEXT, meaning: text::attribute_expected_failure },
    Attribute { name: "custo", brackets: NUMBER, meaning: text::attribute_cost },
    Attribute { name: "exclusivo", brackets: ("", ""), meaning: text::attribute_exclusive },
    Attribute { name: "repeticoes", brackets: NUMBER, meaning: text::attribute_repetitions },
];
