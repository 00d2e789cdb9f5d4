//! Every setting: its name, its help and the values that it takes.

use std::path::PathBuf;
use std::time::Duration;

use prova_messages::{Lang, Message, project::setting as text};

use super::{Format, Settings, Shard};

pub struct Setting {
    /// The key in `prova.toml`, and the option without its `--`.
    pub name: &'static str,
    pub short: Option<char>,
    /// What stands for its value in the help.
    pub placeholder: &'static str,
    pub help: fn() -> Message,
    pub kind: Kind,
    /// The value of the option when it is given none, and of the key when it is `true`.
    pub implied: Option<&'static str>,
}

/// A parser's error says what it takes.
type Parser = fn(&mut Settings, &str) -> Result<(), Message>;

#[derive(Clone, Copy)]
pub enum Kind {
    Flag(fn(&mut Settings) -> &mut bool),
    Number(Parser),
    Word(Parser),
    /// Relative to the root in the file, and to the current folder in an option.
    Path(fn(&mut Settings) -> &mut Option<PathBuf>),
    List(fn(&mut Settings) -> &mut Vec<String>),
}

impl Setting {
    pub fn named(name: &str) -> Option<&'static Self> {
        SETTINGS.iter().find(|setting| setting.name == name)
    }

    const fn new(
        name: &'static str,
        placeholder: &'static str,
        help: fn() -> Message,
        kind: Kind,
    ) -> Self {
        Self { name, short: None, placeholder, help, kind, implied: None }
    }

    const fn flag(
        name: &'static str,
        help: fn() -> Message,
        field: fn(&mut Settings) -> &mut bool,
    ) -> Self {
        Self::new(name, "", help, Kind::Flag(field))
    }

    const fn number(
        name: &'static str,
        placeholder: &'static str,
        help: fn() -> Message,
        parser: Parser,
    ) -> Self {
        Self::new(name, placeholder, help, Kind::Number(parser))
    }

    const fn implying(self, value: &'static str) -> Self {
        Self { implied: Some(value), ..self }
    }

    const fn short(self, short: char) -> Self {
        Self { short: Some(short), ..self }
    }
}

pub static SETTINGS: &[Setting] = &[
    Setting::new("tag", "TAG", text::tag, Kind::List(|it| &mut it.tags)),
    Setting::new("skip-tag", "TAG", text::skip_tag, Kind::List(|it| &mut it.skip_tags)),
    Setting::flag("ignored", text::ignored, |it| &mut it.run_ignored),
    Setting::flag("deny-ignored", text::deny_ignored, |it| &mut it.deny_ignored),
    Setting::flag("failed", text::failed, |it| &mut it.only_failed),
    Setting::new("changed", "REV", text::changed, Kind::Word(changed)).implying("HEAD"),
    Setting::flag("watch", text::watch, |it| &mut it.watch),
    Setting::new("shard", "I/N", text::shard, Kind::Word(shard)),
    Setting::flag("fail-fast", text::fail_fast, |it| &mut it.run.fail_fast),
    Setting::number("jobs", "N", text::jobs, |it, value| {
        whole(value, 1, 4096).map(|jobs| it.jobs = Some(jobs as usize))
    })
    .short('j'),
    Setting::flag("shuffle", text::shuffle, |it| &mut it.run.shuffle),
    Setting::number("repeat", "N", text::repeat, |it, value| {
        whole(value, 1, u32::MAX.into()).map(|times| it.run.repeat = times as u32)
    }),
    Setting::number("seed", "N", text::seed, |it, value| {
        whole(value, 0, u64::MAX).map(|seed| it.run.seed = seed)
    }),
    Setting::number("timeout", "MS", text::timeout, |it, value| {
        whole(value, 1, u32::MAX.into()).map(|ms| it.timeout = Duration::from_millis(ms))
    }),
    Setting::number("timeout-scale", "X", text::timeout_scale, timeout_scale),
    Setting::number("max-heap", "MIB", text::max_heap, |it, value| {
        whole(value, 1, 1 << 20).map(|mib| it.run.max_heap = bytes(mib << 20))
    }),
    Setting::number("max-output", "KIB", text::max_output, |it, value| {
        whole(value, 1, 1 << 20).map(|kib| it.run.max_output = bytes(kib << 10))
    }),
    Setting::flag("no-exec", text::no_exec, |it| &mut it.run.no_exec),
    Setting::flag("quiet", text::quiet, |it| &mut it.quiet).short('q'),
    Setting::flag("show-output", text::show_output, |it| &mut it.show_output),
    Setting::new("format", "human|json|github", text::format, Kind::Word(format)),
    Setting::new("junit", "FILE", text::junit, Kind::Path(|it| &mut it.junit)),
    Setting::flag("coverage", text::coverage, |it| &mut it.coverage),
    Setting::new("lcov", "FILE", text::lcov, Kind::Path(|it| &mut it.lcov)),
    Setting::new("html", "DIR", text::html, Kind::Path(|it| &mut it.html)),
    Setting::number("fail-under", "PERCENT", text::fail_under, fail_under),
    Setting::new("lang", "pt|en", text::lang, Kind::Word(lang)),
    Setting::new("exclude", "GLOB", text::exclude, Kind::List(|it| &mut it.exclude)),
];

fn whole(value: &str, least: u64, most: u64) -> Result<u64, Message> {
    let number = value.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| text::a_whole_number(least, most))
}

fn bytes(amount: u64) -> usize {
    amount.try_into().unwrap_or(usize::MAX)
}

fn timeout_scale(settings: &mut Settings, value: &str) -> Result<(), Message> {
    let scale = value.parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0);
    settings.timeout_scale = scale.ok_or_else(text::a_positive_number)?;
    Ok(())
}

fn fail_under(settings: &mut Settings, value: &str) -> Result<(), Message> {
    let least = value.parse().ok().filter(|least| (0.0..=100.0).contains(least));
    settings.fail_under = Some(least.ok_or_else(text::a_percentage)?);
    Ok(())
}

fn changed(settings: &mut Settings, value: &str) -> Result<(), Message> {
    settings.changed = Some(value.to_owned());
    Ok(())
}

fn shard(settings: &mut Settings, value: &str) -> Result<(), Message> {
    let parse = || {
        let (index, count) = value.split_once('/')?;
        let (index, count) = (index.parse::<usize>().ok()?, count.parse().ok()?);
        (1..=count).contains(&index).then(|| Shard { index: index - 1, count })
    };
    settings.shard = Some(parse().ok_or_else(text::a_shard)?);
    Ok(())
}

fn format(settings: &mut Settings, value: &str) -> Result<(), Message> {
    settings.format = match value {
        "human" => Format::Human,
        "json" => Format::Json,
        "github" => Format::Github,
        _ => return Err(text::one_of("human, json, github")),
    };
    Ok(())
}

fn lang(settings: &mut Settings, value: &str) -> Result<(), Message> {
    settings.lang = Some(parse_lang(value).ok_or_else(|| text::one_of("pt, en"))?);
    Ok(())
}

/// Reads `pt` or `en`, with or without a region: `pt-BR`, `en_US.UTF-8`.
pub fn parse_lang(value: &str) -> Option<Lang> {
    match value.split(['-', '_']).next()?.to_ascii_lowercase().as_str() {
        "pt" => Some(Lang::Portuguese),
        "en" => Some(Lang::English),
        _ => None,
    }
}
