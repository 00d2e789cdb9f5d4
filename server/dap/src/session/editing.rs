//! Evaluating what the user types, and setting variables.
//!
//! A watch or a hover never changes the program. The debug console may, as an edit that going back
//! undoes.

use cadencia_vm::{Frame, Value};
use prova_messages::debugger as say;
use serde_json::json;

use super::Session;
use super::values::{LONGEST_SUMMARY, LONGEST_TEXT, Path, Root, expandable};
use crate::client::merged;
use crate::evaluate::{Expects, Question, unshadowed};
use crate::protocol::{Answer, Evaluate, SetVariable};

impl Session<'_, '_> {
    /// While a program runs, what is typed in the debug console is its input.
    pub(super) fn type_input(&mut self, Evaluate { expression, context, .. }: Evaluate) -> Answer {
        let is_typed = context.is_none_or(|context| context == "repl");
        let is_taken =
            is_typed && self.timeline.as_mut().is_some_and(|it| it.outside.type_line(&expression));
        is_taken
            .then(|| json!({ "result": "", "variablesReference": 0 }))
            .ok_or_else(say::not_stopped)
    }

    pub(super) fn evaluate(
        &mut self,
        Evaluate { expression, frame_id, context }: Evaluate,
    ) -> Answer {
        let (frame, text) = (self.frame(frame_id)?, expression.trim());
        let value = match context.as_deref() {
            Some("repl") => self.execute(frame, self.command(frame, text)?)?,
            _ => {
                let timeline = self.timeline.as_mut().ok_or_else(say::not_stopped)?;
                let question = Question { text: text.into(), expects: Expects::Anything };
                self.evaluator.observe(
                    timeline.machine.vm_mut(),
                    frame,
                    question,
                    &mut timeline.outside,
                )?
            }
        };
        let is_brief = matches!(context.as_deref(), Some("watch" | "variables"));
        let result = json!({ "result": value.view().repr(if is_brief { LONGEST_SUMMARY } else { LONGEST_TEXT }) });
        let path = Path::new(frame.depth, Root::Result(value.clone().into()), &format!("({text})"));
        Ok(merged(result, expandable(value.view(), path, &self.evaluator, &mut self.handles)))
    }

    /// What a line of the console asks for: it may also be an assignment.
    fn command(&self, frame: Frame, text: &str) -> Answer<Question> {
        let variables = self.timeline()?.machine.vm().variables(frame.depth);
        let assignment = |index: usize| {
            let name = variables[index].0;
            let (operator, value) = text.strip_prefix(name)?.split_once('=')?;
            let text = match operator.trim() {
                "" if !value.starts_with(['=', '>']) => value.to_owned(),
                operator @ ("+" | "-" | "*" | "/" | "%") => format!("{name} {operator} ({value})"),
                _ => return None,
            };
            Some(Question { text, expects: Expects::Variable(index) })
        };
        let as_block = || Question { text: format!("{{ {text}\n}}"), expects: Expects::Anything };
        Ok(unshadowed(&variables).into_iter().find_map(assignment).unwrap_or_else(as_block))
    }

    /// Evaluates in the program itself. What fails leaves no trace.
    fn execute(&mut self, frame: Frame, question: Question) -> Answer<Value> {
        let timeline = self.timeline.as_mut().ok_or_else(say::not_stopped)?;
        let assigns = matches!(question.expects, Expects::Variable(_));
        let snippet = self.evaluator.compile(timeline.machine.vm(), frame, question)?;
        if snippet.is_harmless && !assigns {
            return self.evaluator.run(
                timeline.machine.vm_mut(),
                frame,
                &snippet,
                &mut timeline.outside,
            );
        }
        let mut edited = timeline.machine.clone();
        let value = self.evaluator.run(edited.vm_mut(), frame, &snippet, &mut timeline.outside)?;
        timeline.machine = edited;
        timeline.record_edit();
        self.adapter.breakpoints.forget_hits_after(timeline.machine.moment().statement);
        Ok(value)
    }

    pub(super) fn set_variable(&mut self, request: SetVariable) -> Answer {
        let handle = self.handle_of(request.variables_reference)?;
        let member = self.members(&handle, 0)?.find(|(name, ..)| *name == request.name);
        let (_, mut path, _) = member.ok_or_else(say::no_such_variable)?;
        let frame = self.frame(Some(path.depth + 1))?;
        let target = path.expression.as_deref().ok_or_else(say::cannot_be_set)?;
        let assignment = format!("{{ {target} = {}\n{target} }}", request.value);
        let question = match path.root {
            Root::Local(index) if path.children.is_empty() => {
                Question { text: request.value, expects: Expects::Variable(index) }
            }
            Root::Global(global) => {
                let found = self.program.image().globals().find(|it| it.0 == global);
                let (_, _, initialiser) = found.ok_or_else(say::no_such_variable)?;
                Question { text: assignment, expects: Expects::Beside(initialiser) }
            }
            _ => Question { text: assignment, expects: Expects::Anything },
        };
        let value = self.execute(frame, question)?;
        if let Root::Result(_) = path.root {
            (path.root, path.children) = (Root::Result(value.clone().into()), Vec::new());
        }
        let shown = json!({ "value": value.view().repr(LONGEST_SUMMARY) });
        Ok(merged(shown, expandable(value.view(), path, &self.evaluator, &mut self.handles)))
    }
}
