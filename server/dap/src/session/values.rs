//! How a value is shown, and how the client refers to one that it can expand.

use std::rc::Rc;

use cadencia_vm::{GlobalId, Shape, Step, Value, View, Vm};
use serde_json::json;

use crate::evaluate::Evaluator;

/// How much of a value fits beside its name.
pub(super) const LONGEST_SUMMARY: usize = 200;
/// How much is shown of a value that the user asked for.
pub(super) const LONGEST_TEXT: usize = 64 << 10;

#[derive(Clone)]
pub(super) enum Handle {
    /// Of the frame at this depth.
    Locals(usize),
    Globals(usize),
    Failure,
    Value(Path),
}

/// The way to a value. It is followed anew for each request, so it sees later edits.
#[derive(Clone)]
pub(super) struct Path {
    /// Of the frame that it was reached from.
    pub depth: usize,
    pub root: Root,
    /// The index of the child to take at each level.
    pub children: Vec<usize>,
    /// Source text for it, if there is any.
    pub expression: Option<String>,
}

#[derive(Clone)]
pub(super) enum Root {
    Local(usize),
    Global(GlobalId),
    /// The copy that an expression gave.
    Result(Rc<Value>),
}

impl Path {
    pub fn new(depth: usize, root: Root, expression: &str) -> Self {
        Self { depth, root, children: Vec::new(), expression: Some(expression.to_owned()) }
    }

    pub fn follow<'a>(&'a self, vm: &'a Vm) -> Option<View<'a>> {
        let root = match &self.root {
            Root::Local(index) => vm.variables(self.depth).get(*index)?.2,
            Root::Global(global) => vm.global(*global)?,
            Root::Result(value) => value.view(),
        };
        self.children
            .iter()
            .try_fold(root, |view, &index| Some(content(view).children().nth(index)?.1))
    }

    /// The children of `view`, which this leads to, from index `start` on, each with its name.
    pub fn children<'a>(
        &'a self,
        mut view: View<'a>,
        start: usize,
    ) -> impl Iterator<Item = (String, Path, View<'a>)> {
        let mut parent = self.expression.clone();
        while let Some(inner) = present(view) {
            (view, parent) = (inner, parent.map(|it| it + "!"));
        }
        let parent = parent.filter(|_| !matches!(view.shape(), Shape::Set | Shape::Variant(_)));
        view.children().skip(start).zip(start..).map(move |((step, child), index)| {
            let (name, suffix) = match step {
                Step::Index(index) => (format!("[{index}]"), Some(format!("[{index}]"))),
                Step::Position(index) => (index.to_string(), Some(format!(".{index}"))),
                Step::Field(name) => (name.to_owned(), Some(format!(".{name}"))),
                Step::Key(key) => {
                    let name = format!("[{}]", key.repr(LONGEST_SUMMARY));
                    (name.clone(), Some(name).filter(|name| name.len() < LONGEST_SUMMARY))
                }
                Step::Content => (String::new(), None),
            };
            let expression =
                parent.as_ref().zip(suffix).map(|(parent, suffix)| format!("{parent}{suffix}"));
            let children = self.children.iter().copied().chain([index]).collect();
            (name, Path { depth: self.depth, root: self.root.clone(), children, expression }, child)
        })
    }
}

fn present(view: View<'_>) -> Option<View<'_>> {
    (view.shape() == Shape::Present).then(|| view.children().next())?.map(|(_, inner)| inner)
}

/// An optional expands straight to the children of what it holds.
pub(super) fn content(view: View<'_>) -> View<'_> {
    present(view).map_or(view, content)
}

/// Whether its children are fetched a page at a time.
pub(super) fn is_indexed(view: View<'_>) -> bool {
    matches!(content(view).shape(), Shape::List | Shape::Set | Shape::Map)
}

/// The fields that a variable, a result and a new value have in common. It gives out a handle if
/// there is something to expand.
pub(super) fn expandable(
    view: View<'_>,
    path: Path,
    evaluator: &Evaluator<'_>,
    handles: &mut Vec<Handle>,
) -> serde_json::Value {
    let mut fields = json!({ "type": evaluator.type_name(view), "variablesReference": 0 });
    let count = content(view).child_count();
    if count > 0 {
        handles.push(Handle::Value(path));
        fields["variablesReference"] = handles.len().into();
        fields[if is_indexed(view) { "indexedVariables" } else { "namedVariables" }] = count.into();
    }
    fields
}
