//! Standard output and error: their buffering, their colour and their language.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use prova_exec::{Tone, harmless};
use prova_messages::execution::io_cause;
use prova_messages::{Lang, Message, cli as text};

use crate::{Abort, Exit};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();

pub(crate) struct Console {
    pub(crate) out: Page,
    pub(crate) err: Page,
    /// The first failure to write to standard output.
    output_error: Option<io::Error>,
}

/// Text on its way to a reader.
#[derive(Default)]
pub(crate) struct Page {
    pub(crate) text: String,
    pub(crate) lang: Lang,
    pub(crate) is_coloured: bool,
}

impl Console {
    pub(crate) fn new() -> Self {
        let page = |choice| Page { is_coloured: choice != ColorChoice::Never, ..Page::default() };
        let (out, err) = (AutoStream::choice(&io::stdout()), AutoStream::choice(&io::stderr()));
        Self { out: page(out), err: page(err), output_error: None }
    }

    pub(crate) fn lang(&self) -> Lang {
        self.out.lang
    }

    pub(crate) fn set_lang(&mut self, lang: Lang) {
        (self.out.lang, self.err.lang) = (lang, lang);
    }

    pub(crate) fn is_output_closed(&self) -> bool {
        self.output_error.is_some()
    }

    pub(crate) fn flush(&mut self) {
        // `Always` passes colours on, and translates them for an old Windows console.
        if !self.err.text.is_empty() {
            _ = AutoStream::always(io::stderr().lock()).write_all(self.err.text.as_bytes());
        }
        if !self.out.text.is_empty() && self.output_error.is_none() {
            let mut stdout = AutoStream::always(io::stdout().lock());
            let written = stdout.write_all(self.out.text.as_bytes()).and_then(|()| stdout.flush());
            self.output_error = written.err();
        }
        self.out.text.clear();
        self.err.text.clear();
    }

    pub(crate) fn abort(&mut self, abort: &Abort) -> Exit {
        self.flush();
        if let Some((error, hints)) = abort.lines.split_first() {
            self.err.labelled(RED.bold(), text::error(), error);
            hints.iter().for_each(|hint| self.err.labelled(BOLD, text::hint(), hint));
        }
        abort.exit
    }

    /// Writes what is left. A reader that went away is no error, but a full disk is.
    pub(crate) fn finish(mut self, exit: Exit) -> Exit {
        self.flush();
        let error = self.output_error.as_ref().filter(|it| it.kind() != io::ErrorKind::BrokenPipe);
        let Some(cause) = error.map(io_cause) else { return exit };
        let exit = self.abort(&Abort::new(Exit::RunnerError, text::cannot_write("stdout", cause)));
        self.flush();
        exit
    }
}

impl Page {
    pub(crate) fn plain(lang: Lang) -> Self {
        Self { lang, ..Self::default() }
    }

    pub(crate) fn write(&mut self, text: impl Display) -> &mut Self {
        _ = write!(self.text, "{text}");
        self
    }

    pub(crate) fn paint(&mut self, style: Style, text: impl Display) -> &mut Self {
        match self.is_coloured {
            true => self.write(format_args!("{style}{text}{style:#}")),
            false => self.write(text),
        }
    }

    pub(crate) fn end_line(&mut self) {
        self.text.push('\n');
    }

    pub(crate) fn line(&mut self, text: impl Display) {
        self.write(text).end_line();
    }

    /// A message on a line of its own. What it quotes may come from anywhere.
    pub(crate) fn say(&mut self, message: &Message) {
        self.line(harmless(message.get(self.lang)));
    }

    pub(crate) fn labelled(&mut self, style: Style, label: Message, message: &Message) {
        self.paint(style, label.get(self.lang)).write(": ").say(message);
    }

    pub(crate) fn toned(&mut self, indent: &str, lines: &[prova_exec::Line]) {
        for line in lines {
            let style = match line.tone {
                Tone::Plain => Style::new(),
                Tone::Expected => GREEN,
                Tone::Received => RED,
                Tone::Faint => FAINT,
            };
            self.write(indent).paint(style, harmless(&line.text)).end_line();
        }
    }

    pub(crate) fn json(&mut self, value: &impl serde::Serialize) {
        self.line(serde_json::to_string(value).expect("a report has only text keys"));
    }
}
