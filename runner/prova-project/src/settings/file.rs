//! Reads `prova.toml`. Every profile is checked, also those that are not in use.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use prova_exec::{DEFAULT_PROFILE, SourceFile, with_line_ends};
use prova_messages::project::{self as text, INVALID_SETTING, setting};
use prova_messages::{Diagnostic, Lang, Message, nearest};
use text_size::{TextRange, TextSize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Kind, SETTINGS, Setting, Settings};
use crate::SETTINGS_FILE;

/// The `version` that this release reads. A file without one has it.
const VERSION: &str = "1";

#[derive(Debug)]
pub struct SettingsError {
    /// The `prova.toml`.
    pub source: Arc<SourceFile>,
    pub diagnostic: Diagnostic,
    /// The file's `lang`, if that much could be read.
    pub lang: Option<Lang>,
}

type Value<'a> = Spanned<DeValue<'a>>;
type Checked<T = ()> = Result<T, Box<Diagnostic>>;

impl Settings {
    /// The settings of the project at `root`, under `profile`. It needs no `prova.toml`.
    pub fn load(root: &Path, profile: Option<&str>) -> Result<Self, Box<SettingsError>> {
        let path = root.join(SETTINGS_FILE);
        let content = match crate::disk::read_text(&path).map(tidied) {
            Err(error) if error.is_missing() => Ok("".into()),
            content => content,
        };
        let mut settings = Self::default();
        let (content, result) = match content {
            Ok(content) => (content.clone(), read(&content, root, profile, &mut settings)),
            Err(error) => ("".into(), Err(problem(0..0, error.message()))),
        };
        let Err(diagnostic) = result else { return Ok(settings) };
        // A problem with no place of its own, such as a missing profile, quotes no line.
        let content = if diagnostic.range == TextRange::default() { "".into() } else { content };
        let source = Arc::new(SourceFile::new(path.into(), SETTINGS_FILE.into(), content));
        Err(Box::new(SettingsError { source, diagnostic: *diagnostic, lang: settings.lang }))
    }
}

/// TOML allows neither a lone CR nor the no-break spaces of a text pasted from a web page.
fn tidied(content: Arc<str>) -> Arc<str> {
    let has_either = content.contains(['\r', '\u{A0}']);
    if !has_either || DeTable::parse(&content).is_ok() {
        return content;
    }
    with_line_ends(&content, "\n").replace('\u{A0}', " ").into()
}

fn read(content: &str, root: &Path, profile: Option<&str>, settings: &mut Settings) -> Checked {
    let document = DeTable::parse(content).map_err(|error| {
        problem(error.span().unwrap_or_default(), text::not_toml(error.message().trim()))
    })?;
    let document = document.get_ref();
    let lang = document.get("lang").and_then(|lang| lang.get_ref().as_str());
    settings.lang = lang.and_then(super::parse_lang);
    if let Some(version) = document.get("version").filter(|it| content[it.span()] != *VERSION) {
        return Err(problem(version.span(), text::unknown_version(VERSION)));
    }
    apply(document, root, &["version", "profile"], settings)?;

    let active = profile.unwrap_or(DEFAULT_PROFILE);
    settings.run.profile = active.into();
    let mut names = vec![DEFAULT_PROFILE];
    let profiles = document.get("profile").map(|it| table("profile", it)).transpose()?;
    for (name, value) in profiles.into_iter().flatten() {
        let name: &str = name.get_ref();
        let target = if name == active { &mut *settings } else { &mut Settings::default() };
        apply(table(name, value)?, root, &[], target)?;
        names.extend((name != DEFAULT_PROFILE).then_some(name));
    }
    if names.contains(&active) {
        return Ok(());
    }
    let hint = nearest(active, names.iter().copied()).map(text::did_you_mean);
    Err(hinted(problem(0..0, text::unknown_profile(active, names.join(", "))), hint))
}

/// Applies each entry of `entries`, other than those in `reserved`.
fn apply(entries: &DeTable, root: &Path, reserved: &[&str], settings: &mut Settings) -> Checked {
    for (key, value) in entries {
        let name: &str = key.get_ref();
        match Setting::named(name) {
            Some(setting) => set(setting, value.get_ref(), root, settings)
                .map_err(|wanted| problem(value.span(), text::wrong_value(name, wanted)))?,
            None if name == "crivo" => lints(table(name, value)?, settings)?,
            None if reserved.contains(&name) => {}
            None => {
                let known = SETTINGS.iter().map(|it| it.name).chain(["crivo"]);
                let hint = nearest(name, known.chain(reserved.iter().copied()));
                let error = problem(key.span(), text::unknown_setting(name));
                return Err(hinted(error, hint.map(text::did_you_mean)));
            }
        }
    }
    Ok(())
}

fn set(it: &Setting, value: &DeValue, root: &Path, into: &mut Settings) -> Result<(), Message> {
    let implied = it.implied.filter(|_| value.as_bool() == Some(true));
    let word = || value.as_str().or(implied).ok_or_else(setting::a_text);
    match (it.kind, value) {
        (Kind::Flag(field), _) => *field(into) = value.as_bool().ok_or_else(setting::a_boolean)?,
        (Kind::Number(parse), DeValue::Integer(number)) => {
            let number = i128::from_str_radix(number.as_str(), number.radix()).unwrap_or(-1);
            parse(into, &number.to_string())?;
        }
        (Kind::Number(parse), DeValue::Float(number)) => parse(into, number.as_str())?,
        (Kind::Number(parse), _) => parse(into, "")?,
        (Kind::Word(_), DeValue::Boolean(false)) if it.name == "changed" => into.changed = None,
        (Kind::Word(parse), _) => parse(into, word()?)?,
        (Kind::Path(field), _) => *field(into) = Some(root.join(word()?)),
        (Kind::List(field), DeValue::String(item)) => *field(into) = vec![item.to_string()],
        (Kind::List(field), _) => {
            let items = value.as_array().ok_or_else(setting::a_list)?.iter();
            let items = items.map(|item| item.get_ref().as_str().map(str::to_owned));
            *field(into) = items.collect::<Option<_>>().ok_or_else(setting::a_list)?;
        }
    }
    Ok(())
}

fn lints(entries: &DeTable, settings: &mut Settings) -> Checked {
    for (rule, value) in entries {
        if crivo::rule(rule.get_ref()).is_none() {
            let hint = nearest(rule.get_ref(), crivo::RULES.iter().map(|rule| rule.code.name));
            let error = problem(rule.span(), text::unknown_setting(rule.get_ref()));
            return Err(hinted(error, hint.map(text::did_you_mean)));
        }
        let level = match value.get_ref().as_str() {
            Some("allow") => crivo::Level::Allow,
            Some("warn") => crivo::Level::Warn,
            Some("deny") => crivo::Level::Deny,
            _ => {
                let wanted = setting::one_of(r#""allow", "warn", "deny""#);
                return Err(problem(value.span(), text::wrong_value(rule.get_ref(), wanted)));
            }
        };
        settings.lints.insert(rule.get_ref().to_string(), level);
    }
    Ok(())
}

fn table<'a, 'i>(name: &str, value: &'a Value<'i>) -> Checked<&'a DeTable<'i>> {
    let wrong = || problem(value.span(), text::wrong_value(name, setting::a_table()));
    value.get_ref().as_table().ok_or_else(wrong)
}

fn problem(span: Range<usize>, message: Message) -> Box<Diagnostic> {
    let range = TextRange::new(TextSize::new(span.start as u32), TextSize::new(span.end as u32));
    Box::new(Diagnostic::error(&INVALID_SETTING, range, message))
}

fn hinted(problem: Box<Diagnostic>, hint: Option<Message>) -> Box<Diagnostic> {
    Box::new(problem.with_hint(hint))
}
