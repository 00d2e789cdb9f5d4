//! The comments that say what a Pulso file must do.
//!
//! | Comment | Means |
//! |---|---|
//! | `// expect: TEXT` | `principal` prints this line next |
//! | `// fails: TEXT` | it ends with an uncaught error on this line, whose report holds that text |
//! | `// error: CODE` | this line has that compile error; no unmarked error is allowed |
//! | `// hint: TEXT`, `// message: TEXT` | that error's English hint, or message, holds the text |
//! | `// no-stress` | it allocates too much to be run with a collection at each allocation |

#[derive(Default)]
pub struct Expectations {
    pub output: String,
    pub failure: Option<(usize, String)>,
    pub errors: Vec<ExpectedError>,
    pub skips_stress: bool,
}

#[derive(Default)]
pub struct ExpectedError {
    pub line: usize,
    pub code: String,
    pub hint: String,
    pub message: String,
}

impl Expectations {
    pub fn of(source: &str) -> Self {
        let mut expected = Self::default();
        for (text, line) in source.lines().zip(1..) {
            if let Some((_, printed)) = text.split_once("// expect:") {
                expected.output += printed.strip_prefix(' ').unwrap_or(printed);
                expected.output.push('\n');
                continue;
            }
            for comment in text.split("// ").skip(1).map(str::trim) {
                let last_error = expected.errors.last_mut();
                match comment.split_once(": ") {
                    Some(("fails", text)) => expected.failure = Some((line, text.into())),
                    Some(("error", code)) => {
                        let error = ExpectedError { line, code: code.into(), ..Default::default() };
                        expected.errors.push(error);
                    }
                    Some(("hint", text)) => last_error.unwrap().hint = text.into(),
                    Some(("message", text)) => last_error.unwrap().message = text.into(),
                    _ => expected.skips_stress |= comment == "no-stress",
                }
            }
        }
        expected
    }

    pub fn has_program(&self) -> bool {
        !self.output.is_empty() || self.failure.is_some()
    }
}
