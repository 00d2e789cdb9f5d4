//! How an accepted value is written: as a person would, on as many lines as it needs.

use prova_exec::{Columns, SourceFile};
use prova_messages::Edit;
use pulso_format::WIDTH;
use pulso_syntax::ast::{AstNode, Expr, TextExpr};
use pulso_syntax::{line_end, parse_expression, quote};
use text_size::TextRange;

use crate::apply_edits;

/// A text inside a larger value becomes a `"""` literal only if it is longer than this.
const SHORT_TEXT: usize = 40;

/// Where a literal is to stand.
pub(super) struct Place<'a> {
    /// That of its line.
    indent: &'a str,
    /// Where it starts, after the indentation. At most a line's width.
    column: usize,
}

impl<'a> Place<'a> {
    pub(super) fn of(source: &'a SourceFile, range: TextRange) -> Self {
        let line = source.line_range(source.position(range.start(), Columns::Utf8).line);
        let before = &source.text()[TextRange::new(line.start(), range.start())];
        let code = before.trim_start_matches([' ', '\t']);
        let indent = &before[..before.len() - code.len()];
        Self { indent, column: code.chars().take(WIDTH).count() }
    }

    /// Whether `literal` and the `)` after it end within the line.
    pub(super) fn fits(&self, literal: &str) -> bool {
        self.indent.len() + self.column + literal.chars().count() < WIDTH
    }

    /// `repr` with its texts of several lines as `"""` literals, where that reads better.
    pub(super) fn with_blocks(&self, repr: Expr) -> String {
        let whole = &repr.node().text();
        let indent = self.inner_indent();
        let is_long = !self.fits(whole);
        let texts = repr.node().descendants().filter_map(TextExpr::cast).filter(|text| {
            text.range() == repr.range() || (is_long && text.node().text().len() > SHORT_TEXT)
        });
        let edits = texts
            .filter_map(|it| Some(Edit::replace(it.range(), block(&it.constant()?, &indent)?)));
        apply_edits(whole, edits)
    }

    /// The comments inside `old`, each ending a line, so that replacing it erases none.
    pub(super) fn comments_of(&self, old: Expr, source: &str) -> String {
        let comments = old.node().descendant_tokens().filter(|token| token.kind().is_comment());
        comments.map(|it| [it.text(), line_end(source), &self.inner_indent()].concat()).collect()
    }

    fn inner_indent(&self) -> String {
        [self.indent, if self.indent.starts_with('\t') { "\t" } else { "  " }].concat()
    }

    /// `literal` with the line ends that the formatter would give it here.
    pub(super) fn wrapped(&self, literal: &str) -> Option<String> {
        // The formatter takes a whole file, so this is one that puts the literal in the same column.
        let depth = (self.indent.len() / 2).clamp(1, WIDTH / 4);
        let name = "x".repeat(self.column.saturating_sub(" = ".len()).max(1));
        let (opening, closing) = ("{\nx\n".repeat(depth), "\n}".repeat(depth));
        let file =
            pulso_format::format(&format!("antes {opening}{name} = {literal}{closing}")).ok()?;
        let mut lines: Vec<&str> = file.split_once(" = ")?.1.lines().collect();
        lines.truncate(lines.len().checked_sub(depth)?);
        let margin = "  ".repeat(depth);
        let moved = lines.into_iter().map(|line| match line.strip_prefix(&margin) {
            Some(rest) => format!("{}{rest}", self.indent),
            None => line.to_owned(),
        });
        Some(moved.collect::<Vec<_>>().join("\n"))
    }
}

/// A text of several lines as a `"""` literal.
fn block(text: &str, indent: &str) -> Option<String> {
    text.trim_end_matches('\n').contains('\n').then_some(())?;
    let mut block = String::from("\"\"\"\n");
    for line in text.split('\n') {
        if !line.is_empty() {
            block.extend([indent, &escaped(line)]);
        }
        block.push('\n');
    }
    block.extend([indent, "\"\"\""]);
    let parsed = parse_expression(&block);
    let Some(Expr::Text(written)) = parsed.expression() else { return None };
    (parsed.errors.is_empty() && written.constant()? == text).then_some(block)
}

/// A line of a `"""` literal. A space at its end is escaped, since editors remove those.
fn escaped(line: &str) -> String {
    let inner = |text: &str| {
        let quoted = quote(text);
        quoted[1..quoted.len() - 1].to_owned()
    };
    let escaped = match line.contains("\"\"\"") {
        true => inner(line),
        false => line.split('"').map(inner).collect::<Vec<_>>().join("\""),
    };
    match escaped.strip_suffix(' ') {
        Some(start) => format!("{start}\\u{{20}}"),
        None => escaped,
    }
}
