//! Reads a page of the manual: its blocks, the code in its sentences, and its links.

use std::fs;
use std::path::Path;

use libtest_mimic::Failed;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Page {
    pub blocks: Vec<Block>,
    /// What stands between backticks.
    pub mentions: Vec<String>,
    links: Vec<String>,
    anchors: Vec<String>,
}

pub struct Block {
    pub language: String,
    pub line: usize,
    pub text: String,
}

impl Page {
    pub fn of(text: &str) -> Self {
        let mut page = Self::default();
        let mut events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
        while let Some((event, range)) = events.next() {
            let line = text[..range.start].lines().count() + 1;
            let mut text_until_end = || {
                let inside = events.by_ref().map_while(|(event, _)| match event {
                    Event::End(TagEnd::CodeBlock | TagEnd::Heading(_)) => None,
                    Event::Text(text) | Event::Code(text) => Some(text.into_string()),
                    _ => Some(String::new()),
                });
                inside.collect::<String>()
            };
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    let (language, text) = (language.into_string(), text_until_end());
                    page.blocks.push(Block { language, line, text });
                }
                Event::Start(Tag::Heading { .. }) => page.anchors.push(anchor(&text_until_end())),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Code(code) => page.mentions.push(code.into_string()),
                _ => {}
            }
        }
        page
    }

    /// `path` is where this page is.
    pub fn links_lead_somewhere(&self, path: &Path) -> Result<(), Failed> {
        let is_broken = |link: &&String| {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.to_owned() } else { path.with_file_name(file) };
            let has_anchor = |text: String| Self::of(&text).anchors.iter().any(|it| it == anchor);
            match anchor {
                "" => !target.exists(),
                _ => !fs::read_to_string(target).is_ok_and(has_anchor),
            }
        };
        let broken: Vec<_> =
            self.links.iter().filter(|link| !link.contains("://")).filter(is_broken).collect();
        if broken.is_empty() { Ok(()) } else { Err(format!("broken links: {broken:?}").into()) }
    }
}

/// As GitHub makes one from a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "")
}
