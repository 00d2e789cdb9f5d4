//! "Create a test for this function": one that compiles, and whose expected value is left as `_`
//! for the first run to offer.

use prova_messages::{Edit, editing as text};
use pulso_semantics::{Db, Decl, File, Param, Ty, declared_tests, signature};
use pulso_syntax::{line_end, quote};
use text_size::TextRange;

use super::imports::name_here;
use super::reaching::function_headed_at;
use crate::Analysis;
use crate::actions::{Action, Effect};
use crate::lines::past_comment;

/// How many types deep a sample value goes.
const DEEPEST_SAMPLE: usize = 4;

pub(crate) fn action(analysis: &Analysis, file: File, range: TextRange) -> Vec<Action> {
    let db = analysis.db();
    let Some(function) = function_headed_at(db, file, range) else { return Vec::new() };
    let name = function.qualified_name(db);
    let samples = Samples { db, file, missing: quote(&analysis.say(text::value_to_write())) };
    let lines = samples.body(function).into_iter().map(|line| format!("  {line}"));
    let head = format!("teste {} {{", quote(&free_title(db, file, &name)));
    let lines: Vec<_> = [String::new(), String::new(), head]
        .into_iter()
        .chain(lines)
        .chain(["}".to_owned()])
        .collect();
    let outermost = function.ancestors(db).last().unwrap_or(function);
    let end = past_comment(file.text(db), outermost.range(db).end());
    let edit = Edit::insert(end, lines.join(line_end(file.text(db))));
    let effect = Effect::Refactor { edits: vec![(file, edit)] };
    vec![Action { title: analysis.say(text::create_test(name)), effect }]
}

fn free_title(db: &dyn Db, file: File, name: &str) -> String {
    let is_free =
        |title: &String| declared_tests(db, file).iter().all(|it| it.decl.name(db) != title);
    let mut titles = [name.to_owned()].into_iter().chain((2..).map(|n| format!("{name} {n}")));
    titles.find(is_free).unwrap_or_default()
}

struct Samples<'db> {
    db: &'db dyn Db,
    file: File,
    /// The message of the `falhar` that stands for a value that cannot be made up.
    missing: String,
}

impl<'db> Samples<'db> {
    fn body(&self, function: Decl<'db>) -> Vec<String> {
        let db = self.db;
        let signature = signature(db, function);
        let type_args = vec![Ty::Int; signature.generics.len()];
        let mut call =
            format!("{}({})", function.name(db), self.arguments(&signature.params, &type_args, 0));
        let mut lines = Vec::new();
        if let Some(receiver) = signature.receiver.as_ref().map(|it| it.substitute(&type_args)) {
            let value = self.value(&receiver, 0);
            let is_evident = receiver.parts().is_empty() && !value.starts_with("falhar(");
            let annotation =
                if is_evident { String::new() } else { format!(": {}", receiver.display(db, &[])) };
            lines.push(format!("seja alvo{annotation} = {value}"));
            call = format!("alvo.{call}");
        }
        match (&signature.result, &signature.receiver) {
            (Ty::Unit, Some(_)) => lines.extend([call, "assert_eq(alvo, _)".to_owned()]),
            (Ty::Unit, None) => lines.push(format!("assert_eq(rodar(|| {call}).saida, _)")),
            (Ty::Never, _) => lines.push(format!("assert_eq(assert_erro(|| {call}).mensagem, _)")),
            _ => lines.push(format!("assert_eq({call}, _)")),
        }
        lines
    }

    /// One for each parameter without a default, by name after the first that has one.
    fn arguments(&self, params: &[Param<'db>], type_args: &[Ty<'db>], depth: usize) -> String {
        let positional = params.iter().take_while(|it| it.default.is_none()).count();
        let required = params.iter().enumerate().filter(|(_, param)| param.default.is_none());
        let written = required.map(|(index, param)| {
            let value = self.value(&param.ty.substitute(type_args), depth);
            if index < positional { value } else { format!("{}: {value}", param.name) }
        });
        Vec::from_iter(written).join(", ")
    }

    fn value(&self, ty: &Ty<'db>, depth: usize) -> String {
        let sample = (depth < DEEPEST_SAMPLE).then(|| self.sample(ty, depth + 1)).flatten();
        sample.unwrap_or_else(|| format!("falhar({})", self.missing))
    }

    fn sample(&self, ty: &Ty<'db>, depth: usize) -> Option<String> {
        let plain = match ty {
            Ty::Int => "0",
            Ty::Real => "0.0",
            Ty::Bool => "falso",
            Ty::Text => "\"\"",
            Ty::Range => "0..0",
            Ty::Unit => "()",
            Ty::List(_) => "[]",
            Ty::Set(_) => "conjunto()",
            Ty::Map(_) => "[:]",
            Ty::Optional(_) => "nulo",
            _ => return self.compound(ty, depth),
        };
        Some(plain.to_owned())
    }

    fn compound(&self, ty: &Ty<'db>, depth: usize) -> Option<String> {
        let db = self.db;
        if let Some((params, result)) = ty.as_function() {
            return Some(format!(
                "|{}| {}",
                vec!["_"; params.len()].join(", "),
                self.value(result, depth)
            ));
        }
        let instance = match ty {
            Ty::Tuple(items) => {
                return Some(format!(
                    "({})",
                    Vec::from_iter(items.iter().map(|it| self.value(it, depth))).join(", ")
                ));
            }
            Ty::Record(instance) | Ty::Enum(instance) => instance,
            _ => return None,
        };
        let (name, signature) =
            (name_here(db, self.file, instance.decl)?, signature(db, instance.decl));
        let arguments = |params| self.arguments(params, &instance.type_args, depth);
        Some(match signature.variants.iter().min_by_key(|variant| variant.fields.len()) {
            Some(variant) if variant.fields.is_empty() => format!("{name}.{}", variant.name),
            Some(variant) => format!("{name}.{}({})", variant.name, arguments(&variant.fields)),
            None => format!("{name}({})", arguments(&signature.params)),
        })
    }
}
