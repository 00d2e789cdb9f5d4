//! The rules. Each file holds one: its page, its messages, its check and its fix.

use crate::Rule;

/// Declares the file's `RULE`, and `finding`, which starts one of its diagnostics.
macro_rules! rule {
    (
        name: $name:literal,
        pt: $portuguese:literal,
        en: $english:literal,
        wrong: $wrong:literal,
        right: $right:literal,
        has_safe_fix: $has_safe_fix:literal,
        in_declaration: $in_declaration:expr,
        in_file: $in_file:expr,
    ) => {
        pub(crate) static RULE: crate::Rule = crate::Rule {
            code: prova_messages::Code {
                name: $name,
                portuguese: $portuguese,
                english: $english,
                wrong: $wrong,
                right: $right,
            },
            has_safe_fix: $has_safe_fix,
            in_declaration: $in_declaration,
            in_file: $in_file,
        };

        fn finding(
            range: pulso_syntax::TextRange,
            message: prova_messages::Message,
        ) -> prova_messages::Diagnostic {
            prova_messages::Diagnostic::warning(&RULE.code, range, message)
        }
    };
}

mod constant_condition;
mod duplicate_test_name;
mod ignored_without_reason;
mod missing_interpolation;
mod mutable_key;
mod needless_var;
mod negative_index;
mod prefer_assert_eq;
mod print_with_two_values;
mod real_equality;
mod self_assignment;
mod self_comparison;
mod swapped_assertion;
pub(crate) mod test_without_assertion;
mod unreachable_code;
mod unreachable_pattern;
pub(crate) mod unused_allow;
mod unused_function;
mod unused_import;
mod unused_result;
mod unused_variable;
mod xor_as_power;

/// In alphabetical order.
pub static RULES: &[&Rule] = &[
    &constant_condition::RULE,
    &duplicate_test_name::RULE,
    &ignored_without_reason::RULE,
    &missing_interpolation::RULE,
    &mutable_key::RULE,
    &needless_var::RULE,
    &negative_index::RULE,
    &prefer_assert_eq::RULE,
    &print_with_two_values::RULE,
    &real_equality::RULE,
    &self_assignment::RULE,
    &self_comparison::RULE,
    &swapped_assertion::RULE,
    &test_without_assertion::RULE,
    &unreachable_code::RULE,
    &unreachable_pattern::RULE,
    &unused_allow::RULE,
    &unused_function::RULE,
    &unused_import::RULE,
    &unused_result::RULE,
    &unused_variable::RULE,
    &xor_as_power::RULE,
];
