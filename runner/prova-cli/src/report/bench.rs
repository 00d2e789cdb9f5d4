//! The report of `prova bench`, for a person or as JSON lines.

use std::time::Instant;

use anstyle::Style;
use prova_bench::{Baseline, Before, Change, Comparison, Measurement, Past, Timing};
use prova_exec::{Counts, Outcome, Verdict, microseconds, one_line};
use prova_messages::bench::{self as text, count};
use prova_messages::{Lang, Message, cli, execution};
use prova_project::{Format, Selected, Settings};
use serde::Serialize;

use super::human;
use crate::console::{BOLD, Console, FAINT, GREEN, Page, RED};

#[derive(Serialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
enum Record<'a> {
    SuiteStarted {
        total: usize,
        seed: u64,
        samples: u32,
        /// Its commit.
        #[serde(skip_serializing_if = "Option::is_none")]
        baseline: Option<&'a str>,
    },
    CaseFinished {
        id: &'a str,
        #[serde(flatten)]
        verdict: &'a Verdict,
        #[serde(flatten)]
        timing: Option<&'a Timing>,
        #[serde(skip_serializing_if = "Option::is_none")]
        baseline: Option<BaselineRecord<'a>>,
        #[serde(flatten)]
        comparison: Option<Comparison>,
        history: &'a [Past<'a>],
    },
    SuiteFinished {
        duration_us: u64,
        counts: Counts,
        #[serde(skip_serializing_if = "Option::is_none")]
        geometric_mean: Option<Comparison>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum BaselineRecord<'a> {
    Timed(&'a Timing),
    Unusable(&'a Verdict),
    /// `null`.
    Absent,
}

pub(crate) struct Reporter<'a> {
    is_json: bool,
    /// As the user named it.
    revision: &'a str,
    start: Instant,
    counts: Counts,
    comparisons: Vec<Comparison>,
}

impl<'a> Reporter<'a> {
    pub(crate) fn start(
        total: usize,
        samples: u32,
        against: Option<(&'a str, &Baseline)>,
        settings: &Settings,
        console: &mut Console,
    ) -> Self {
        let is_json = settings.format == Format::Json;
        if is_json {
            let (seed, baseline) = (settings.run.seed, against.map(|(_, it)| it.commit.as_str()));
            console.out.json(&Record::SuiteStarted { total, seed, samples, baseline });
            console.flush();
        }
        let revision = against.map_or("", |(name, _)| name);
        Self {
            is_json,
            revision,
            start: Instant::now(),
            counts: Counts::default(),
            comparisons: Vec::new(),
        }
    }

    pub(crate) fn report(
        &mut self,
        case: &Selected,
        measurement: &Measurement,
        history: &[Past],
        console: &mut Console,
    ) {
        let Measurement { verdict, output, timing, before } = measurement;
        let (comparison, page) = (measurement.comparison(), &mut console.out);
        self.counts.add(verdict.outcome);
        self.comparisons.extend(comparison);
        if self.is_json {
            let baseline = before.as_ref().map(|before| match before {
                Before::Timed(timing) => BaselineRecord::Timed(timing),
                Before::Unusable(verdict) => BaselineRecord::Unusable(verdict),
                Before::Absent => BaselineRecord::Absent,
            });
            let (id, timing) = (&*case.id, timing.as_ref());
            page.json(&Record::CaseFinished { id, verdict, timing, baseline, comparison, history });
        } else if let Some(timing) = timing {
            timed(page, case, timing);
            before.iter().for_each(|before| self.before(page, before, comparison));
            trend(page, history, timing);
        } else {
            human::case(page, case, verdict, output);
        }
        console.flush();
    }

    fn before(&self, page: &mut Page, before: &Before, comparison: Option<Comparison>) {
        let lang = page.lang;
        let what = match before {
            Before::Timed(timing) => Message::verbatim(median(timing, lang)),
            Before::Absent => text::absent(),
            Before::Unusable(verdict) => match &verdict.failure {
                Some(failure) => execution::because(verdict.outcome.label(), &failure.message),
                None => verdict.outcome.label(),
            },
        };
        page.write("  ").write(one_line(text::at_revision(self.revision, what).get(lang)));
        if let Some(comparison) = comparison {
            page.write(" · ").paint(style(comparison), ratio(comparison, lang).get(lang));
        }
        page.end_line();
    }

    pub(crate) fn finish(self, console: &mut Console) -> Counts {
        let (counts, lang, page) = (self.counts, console.lang(), &mut console.out);
        let geometric_mean = Comparison::geometric_mean(&self.comparisons);
        if self.is_json {
            let duration_us = microseconds(self.start.elapsed());
            page.json(&Record::SuiteFinished { duration_us, counts, geometric_mean });
            return counts;
        }
        match counts.get(Outcome::Passed) == counts.total() {
            true => page.paint(BOLD, count::benchmarks(counts.total()).get(lang)).end_line(),
            false => human::summary(page, counts),
        }
        if let Some(mean) = geometric_mean {
            let line = text::geometric_mean(self.revision, ratio(mean, lang));
            page.paint(style(mean).bold(), one_line(line.get(lang))).end_line();
        }
        counts
    }
}

fn timed(page: &mut Page, case: &Selected, timing: &Timing) {
    let lang = page.lang;
    let sampling = text::sampling(
        count::samples(timing.samples_ns.len()),
        count::laps(timing.iterations as usize),
    );
    page.paint(GREEN, text::measured().get(lang)).write(' ').write(case.title()).write(' ');
    page.paint(BOLD, median(timing, lang));
    page.paint(FAINT, format_args!(" · {}", sampling.get(lang))).end_line();
}

/// The earlier medians and then this one.
fn trend(page: &mut Page, history: &[Past], now: &Timing) {
    let (Some(first), lang) = (history.first(), page.lang) else { return };
    let medians = history.iter().map(|past| past.median_ns).chain([now.median_ns]);
    let medians: Vec<String> = medians.map(|it| time(it, lang)).collect();
    let line = text::trend(first.day, medians.join(" → "));
    page.write("  ").paint(FAINT, one_line(line.get(lang))).end_line();
}

fn style(comparison: Comparison) -> Style {
    match comparison.change {
        Change::Faster => GREEN,
        Change::Slower => RED,
        Change::WithinNoise => Style::new(),
    }
}

fn ratio(Comparison { ratio, change }: Comparison, lang: Lang) -> Message {
    let judgement = match change {
        Change::Faster => text::faster(number(ratio.recip(), 2, lang)),
        Change::Slower => text::slower(number(ratio, 2, lang)),
        Change::WithinNoise => text::within_noise(),
    };
    text::ratio(number(ratio, if ratio < 0.1 { 4 } else { 2 }, lang), judgement)
}

/// `41,3 µs ± 0,8%`.
fn median(timing: &Timing, lang: Lang) -> String {
    format!("{} ± {}%", time(timing.median_ns, lang), number(100.0 * timing.spread(), 1, lang))
}

/// To three digits, which is more than any timing can be trusted to.
fn time(nanoseconds: f64, lang: Lang) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| nanoseconds >= *size).unwrap_or((1.0, "ns"));
    let amount = nanoseconds / size;
    let decimals = usize::from(amount < 100.0) + usize::from(amount < 10.0);
    format!("{} {unit}", number(amount, decimals, lang))
}

fn number(value: f64, decimals: usize, lang: Lang) -> String {
    format!("{value:.decimals$}").replace('.', cli::decimal_point().get(lang))
}
