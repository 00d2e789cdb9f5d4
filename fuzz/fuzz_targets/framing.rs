//! The framing of LSP and DAP: reading any bytes ends, and a frame reads back as it was written.

#![no_main]

use prova_framing::{Frame, read, write};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut rest = bytes;
    let frames = std::iter::from_fn(|| read(&mut rest).expect("memory can be read"));
    assert!(frames.take(bytes.len() + 1).count() <= bytes.len());

    let mut framed = Vec::new();
    write(&mut framed, bytes).expect("memory can be written");
    assert_eq!(read(&mut &framed[..]).ok(), Some(Some(Frame::Body(bytes.to_owned()))));
});
