//! A problem in source text. It stays data until a terminal or an editor shows it.

use text_size::{TextRange, TextSize};

use crate::{Code, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
}

/// All of a diagnostic's ranges are in one file, and count bytes from the same origin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: &'static Code,
    pub severity: Severity,
    pub range: TextRange,
    /// One plain sentence that stands on its own.
    pub message: Message,
    /// A few words to write under `range`.
    pub label: Option<Message>,
    /// Other places that explain the problem.
    pub related: Vec<(TextRange, Message)>,
    /// What to type next.
    pub hint: Option<Message>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: Message,
    pub edits: Vec<Edit>,
    /// It cannot change what the program does, so `prova check --fix` may apply it unasked.
    pub is_safe: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: TextRange,
    pub text: String,
}

impl Diagnostic {
    pub fn error(code: &'static Code, range: TextRange, message: Message) -> Self {
        Self {
            code,
            severity: Severity::Error,
            range,
            message,
            label: None,
            related: Vec::new(),
            hint: None,
            fixes: Vec::new(),
        }
    }

    pub fn warning(code: &'static Code, range: TextRange, message: Message) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, range, message) }
    }

    pub fn with_label(mut self, label: Message) -> Self {
        self.label = Some(label);
        self
    }

    pub fn with_related(mut self, range: TextRange, label: Message) -> Self {
        self.related.push((range, label));
        self
    }

    pub fn with_hint(mut self, hint: impl Into<Option<Message>>) -> Self {
        self.hint = hint.into();
        self
    }

    pub fn with_fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.extend(fix.into());
        self
    }

    /// From ranges relative to a declaration that starts at `origin` to ranges in its file.
    pub fn made_absolute(self, origin: TextSize) -> Self {
        self.map_ranges(|range| range + origin)
    }

    /// The inverse of [`Self::made_absolute`]. What lies before `origin` is clamped to it.
    pub fn made_relative(self, origin: TextSize) -> Self {
        let relative = |offset: TextSize| offset.checked_sub(origin).unwrap_or_default();
        self.map_ranges(|range| TextRange::new(relative(range.start()), relative(range.end())))
    }

    fn map_ranges(mut self, map: impl Fn(TextRange) -> TextRange) -> Self {
        let related = self.related.iter_mut().map(|(range, _)| range);
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|it| &mut it.range);
        for range in [&mut self.range].into_iter().chain(related).chain(edits) {
            *range = map(*range);
        }
        self
    }
}

impl Fix {
    /// A fix that the author must choose, since it guesses what was meant.
    pub fn suggested(title: Message, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { title, edits: edits.into_iter().collect(), is_safe: false }
    }

    pub fn safe(title: Message, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { is_safe: true, ..Self::suggested(title, edits) }
    }
}

impl Edit {
    pub fn replace(range: TextRange, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insert(offset: TextSize, text: impl Into<String>) -> Self {
        Self::replace(TextRange::empty(offset), text)
    }
}
