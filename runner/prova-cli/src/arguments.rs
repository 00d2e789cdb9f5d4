//! The command line's grammar. It is built at run time, since its help has two languages.

use std::ffi::OsString;

use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use prova_messages::project::{did_you_mean, setting::one_of, wrong_value};
use prova_messages::{Lang, Message, cli as text, cli::help};
use prova_project::{Kind, SETTINGS, Setting, Settings, parse_lang};

use crate::commands::{COMMANDS, Subcommand};
use crate::console::Console;
use crate::exit::{Abort, Outcome};
use crate::usage;

/// The settings that can also come from the environment.
const VARIABLES: [(&str, &str); 2] =
    [("lang", "PROVA_LANG"), ("timeout-scale", "PROVA_TIMEOUT_SCALE")];

pub(crate) fn run(arguments: &[OsString], console: &mut Console) -> Outcome {
    // Building the other commands' options would cost a tenth of a small run.
    let named = COMMANDS.iter().find(|it| arguments.get(1).is_some_and(|first| first == it.name));
    let commands = named.map_or(COMMANDS, std::slice::from_ref);
    let Ok(matches) = grammar(commands, Lang::default()).try_get_matches_from(arguments) else {
        return usage::explain(arguments, console);
    };
    let (name, matches) = matches.subcommand().expect("the grammar requires a command");
    let command = commands.iter().find(|it| it.name == name).expect("the grammar has no other");
    let options = Options(matches);
    console.set_lang(options.lang().unwrap_or_default());
    if let Some(value) = options.value("lang").filter(|value| parse_lang(value).is_none()) {
        return Err(Abort::usage(text::but_got(wrong_value("--lang", one_of("pt, en")), value)));
    }
    (command.run)(&options, console)
}

pub(crate) fn grammar(commands: &[Subcommand], lang: Lang) -> Command {
    let words = Words(lang);
    let version = words.flag("version", help::version()).short('V').action(ArgAction::Version);
    let help = words.flag("help", help::help()).short('h').action(ArgAction::Help);
    let commands = commands.iter().map(|it| {
        let command = words.command(it.name, (it.about)(), it.usage);
        command.args((it.arguments)(words))
    });
    words
        .command("prova", help::prova(), "")
        .override_usage(words.text(help::prova_usage()))
        .bin_name("prova")
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_flag(true)
        .disable_version_flag(true)
        .disable_help_subcommand(true)
        .subcommand_required(true)
        .subcommand_help_heading(words.text(help::commands()))
        .subcommands(commands)
        .args(words.settings(&["lang"]).map(|lang| lang.global(true).display_order(900)))
        .args([help.global(true).display_order(901), version.display_order(902)])
}

/// Builds the parts of the grammar, with their help in one language.
#[derive(Clone, Copy)]
pub(crate) struct Words(Lang);

impl Words {
    fn text(self, message: Message) -> String {
        message.get(self.0).to_owned()
    }

    fn command(self, name: &'static str, about: Message, usage: &str) -> Command {
        let template =
            format!("{{about}}\n\n{}: {{usage}}\n\n{{all-args}}", help::usage().get(self.0));
        let usage = format!("prova {name} {} {usage}", help::options_placeholder().get(self.0));
        let command = Command::new(name).about(self.text(about)).help_template(template);
        command.override_usage(usage.trim_end().to_owned()).args_override_self(true)
    }

    pub(crate) fn flag(self, name: &'static str, help: Message) -> Arg {
        let option = Arg::new(name).long(name).help(self.text(help));
        option.help_heading(self.text(help::options())).action(ArgAction::SetTrue)
    }

    pub(crate) fn option(
        self,
        name: &'static str,
        placeholder: &'static str,
        help: Message,
    ) -> Arg {
        self.flag(name, help).action(ArgAction::Set).value_name(placeholder)
    }

    /// The one positional argument that a command has. See [`Options::operands`].
    pub(crate) fn operand(self, placeholder: &'static str, help: Message) -> Arg {
        let operand = Arg::new("operands").value_name(placeholder).help(self.text(help));
        let operand = operand.help_heading(self.text(help::arguments()));
        operand.value_parser(ValueParser::os_string()).value_hint(ValueHint::AnyPath)
    }

    pub(crate) fn operands(self, placeholder: &'static str, help: Message) -> Arg {
        self.operand(placeholder, help).num_args(1..).action(ArgAction::Append)
    }

    /// The options for the settings with those names.
    pub(crate) fn settings(self, names: &[&str]) -> impl Iterator<Item = Arg> {
        let settings = SETTINGS.iter().filter(|setting| names.contains(&setting.name));
        settings.map(move |setting| self.setting(setting))
    }

    pub(crate) fn setting(self, setting: &Setting) -> Arg {
        let option = || self.option(setting.name, setting.placeholder, (setting.help)());
        let argument = match setting.kind {
            Kind::Flag(_) => self.flag(setting.name, (setting.help)()),
            Kind::Number(_) => option().allow_negative_numbers(true),
            Kind::Word(_) => option().value_hint(ValueHint::Other),
            Kind::Path(_) => option().value_hint(ValueHint::AnyPath),
            Kind::List(_) => option().action(ArgAction::Append),
        };
        match setting.implied {
            Some(value) => argument.num_args(0..=1).default_missing_value(value),
            None => argument.short(setting.short),
        }
    }

    /// `--format`, for a command that has nothing to tell GitHub.
    pub(crate) fn human_or_json(self) -> Arg {
        let option =
            self.option("format", "human|json", prova_messages::project::setting::format());
        option.value_parser(["human", "json"]).hide_possible_values(true)
    }

    pub(crate) fn profile(self) -> Arg {
        self.option("profile", "NAME", help::profile())
    }
}

/// What a command was given. Asking for an option that it does not have gives nothing.
pub(crate) struct Options<'a>(&'a ArgMatches);

impl Options<'_> {
    pub(crate) fn flag(&self, name: &str) -> bool {
        self.0.try_get_one(name).ok().flatten() == Some(&true)
    }

    pub(crate) fn values(&self, name: &str) -> Vec<&str> {
        let values = self.0.try_get_many::<String>(name).ok().flatten();
        values.into_iter().flatten().map(String::as_str).collect()
    }

    pub(crate) fn value(&self, name: &str) -> Option<&str> {
        self.values(name).pop()
    }

    pub(crate) fn operands(&self) -> Vec<OsString> {
        let operands = self.0.try_get_many("operands").ok().flatten();
        operands.into_iter().flatten().cloned().collect()
    }

    /// The language that an option or a variable asks for.
    pub(crate) fn lang(&self) -> Option<Lang> {
        self.value("lang").and_then(parse_lang).or_else(lang_variable)
    }

    /// Lays the variables, and then the options, over `settings`.
    pub(crate) fn apply(&self, settings: &mut Settings) -> Outcome<()> {
        for setting in SETTINGS {
            let name = setting.name;
            let variable = VARIABLES.iter().find(|(it, _)| *it == name).map(|(_, it)| *it);
            let from_variable =
                variable.and_then(|it| Some((it.to_owned(), non_empty_variable(it)?)));
            let from_option = self.value(name).map(|it| (format!("--{name}"), it.to_owned()));
            match (setting.kind, from_option.or(from_variable)) {
                (Kind::Flag(field), _) => *field(settings) |= self.flag(name),
                (_, None) => {}
                (Kind::Number(parse) | Kind::Word(parse), Some((source, value))) => {
                    let wrong = |wanted| text::but_got(wrong_value(source, wanted), &value);
                    let wants_junit = name == "format" && value == "junit";
                    let hint = wants_junit.then(|| did_you_mean("--junit FILE"));
                    parse(settings, &value)
                        .map_err(|it| Abort::usage(wrong(it)).with_hint(hint))?;
                }
                (Kind::Path(field), Some((_, path))) => *field(settings) = Some(path.into()),
                (Kind::List(field), Some(_)) => {
                    // A tag that is asked for replaces the file's. What is left out adds up.
                    field(settings).retain(|_| name != "tag");
                    field(settings).extend(self.values(name).into_iter().map(str::to_owned));
                }
            }
        }
        let (asked, refused) = (self.values("tag"), self.values("skip-tag"));
        settings.skip_tags.retain(|tag| !asked.contains(&&**tag) || refused.contains(&&**tag));
        Ok(())
    }
}

pub(crate) fn lang_variable() -> Option<Lang> {
    parse_lang(&non_empty_variable(VARIABLES[0].1)?)
}

pub(crate) fn non_empty_variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
