//! Help, and what is wrong with a command line, in the user's language. clap speaks only English.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use prova_messages::project::did_you_mean;
use prova_messages::{Lang, Message, cli as text};
use prova_project::{Setting, Settings, configured_root, parse_lang};

use crate::arguments::{grammar, lang_variable};
use crate::commands::COMMANDS;
use crate::console::Console;
use crate::exit::{Abort, Exit, Outcome};

/// Answers a command line that runs no command.
pub(crate) fn explain(arguments: &[OsString], console: &mut Console) -> Outcome {
    console.set_lang(lang_option(arguments).or_else(surrounding_lang).unwrap_or_default());
    let mut arguments = arguments.to_vec();
    if arguments.get(1).is_some_and(|first| first == "help") {
        arguments.remove(1);
        arguments.push("--help".into());
    }
    let mut grammar = grammar(COMMANDS, console.lang());
    let Err(error) = grammar.try_get_matches_from_mut(&arguments) else { return Ok(Exit::Usage) };
    let (page, rendered, exit) = match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            (&mut console.out, error.render(), Exit::Success)
        }
        ErrorKind::MissingSubcommand => (&mut console.err, grammar.render_help(), Exit::Usage),
        _ => {
            let command = COMMANDS.iter().find(|it| arguments.iter().any(|given| given == it.name));
            let command = command.map_or("prova".into(), |it| format!("prova {}", it.name));
            return Err(mistake(&error).with_hint(text::see_help(command)));
        }
    };
    if page.is_coloured {
        page.write(rendered.ansi())
    } else {
        page.write(rendered)
    };
    Ok(exit)
}

fn mistake(error: &clap::Error) -> Abort {
    let part = |kind| error.get(kind).map(ToString::to_string).filter(|it| !it.is_empty());
    let given = part(ContextKind::InvalidArg).unwrap_or_default();
    let argument = &given;
    let message = match (error.kind(), part(ContextKind::InvalidValue)) {
        (ErrorKind::InvalidSubcommand, _) => {
            text::unknown_command(part(ContextKind::InvalidSubcommand).unwrap_or_default())
        }
        (ErrorKind::UnknownArgument, _) if argument.starts_with('-') => {
            text::unknown_option(argument)
        }
        (ErrorKind::UnknownArgument, _) => text::extra_argument(argument),
        (ErrorKind::MissingRequiredArgument, _) => text::missing_argument(argument),
        (ErrorKind::InvalidValue, None) => text::missing_value(argument),
        (ErrorKind::InvalidUtf8, _) => text::argument_is_not_text(),
        (_, Some(value)) => text::invalid_value(argument, value),
        _ => Message::verbatim(error.kind().to_string()),
    };
    let suggestion = part(ContextKind::SuggestedArg).or(part(ContextKind::SuggestedSubcommand));
    let best = match given.as_str() {
        "--json" => Some("--format json"),
        // An option of another command is no slip of the finger.
        _ if given.strip_prefix("--").and_then(Setting::named).is_some() => None,
        _ => suggestion.as_deref().and_then(|all| all.rsplit(", ").next()),
    };
    Abort::usage(message).with_hint(best.map(did_you_mean))
}

/// `word` as it must be typed in a command that a hint suggests.
pub(crate) fn shell_word(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

fn lang_option(arguments: &[OsString]) -> Option<Lang> {
    let mut arguments = arguments.iter().filter_map(|argument| argument.to_str());
    let rest = arguments.find_map(|argument| argument.strip_prefix("--lang"))?;
    parse_lang(rest.strip_prefix('=').or_else(|| arguments.next())?)
}

/// The language of the environment, or else of the project around the current folder.
pub(crate) fn surrounding_lang() -> Option<Lang> {
    lang_variable().or_else(|| {
        let settings = Settings::load(configured_root(&std::env::current_dir().ok()?)?, None);
        settings.map_or_else(|error| error.lang, |settings| settings.lang)
    })
}
