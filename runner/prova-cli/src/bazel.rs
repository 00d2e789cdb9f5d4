//! Bazel's test protocol, which reaches a test through variables. Options win over them.

use std::ffi::OsString;

use prova_messages::cli as text;
use prova_messages::execution::io_cause;
use prova_project::{Settings, Shard};

use crate::arguments::{Options, non_empty_variable as variable};
use crate::exit::{Abort, Outcome};

/// What `--test_filter` asked for, as one more argument.
pub(crate) fn filter() -> Option<OsString> {
    variable("TESTBRIDGE_TEST_ONLY").map(OsString::from)
}

/// A test under Bazel must not write beside its sources.
pub(crate) fn is_running() -> bool {
    variable("TEST_TMPDIR").is_some()
}

pub(crate) fn apply(settings: &mut Settings, options: &Options) -> Outcome<()> {
    if let Some(path) = variable("XML_OUTPUT_FILE").filter(|_| options.value("junit").is_none()) {
        settings.junit = Some(path.into());
    }
    settings.run.remembers &= !is_running();
    settings.run.fail_fast |=
        variable("TESTBRIDGE_TEST_RUNNER_FAIL_FAST").is_some_and(|it| it == "1");
    let seed = variable("TEST_RANDOM_SEED").filter(|_| options.value("seed").is_none());
    settings.run.seed = seed.and_then(|seed| seed.parse().ok()).unwrap_or(settings.run.seed);
    let total = variable("TEST_TOTAL_SHARDS").filter(|total| total != "0");
    let Some(total) = total.filter(|_| options.value("shard").is_none()) else { return Ok(()) };
    let index = variable("TEST_SHARD_INDEX").unwrap_or_default();
    settings.shard = match (index.parse(), total.parse()) {
        (Ok(index), Ok(count)) if index < count => Some(Shard { index, count }),
        _ => return Err(Abort::usage(text::bad_bazel_shard(index, total))),
    };
    // Touching this file tells Bazel that the shards do not each run everything.
    let Some(status) = variable("TEST_SHARD_STATUS_FILE") else { return Ok(()) };
    std::fs::write(&status, "")
        .map_err(|error| Abort::usage(text::cannot_write(status, io_cause(&error))))
}
