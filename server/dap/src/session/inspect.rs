//! The call stack and the variables of a stopped program.

use cadencia_vm::{Frame, GlobalId, Shape, View};
use prova_messages::{Message, debugger as say};
use serde_json::{Value, json};

use super::Session;
use super::values::{Handle, LONGEST_SUMMARY, LONGEST_TEXT, Path, Root, expandable, is_indexed};
use crate::client::merged;
use crate::evaluate::unshadowed;
use crate::protocol::{Answer, Scopes, StackTrace, Variables};

/// The most children that a client gets when it does not ask for a page.
const UNPAGED: usize = 10_000;

/// A variable or a child of one. A global that is not initialised yet has no value.
pub(super) type Member<'a> = (String, Path, Option<View<'a>>);

impl Session<'_, '_> {
    pub(super) fn stack_trace(&self, page: StackTrace) -> Answer {
        let vm = self.timeline()?.machine.vm();
        let describe = |frame: Frame| {
            let name = vm.image().function_name(frame.function);
            let place = self.program.span(frame.site).map(|span| self.adapter.client.place(&span));
            let unplaced = json!({ "id": frame.depth + 1, "name": name, "line": 0, "column": 0 });
            merged(unplaced, place.unwrap_or_default())
        };
        let levels = if page.levels == 0 { usize::MAX } else { page.levels };
        let frames: Vec<_> =
            vm.frames().skip(page.start_frame).take(levels).map(describe).collect();
        Ok(json!({ "stackFrames": frames, "totalFrames": vm.frames().count() }))
    }

    /// The frame with an id, or the innermost.
    pub(super) fn frame(&self, id: Option<usize>) -> Answer<Frame> {
        let mut frames = self.timeline()?.machine.vm().frames();
        frames
            .find(|frame| id.is_none_or(|id| id == frame.depth + 1))
            .ok_or_else(say::no_such_frame)
    }

    pub(super) fn scopes(&mut self, Scopes { frame_id }: Scopes) -> Answer {
        let depth = self.frame(Some(frame_id))?.depth;
        let has_failure = !self.compared_values().is_empty();
        let mut scope = |name: Message, handle: Handle| {
            self.handles.push(handle);
            let name = self.adapter.client.text(&name);
            json!({ "name": name, "variablesReference": self.handles.len(), "expensive": false })
        };
        let locals = scope(say::locals(), Handle::Locals(depth));
        let mut scopes = vec![merged(locals, json!({ "presentationHint": "locals" }))];
        scopes.push(scope(say::globals(), Handle::Globals(depth)));
        if has_failure {
            scopes.push(scope(say::failure(), Handle::Failure));
        }
        Ok(json!({ "scopes": scopes }))
    }

    pub(super) fn handle_of(&self, reference: usize) -> Answer<Handle> {
        let handle = reference.checked_sub(1).and_then(|index| self.handles.get(index));
        handle.cloned().ok_or_else(say::no_such_variable)
    }

    pub(super) fn variables(&mut self, page: Variables) -> Answer {
        let handle = self.handle_of(page.variables_reference)?;
        if let Handle::Failure = handle {
            let plain =
                |(name, value)| json!({ "name": name, "value": value, "variablesReference": 0 });
            return Ok(
                json!({ "variables": Vec::from_iter(self.compared_values().into_iter().map(plain)) }),
            );
        }
        let mut handles = std::mem::take(&mut self.handles);
        let variables = self.page(&handle, &page, &mut handles);
        self.handles = handles;
        Ok(json!({ "variables": variables? }))
    }

    fn page(
        &self,
        handle: &Handle,
        page: &Variables,
        handles: &mut Vec<Handle>,
    ) -> Answer<Vec<Value>> {
        let (vm, client) = (self.timeline()?.machine.vm(), &self.adapter.client);
        let is_indexed =
            matches!(handle, Handle::Value(path) if path.follow(vm).is_some_and(is_indexed));
        if page.filter.as_ref().is_some_and(|filter| (filter == "indexed") != is_indexed) {
            return Ok(Vec::new());
        }
        let note = |name: &str, message: Message| json!({ "name": name, "value": client.text(&message), "variablesReference": 0 });
        let describe = |(name, path, view): Member| {
            let Some(view) = view else {
                let mut variable = note(&name, say::not_initialised());
                if let Root::Global(global) = path.root
                    && let Some(ty) = self.evaluator.global_type_name(global)
                {
                    variable["type"] = ty.into();
                }
                return variable;
            };
            let longest =
                if matches!(view.shape(), Shape::Text(_)) { LONGEST_TEXT } else { LONGEST_SUMMARY };
            let mut variable = json!({ "name": name, "value": view.repr(longest) });
            if let Some(expression) = &path.expression {
                variable["evaluateName"] = expression.as_str().into();
            }
            merged(variable, expandable(view, path, &self.evaluator, handles))
        };
        let mut members = self.members(handle, page.start)?;
        let count = if page.count == 0 { UNPAGED } else { page.count };
        let mut variables: Vec<_> = members.by_ref().take(count).map(describe).collect();
        if page.count == 0 && members.next().is_some() {
            variables.push(note("…", say::more_items(UNPAGED)));
        }
        Ok(variables)
    }

    /// What a handle holds, from index `start` on.
    pub(super) fn members<'a>(
        &'a self,
        handle: &'a Handle,
        start: usize,
    ) -> Answer<Box<dyn Iterator<Item = Member<'a>> + 'a>> {
        let vm = self.timeline()?.machine.vm();
        Ok(match *handle {
            Handle::Locals(depth) => {
                let variables = vm.variables(depth);
                Box::new(unshadowed(&variables).into_iter().skip(start).map(move |index| {
                    let (name, _, view) = variables[index];
                    (name.to_owned(), Path::new(depth, Root::Local(index), name), Some(view))
                }))
            }
            Handle::Globals(depth) => Box::new(self.globals(depth)?.into_iter().skip(start).map(
                move |(label, global, name)| {
                    (label, Path::new(depth, Root::Global(global), name), vm.global(global))
                },
            )),
            Handle::Value(ref path) => {
                let view = path.follow(vm).ok_or_else(say::no_such_variable)?;
                Box::new(
                    path.children(view, start).map(|(name, path, view)| (name, path, Some(view))),
                )
            }
            Handle::Failure => Box::new(std::iter::empty()),
        })
    }

    /// The project's globals with their labels and names: those of the frame's file, and then those
    /// of other files that have been used.
    fn globals(&self, depth: usize) -> Answer<Vec<(String, GlobalId, &str)>> {
        let (vm, here) = (self.timeline()?.machine.vm(), self.frame(Some(depth + 1))?.site.file);
        let image = self.program.image();
        let mut globals: Vec<_> = image.globals().map(|it| (image.origin(it.2), it)).collect();
        globals.sort_by_key(|(origin, _)| (origin.file != here, origin.file, origin.offset));
        let labelled = globals.into_iter().filter_map(|(origin, (global, name, _))| {
            let file = image.file(origin.file);
            let label = match origin.file == here {
                true => name.to_owned(),
                false if file.is_library || vm.global(global).is_none() => return None,
                false => format!("{name} ({})", file.path),
            };
            Some((label, global, name))
        });
        Ok(labelled.collect())
    }
}
