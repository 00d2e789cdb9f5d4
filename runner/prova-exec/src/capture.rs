//! A case's output, within its limit.
//!
//! The first half of the limit can be handed on while the case runs. The rest waits for the end,
//! since only then is it known which part is the last.

use std::sync::{Arc, Mutex, MutexGuard};

use prova_messages::{Lang, execution};

/// Written by a case's world and read by whoever reports it, from another thread.
#[derive(Clone, Default)]
pub struct Output(Arc<Mutex<Capture>>);

#[derive(Default)]
struct Capture {
    limit: usize,
    written: usize,
    /// What was let through, taken or not.
    head_length: usize,
    head: String,
    tail: String,
}

impl Output {
    /// Forgets what was written, and keeps at most `limit` bytes from now on.
    pub fn reset(&self, limit: usize) {
        *self.lock() = Capture { limit, ..Capture::default() };
    }

    pub fn write(&self, text: &str) {
        let capture = &mut *self.lock();
        let room = (capture.limit / 2).saturating_sub(capture.written);
        let (head, tail) = text.split_at(text.floor_char_boundary(room));
        capture.written += text.len();
        capture.head_length += head.len();
        capture.head.push_str(head);
        capture.tail.push_str(last(tail, capture.limit));
        if capture.tail.len() > capture.limit.saturating_mul(2) {
            capture.tail = last(&capture.tail, capture.limit).to_owned();
        }
    }

    /// What can be shown already.
    pub fn take(&self) -> String {
        std::mem::take(&mut self.lock().head)
    }

    /// All that is still to be shown, with a mark where the middle was cut out.
    pub fn finish(&self, lang: Lang) -> String {
        let Capture { limit, written, head_length, head: mut text, tail } =
            std::mem::take(&mut *self.lock());
        if written <= limit {
            return text + &tail;
        }
        let mark = |bytes| format!("\n{}\n", execution::output_cut(bytes).get(lang));
        let tail = last(&tail, (limit - head_length).saturating_sub(mark(written).len()));
        text.push_str(&mark(written - head_length - tail.len()));
        text + tail
    }

    fn lock(&self) -> MutexGuard<'_, Capture> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

fn last(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn captured(limit: usize, pieces: &[&str]) -> String {
        let output = Output::default();
        output.reset(limit);
        let streamed = pieces.iter().map(|piece| {
            output.write(piece);
            output.take()
        });
        streamed.collect::<String>() + &output.finish(Lang::English)
    }

    #[test]
    fn output_up_to_the_limit_is_whole() {
        assert_eq!(captured(9, &["aç", "ão", "abc"]), "açãoabc");
    }

    #[test]
    fn both_ends_are_kept_within_the_limit() {
        for limit in 200..210 {
            let text = captured(limit, &["start", &"😀".repeat(500), &"é".repeat(500), "end"]);
            assert!(text.len() <= limit);
            assert!(text.starts_with("start😀") && text.ends_with("éend"), "{text}");
            assert!(text.contains("bytes of output cut"), "{text}");
        }
    }
}
