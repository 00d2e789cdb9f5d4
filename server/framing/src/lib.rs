//! The `Content-Length` framing of LSP and DAP.
//!
//! A broken frame costs only itself: reading goes on at the next `Content-Length`.

use std::io::{self, BufRead, Read, Write};

/// Far above the largest source file, even with every character escaped.
const LARGEST_BODY: u64 = 256 << 20;
const LENGTH_HEADER: &str = "content-length:";

#[derive(Debug, PartialEq, Eq)]
pub enum Frame {
    Body(Vec<u8>),
    /// Headers without a usable length.
    Malformed,
}

/// The next frame, or `None` once the input has ended.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Frame>> {
    let mut length = None;
    let mut has_headers = false;
    loop {
        let mut line = Vec::new();
        if input.take(LARGEST_BODY).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        line.make_ascii_lowercase();
        let line = String::from_utf8_lossy(line.trim_ascii());
        if line.is_empty() && has_headers {
            break;
        }
        has_headers |= !line.is_empty();
        // What is left of a broken frame's body stands before the next header, on its line.
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse::<u64>().ok().filter(|&length| length <= LARGEST_BODY);
        }
    }
    let Some(length) = length else { return Ok(Some(Frame::Malformed)) };
    let mut body = Vec::with_capacity(length.min(1 << 20) as usize);
    let is_whole = input.take(length).read_to_end(&mut body)? as u64 == length;
    Ok(is_whole.then_some(Frame::Body(body)))
}

/// Writes one frame, and does not flush.
pub fn write(output: &mut impl Write, body: &[u8]) -> io::Result<()> {
    write!(output, "Content-Length: {}\r\n\r\n", body.len())?;
    output.write_all(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames(mut input: &[u8]) -> Vec<Frame> {
        std::iter::from_fn(|| read(&mut input).unwrap()).collect()
    }

    #[test]
    fn reading_recovers_after_a_broken_frame() {
        for broken in ["Content-Length: x", "Content-Length: 99999999999", "Other: 1"] {
            let input = format!("{broken}\r\n\r\n{{\"lost\":1}}content-length: 2\r\n\r\n[]");
            assert_eq!(frames(input.as_bytes()), [Frame::Malformed, Frame::Body(b"[]".into())]);
        }
    }

    #[test]
    fn a_frame_that_is_cut_short_ends_the_input() {
        assert_eq!(frames(b"Content-Length: 5\r\n\r\n[]"), []);
    }
}
