//! What a report says about each kind of failed assertion.

use cadencia_vm::{Assertion, Difference, RealRepr, Shape, Step, Type, View};
use prova_messages::{Lang, Message, execution as text};

use crate::visible::{harmless, shortened};
use crate::{Change, Failure, Line, Tone, diff};

/// How much of a value a report keeps.
pub(crate) const LONGEST_VALUE: usize = 64 * 1024;

#[derive(Clone, Default)]
pub(crate) struct Description {
    pub(crate) message: String,
    pub(crate) expected: Option<String>,
    pub(crate) actual: Option<String>,
    pub(crate) diff: Vec<Line>,
    pub(crate) details: Vec<Line>,
}

impl Description {
    /// The details speak for themselves, so `message` is not among them.
    fn new(message: Message, details: Vec<Line>, lang: Lang) -> Self {
        Self { message: message.get(lang).to_owned(), details, ..Self::default() }
    }

    /// `message` comes first in the details.
    pub(crate) fn explained(message: Message, mut details: Vec<Line>, lang: Lang) -> Self {
        details.insert(0, Tone::Plain.line(harmless(message.get(lang))));
        Self::new(message, details, lang)
    }

    pub(crate) fn comparing(mut self, expected: Option<&str>, actual: &str) -> Self {
        self.expected = expected.map(|expected| shortened(expected, LONGEST_VALUE).into());
        self.actual = Some(shortened(actual, LONGEST_VALUE).into());
        self
    }

    pub(crate) fn into_failure(mut self, place: Failure, own_message: &str, lang: Lang) -> Failure {
        if !own_message.is_empty() {
            self.message = shortened(own_message, LONGEST_VALUE).into();
            let shown = text::own_message(harmless(&self.message));
            self.details.splice(0..0, shown.get(lang).lines().map(|line| Tone::Plain.line(line)));
        }
        let call = place.location.as_ref().and_then(|location| location.span.as_ref());
        let expression = call.map(|call| crate::with_line_ends(call.text(), "\n"));
        Failure {
            message: self.message,
            expression: expression.map(|it| shortened(&it, LONGEST_VALUE).into()),
            expected: self.expected,
            actual: self.actual,
            diff: (!self.diff.is_empty()).then(|| diff::joined(&self.diff)),
            details: self.details,
            ..place
        }
    }
}

pub(crate) fn describe(assertion: &Assertion, lang: Lang) -> Description {
    let labelled = |label: Message, value: &str| diff::labelled(label.get(lang), value);
    let only_received = |message, value: View| {
        let value = repr(&value);
        let details = vec![labelled(text::received_label(), &value)];
        Description::explained(message, details, lang).comparing(None, &value)
    };
    match assertion {
        Assertion::False | Assertion::Golden => {
            Description::new(text::condition_is_false(), Vec::new(), lang)
        }
        Assertion::Comparison { left, right } => {
            let (left, right) = (shown(left.view(), lang), shown(right.view(), lang));
            let details =
                vec![labelled(text::left_label(), &left), labelled(text::right_label(), &right)];
            let [left, right] = [&left, &right].map(|it| shortened(it, LONGEST_VALUE / 4));
            let diff = details.iter().map(|it| it.tone.line(format!(" {}", it.text))).collect();
            Description {
                diff,
                ..Description::new(text::comparison_is_false(left, right), details, lang)
            }
        }
        Assertion::NotEqual { actual, expected } => not_equal(expected.view(), actual.view(), lang),
        Assertion::Hole { actual } => only_received(text::hole(), actual.view()),
        Assertion::Equal { value } => only_received(text::values_are_equal(), value.view()),
        Assertion::NoError { result } => only_received(text::no_error(), result.view()),
        Assertion::NotNear { actual, expected, tolerance } => {
            let message = text::not_near(RealRepr((actual - expected).abs()), RealRepr(*tolerance));
            let [expected, actual] = [expected, actual].map(|real| RealRepr(*real).to_string());
            let details = diff::values(&expected, &actual, false, lang);
            let diff = diff::replacement(&expected, &actual);
            Description { diff, ..Description::explained(message, details, lang) }
                .comparing(Some(&expected), &actual)
        }
        Assertion::OtherError { actual, wanted } => {
            let details = diff::values(wanted, actual, false, lang);
            Description::explained(text::other_error(), details, lang)
                .comparing(Some(wanted), actual)
        }
    }
}

fn not_equal(expected: View, actual: View, lang: Lang) -> Description {
    let (whole_expected, whole_actual) = (repr(&expected), repr(&actual));
    let description = match expected.first_difference(&actual) {
        Some(Difference { path, left, right }) if !path.is_empty() => {
            let index = path.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            let place = match index.and_then(|index| index.parse::<usize>().ok()) {
                Some(index) if expected.shape() == Shape::List => text::differs_at_index(index),
                _ => text::differs_at(harmless(&shortened(&path, 400))),
            };
            let (inner, mut diff) = pair(left, right, lang);
            // They read alike when the difference lies past what a report keeps of a value.
            let mut details = match whole_expected == whole_actual {
                true => Vec::new(),
                false => diff::values(&whole_expected, &whole_actual, false, lang),
            };
            details.push(Tone::Plain.line(format!("{}:", place.get(lang))));
            details.extend(inner.into_iter().map(|it| it.tone.line(format!("  {}", it.text))));
            diff.insert(0, Tone::Faint.line(format!("@@ {} @@", place.get(lang))));
            Description { diff, ..Description::new(text::values_differ_at(place), details, lang) }
        }
        _ => {
            let (mut details, diff) = pair(Some(expected), Some(actual), lang);
            if whole_expected == whole_actual && whole_actual.contains("<funcao ") {
                details.push(Tone::Faint.line(text::functions_differ().get(lang)));
            }
            Description { diff, ..Description::new(text::values_differ(), details, lang) }
        }
    };
    description.comparing(Some(&whole_expected), &whole_actual)
}

/// The details and the diff of two values, either of which may be missing.
fn pair(expected: Option<View>, actual: Option<View>, lang: Lang) -> (Vec<Line>, Vec<Line>) {
    let shown = |value: Option<View>| match value {
        Some(value) => shown(value, lang),
        None => text::absent().get(lang).to_owned(),
    };
    let texts = expected.and_then(text_of).zip(actual.and_then(text_of));
    let has_lines = |text: &str| text.strip_suffix('\n').unwrap_or(text).contains('\n');
    let is_long = |text: &str| text.len() > LONGEST_VALUE / 8;
    if let Some((old, new)) = &texts
        && [old, new].iter().any(|text| has_lines(text) || is_long(text))
    {
        let diff = diff::texts(old, new, lang);
        return (with_legend(&diff, lang), diff);
    }
    let (expected, actual) = (shown(expected), shown(actual));
    (diff::values(&expected, &actual, texts.is_some(), lang), diff::replacement(&expected, &actual))
}

/// A diff under the two lines that say which sign is which.
pub(crate) fn with_legend(diff: &[Line], lang: Lang) -> Vec<Line> {
    let legend = [
        Tone::Expected.line(format!("--- {}", text::expected_label().get(lang))),
        Tone::Received.line(format!("+++ {}", text::received_label().get(lang))),
    ];
    legend.into_iter().chain(diff.iter().cloned()).collect()
}

/// The literal that would make `assertion` hold, if it takes at most `most_bytes`.
pub(crate) fn accepted(assertion: &Assertion, most_bytes: usize) -> Option<Change> {
    let (Assertion::NotEqual { actual, .. } | Assertion::Hole { actual }) = assertion else {
        return None;
    };
    let repr = Some(actual.view().repr(most_bytes + 64)).filter(|it| it.len() <= most_bytes)?;
    let is_faithful = !(repr.contains("nulo") && holds_stored_null(actual.view(), repr.len()));
    Some(Change::Literal { repr: is_faithful.then_some(repr) })
}

fn repr(value: &View) -> String {
    value.repr(LONGEST_VALUE)
}

/// As [`repr`], which writes `nulo` for two values of a `T??`.
fn shown(value: View, lang: Lang) -> String {
    if is_stored_null(value) { text::stored_null().get(lang).to_owned() } else { repr(&value) }
}

fn is_stored_null(value: View) -> bool {
    value.shape() == Shape::Present
        && value.children().any(|(_, it)| it.shape() == Shape::Null || is_stored_null(it))
}

/// Looks at no more `parts` than the value's `repr` has bytes, which ends a cycle.
fn holds_stored_null(value: View, mut parts: usize) -> bool {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        if is_stored_null(value) {
            return true;
        }
        if !matches!(value.ty(), Type::Optional(_)) {
            let Some(left) = parts.checked_sub(value.child_count()) else { return false };
            parts = left;
        }
        for (step, child) in value.children() {
            if let Step::Key(key) = step {
                pending.push(key);
            }
            pending.push(child);
        }
    }
    false
}

fn text_of(value: View<'_>) -> Option<std::borrow::Cow<'_, str>> {
    match value.shape() {
        Shape::Text(text) => Some(text),
        Shape::Present => text_of(value.children().next()?.1),
        _ => None,
    }
}
