//! The verifier. Slots are untagged, so without it a compiler's bug could become a wrong answer.
//!
//! It proves that control stays inside each function, that slots stay inside its frame, and that
//! every slot is read as the kind that all paths wrote. The collector's maps come from the same
//! analysis, so this also proves that they hold every reference that is used later, and no other
//! word. Which fields an object has is left to the bounds checks and the stress mode.

use super::effects::Body;
use super::flow::{Graph, Kinds};
use super::image::{FunctionId, Image, part};
use super::instruction::Op;
use super::types::TypeId;

/// A label, and what is wrong there.
type Fault = (usize, String);

impl Image {
    /// Checks every function, and describes the first fault. Debug builds do so when linking.
    pub fn verify(&self) -> Result<(), String> {
        for id in (0..self.functions.len() as u32).map(FunctionId) {
            if self.code_of(id).is_empty() {
                return Err(format!("function {} has no code", id.0));
            }
            verify(&Body::placed(self, id)).map_err(|(label, problem)| {
                let name = self.function_name(id);
                format!("bad bytecode at {label} of `{name}`: {problem}\n{}", self.disassemble(id))
            })?;
        }
        Ok(())
    }
}

fn verify(body: &Body<'_>) -> Result<(), Fault> {
    for label in 0..body.code.len() {
        check_form(body, label).map_err(|problem| (label, problem.to_owned()))?;
    }
    for handler in body.handlers {
        let end = body.code.len() as u32;
        let covers = &handler.covers;
        if covers.start > covers.end || covers.end > end || handler.target >= end {
            return Err((0, "a handler lies outside the code".into()));
        }
        if usize::from(handler.dst) + 2 > body.frame_size {
            return Err((handler.target as usize, "the error lies outside the frame".into()));
        }
    }
    check_kinds(body)
}

fn check_form(body: &Body<'_>, label: usize) -> Result<(), &'static str> {
    let op = body.code[label];
    if body.target(op).is_some_and(|target| target as usize >= body.code.len()) {
        return Err("it jumps out of the function");
    }
    let mut fits = true;
    body.slots(&mut { op }, |slot, _, run| {
        fits &= run.width() == 0 || usize::from(*slot) + run.width() <= body.frame_size;
    });
    let returned = match op {
        Op::Return { count, .. } => Some(usize::from(count)),
        Op::ReturnNothing {} => Some(0),
        Op::ReturnWord { .. } => Some(1),
        Op::ReturnPair { .. } => Some(2),
        _ => None,
    };
    let are_jumps = |ops: &[Op]| ops.iter().all(|op| matches!(op, Op::Jump { .. }));
    match op {
        _ if !fits => Err("a slot lies outside the frame"),
        _ if returned.is_some_and(|count| count != body.result().len()) => {
            Err("it returns the wrong number of slots")
        }
        Op::Switch { count, .. }
            if !body.code[label + 1..].get(..count.into()).is_some_and(are_jumps) =>
        {
            Err("the switch lacks its jumps")
        }
        _ => Ok(()),
    }
}

fn check_kinds(body: &Body<'_>) -> Result<(), Fault> {
    let graph = Graph::new(body);
    for (block, kinds) in graph.blocks.iter().zip(Kinds::of_blocks(body, &graph)) {
        let Some(mut kinds) = kinds else { continue };
        for label in block.labels.clone() {
            let op = body.code[label];
            let mut fault = None;
            body.reads(op, |slot, kind| {
                if !kinds.allows(slot, kind) {
                    let wanted = kind.map_or("initialised".into(), |kind| format!("{kind:?}"));
                    fault = Some((label, format!("r{slot} is not {wanted} on every path")));
                }
            });
            fault.map_or(Ok(()), Err)?;
            if matches!(op, Op::Statement {}) {
                check_variables(body, label, &kinds)?;
            }
            if label + 1 == body.code.len() && op.falls_through() {
                return Err((label, "control runs off the end".into()));
            }
            kinds.step(body, op);
        }
    }
    Ok(())
}

fn check_variables(body: &Body<'_>, label: usize, kinds: &Kinds) -> Result<(), Fault> {
    let image = body.image;
    let variables = part(&image.variables, &image.function(body.function).variables);
    // The latest few, so that the cost stays linear. Each is among them when it is new.
    let started = variables.partition_point(|variable| variable.scope.start as usize <= label);
    for variable in variables[..started].iter().rev().take(32) {
        let mut slots =
            (usize::from(variable.slot)..).zip(&image.types.value(TypeId(variable.ty)).kinds);
        if variable.scope.contains(&(label as u32))
            && !slots.all(|(slot, kind)| kinds.allows(slot, Some(*kind)))
        {
            return Err((label, format!("`{}` is in scope without a value", variable.name)));
        }
    }
    Ok(())
}
