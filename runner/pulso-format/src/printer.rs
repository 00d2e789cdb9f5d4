//! Chooses line breaks in one pass, in the manner of Oppen's printer.
//!
//! A group goes on one line if it fits, and else breaks all its own lines. The general printers on
//! crates.io can let a last argument hang (`f(a, |x| {` … `})`) only by trying both layouts, which
//! takes exponential time when such calls nest; here it is one more comparison.

/// How many columns a line has.
pub const WIDTH: usize = 100;
const INDENT: &str = "  ";

#[derive(Clone, Copy)]
enum Op<'a> {
    Text(&'a str),
    /// Text that takes no room, so that a comment never makes code break.
    Comment(&'a str),
    /// The space beside a comment.
    CommentSpace,
    /// Nothing at the start or the end of a line.
    Space,
    /// A line end if the innermost group breaks, and else this text.
    Line(&'a str),
    /// A space, or a line end if what follows would not fit.
    Fill,
    /// So many line ends. Every group around them breaks.
    Break(u8),
    /// A line end, with the next line indented once more.
    Continuation,
    /// A comma if the innermost group breaks.
    TrailingComma,
    Open(usize),
    Close,
    /// Counts only if the innermost group breaks.
    Indent,
    Dedent,
}

/// A place in the document.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    op: usize,
    /// The width of all before it, on one endless line.
    column: usize,
    /// How many forced line ends come before it.
    breaks: usize,
}

#[derive(Default)]
struct Group {
    start: Position,
    end: Position,
    /// Where the part starts that may break without breaking the group.
    hanging: Option<Position>,
}

#[derive(Clone, Copy)]
pub(crate) struct GroupId(usize);

#[derive(Default)]
pub(crate) struct Document<'a> {
    ops: Vec<Op<'a>>,
    groups: Vec<Group>,
    /// Each place where a line may end.
    stops: Vec<Position>,
    here: Position,
}

fn width(text: &str) -> usize {
    pulso_syntax::normalize(text).chars().count()
}

impl<'a> Document<'a> {
    fn push(&mut self, op: Op<'a>, width: usize) {
        self.ops.push(op);
        self.here.op += 1;
        self.here.column += width;
    }

    fn stop(&mut self, op: Op<'a>, width: usize) {
        self.stops.push(self.here);
        self.push(op, width);
    }

    /// Line ends inside `text` are kept, with no indentation added.
    pub fn text(&mut self, text: &'a str) {
        self.measured(Op::Text(text), text, width(crate::lines(text).next().unwrap_or_default()));
    }

    pub fn comment(&mut self, text: &'a str) {
        self.measured(Op::Comment(text), text, 0);
    }

    pub fn comment_space(&mut self) {
        self.push(Op::CommentSpace, 0);
    }

    fn measured(&mut self, op: Op<'a>, text: &str, width: usize) {
        self.push(op, width);
        if text.contains(['\n', '\r']) {
            self.stops.push(self.here);
            self.here.breaks += 1;
        }
    }

    pub fn space(&mut self) {
        self.push(Op::Space, 1);
    }

    pub fn line(&mut self, unbroken: &'a str) {
        self.stop(Op::Line(unbroken), unbroken.len());
    }

    pub fn fill(&mut self) {
        self.stop(Op::Fill, 1);
    }

    pub fn line_ends(&mut self, count: u8) {
        self.stop(Op::Break(count), 0);
        self.here.breaks += 1;
    }

    pub fn continuation(&mut self) {
        self.stop(Op::Continuation, 0);
        self.here.breaks += 1;
    }

    pub fn trailing_comma(&mut self) {
        self.push(Op::TrailingComma, 0);
    }

    pub fn indent(&mut self) {
        self.push(Op::Indent, 0);
    }

    pub fn dedent(&mut self) {
        self.push(Op::Dedent, 0);
    }

    pub fn position(&self) -> Position {
        self.here
    }

    pub fn open(&mut self) -> GroupId {
        let id = self.groups.len();
        self.groups.push(Group { start: self.here, ..Group::default() });
        self.push(Op::Open(id), 0);
        GroupId(id)
    }

    pub fn close(&mut self, id: GroupId, hanging: Option<Position>) {
        let group = &mut self.groups[id.0];
        (group.end, group.hanging) = (self.here, hanging);
        self.push(Op::Close, 0);
    }

    /// The column of the first place, from `op` on, where a line may end.
    fn next_stop(&self, op: usize) -> usize {
        let index = self.stops.partition_point(|stop| stop.op < op);
        self.stops.get(index).unwrap_or(&self.here).column
    }

    /// Whether the group's own lines must break, when it starts at `column`.
    fn breaks(&self, group: &Group, column: usize, is_in_broken_group: bool) -> bool {
        let end = group.hanging.unwrap_or(group.end);
        let needed = self.next_stop(end.op) - group.start.column;
        // The last item of a broken list is followed by a comma, which has no width until then.
        let has_comma =
            is_in_broken_group && matches!(self.ops.get(end.op + 1), Some(Op::TrailingComma));
        end.breaks > group.start.breaks || column + needed + usize::from(has_comma) > WIDTH
    }

    pub fn print(&self, line_end: &str, text: &mut String) {
        let mut output = Output { text, line_end, column: 0, level: 0, pending: Pending::Start };
        // For each open group, whether it breaks.
        let mut broken = Vec::new();
        for (index, &op) in self.ops.iter().enumerate() {
            let is_broken = broken.last().copied().unwrap_or(true);
            match op {
                Op::Text(text) => output.write(text),
                Op::Comment(text) => output.comment(text),
                Op::CommentSpace if output.pending == Pending::Nothing => {
                    output.pending = Pending::CommentSpace
                }
                Op::Space => output.space(),
                Op::Line(_) if is_broken => output.end_line(1, 0),
                Op::Line(" ") => output.space(),
                Op::Line(text) => output.write(text),
                Op::Fill => {
                    let is_last = matches!(self.ops.get(index + 2), Some(Op::TrailingComma));
                    let needed = self.next_stop(index + 1) - self.next_stop(index);
                    match is_broken && output.column() + needed + usize::from(is_last) > WIDTH {
                        true => output.end_line(1, 0),
                        false => output.space(),
                    }
                }
                Op::Break(count) => output.end_line(count, 0),
                Op::Continuation => output.end_line(1, 1),
                Op::TrailingComma if is_broken => output.write(","),
                Op::Open(id) => {
                    broken.push(self.breaks(&self.groups[id], output.column(), is_broken))
                }
                Op::Close => _ = broken.pop(),
                Op::Indent if is_broken => output.level += 1,
                Op::Dedent if is_broken => output.level -= 1,
                Op::CommentSpace | Op::TrailingComma | Op::Indent | Op::Dedent => {}
            }
        }
        if output.pending != Pending::Start {
            output.text.push_str(line_end);
        }
    }
}

/// White space that is written only once something follows it.
#[derive(Clone, Copy, PartialEq)]
enum Pending {
    Start,
    Nothing,
    Space,
    CommentSpace,
    Lines { count: usize, extra_level: usize },
}

struct Output<'o> {
    text: &'o mut String,
    line_end: &'o str,
    column: usize,
    level: usize,
    pending: Pending,
}

impl Output<'_> {
    fn column(&self) -> usize {
        match self.pending {
            Pending::Start | Pending::Nothing | Pending::CommentSpace => self.column,
            Pending::Space => self.column + 1,
            Pending::Lines { extra_level, .. } => (self.level + extra_level) * INDENT.len(),
        }
    }

    fn space(&mut self) {
        if matches!(self.pending, Pending::Nothing | Pending::CommentSpace) {
            self.pending = Pending::Space;
        }
    }

    fn end_line(&mut self, more: u8, extra_level: usize) {
        let count = match self.pending {
            Pending::Start => return,
            Pending::Lines { count, .. } => count,
            Pending::Nothing | Pending::Space | Pending::CommentSpace => 0,
        };
        self.pending = Pending::Lines { count: count + usize::from(more), extra_level };
    }

    fn comment(&mut self, text: &str) {
        let column = self.column();
        self.write(text);
        self.column = column;
    }

    fn write(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        self.column = self.column();
        match std::mem::replace(&mut self.pending, Pending::Nothing) {
            Pending::Start | Pending::Nothing => {}
            Pending::Space | Pending::CommentSpace => self.text.push(' '),
            Pending::Lines { count, extra_level } => {
                self.text.extend(std::iter::repeat_n(self.line_end, count));
                self.text.extend(std::iter::repeat_n(INDENT, self.level + extra_level));
            }
        }
        self.text.push_str(text);
        self.column = match text.rsplit_once(['\n', '\r']) {
            Some((_, last_line)) => width(last_line),
            None => self.column + width(text),
        };
    }
}
