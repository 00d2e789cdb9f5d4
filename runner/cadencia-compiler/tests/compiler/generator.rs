//! Writes random Pulso programs that are well typed, always end, and print much of what they do.

use std::fmt;

use fastrand::Rng;

const PRELUDE: &str = "
registro Caixa<T> {
  n: Inteiro = eco(7)
  valor: T
  funcao trocar(novo: T) -> T { seja antigo = isto.valor; isto.valor = novo; antigo }
}
enum Talvez<T> { Nada, Vazia, Um(valor: T), Dois(n: Inteiro, valor: T) }
funcao eco<T>(x: T) -> T { imprimir(x); x }
funcao primeiro<A, B>(a: A, b: B) -> A { a }
seja CONSTANTE = 6 * 7
var contador = eco(0)
";

#[derive(Clone, PartialEq)]
enum Type {
    Int,
    Real,
    Bool,
    Text,
    Unit,
    Range,
    List(Box<Type>),
    Map(Box<Type>),
    Optional(Box<Type>),
    Pair(Box<Type>, Box<Type>),
    Record(Box<Type>),
    Enum(Box<Type>),
    Function(Box<Type>),
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => write!(f, "Inteiro"),
            Self::Real => write!(f, "Real"),
            Self::Bool => write!(f, "Logico"),
            Self::Text => write!(f, "Texto"),
            Self::Unit => write!(f, "Vazio"),
            Self::Range => write!(f, "Intervalo"),
            Self::List(item) => write!(f, "Lista<{item}>"),
            Self::Map(value) => write!(f, "Mapa<Inteiro, {value}>"),
            Self::Optional(inner) => write!(f, "({inner})?"),
            Self::Pair(a, b) => write!(f, "({a}, {b})"),
            Self::Record(inner) => write!(f, "Caixa<{inner}>"),
            Self::Enum(inner) => write!(f, "Talvez<{inner}>"),
            Self::Function(result) => write!(f, "funcao(Inteiro) -> {result}"),
        }
    }
}

impl Type {
    fn wrapped(&self, wrap: fn(Box<Self>) -> Self) -> Self {
        wrap(Box::new(self.clone()))
    }

    fn has_order(&self) -> bool {
        match self {
            Self::Map(_) | Self::Function(_) | Self::Range | Self::Unit => false,
            Self::List(it) | Self::Optional(it) | Self::Record(it) | Self::Enum(it) => {
                it.has_order()
            }
            Self::Pair(a, b) => a.has_order() && b.has_order(),
            _ => true,
        }
    }
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_mutable: bool,
}

struct Generator {
    rng: Rng,
    scope: Vec<Variable>,
    /// The name, the parameter and the result of each function so far.
    functions: Vec<(String, Type, Type)>,
    names: usize,
    result: Type,
    is_in_loop: bool,
}

pub fn program(seed: u64) -> String {
    let counter = Variable { name: "contador".into(), ty: Type::Int, is_mutable: true };
    let (rng, scope, functions) = (Rng::with_seed(seed), vec![counter], Vec::new());
    let mut it =
        Generator { rng, scope, functions, names: 0, result: Type::Unit, is_in_loop: false };
    let (mut text, mut calls) = (PRELUDE.to_owned(), String::new());
    for number in 0..4 {
        let (name, param, result) = (format!("f{number}"), it.ty(2), it.ty(2));
        let argument = it.expr(&param, 0);
        let (param_name, body) = it.function_body(&param, &result, 3);
        text += &format!("funcao {name}({param_name}: {param}) -> {result} {body}\n");
        calls += &format!("tente {{ imprimir({name}({argument})) }} capture e {{ imprimir(e) }}\n");
        it.functions.push((name, param, result));
    }
    format!("{text}funcao principal() {{\npara _ em 0..2 {{\n{calls}}}\n}}\n")
}

impl Generator {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn ty(&mut self, depth: u32) -> Type {
        use Type::{
            Bool, Enum, Function, Int, List, Map, Optional, Range, Real, Record, Text, Unit,
        };
        match self.rng.u32(..if depth == 0 { 4 } else { 8 }) {
            0..4 => {
                self.pick(&[Int, Int, Int, Int, Real, Real, Bool, Bool, Text, Text, Unit, Range])
            }
            4 => Type::Pair(self.ty(depth - 1).into(), self.ty(depth - 1).into()),
            _ => self
                .ty(depth - 1)
                .wrapped(self.pick(&[List, List, Map, Optional, Optional, Record, Enum, Function])),
        }
    }

    fn declare(&mut self, ty: &Type, is_mutable: bool) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.scope.push(Variable { name: name.clone(), ty: ty.clone(), is_mutable });
        name
    }

    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.scope.len(), self.result.clone(), self.is_in_loop);
        let written = write(self);
        self.scope.truncate(outer.0);
        (self.result, self.is_in_loop) = (outer.1, outer.2);
        written
    }

    /// The name of the parameter, and the block.
    fn function_body(&mut self, param: &Type, result: &Type, depth: u32) -> (String, String) {
        // A closure that could reach a function through a variable could reach itself.
        let outer = self.scope.clone();
        self.scope.retain(|it| !it.ty.to_string().contains("funcao"));
        let written = self.scoped(|it| {
            (it.result, it.is_in_loop) = (result.clone(), false);
            (it.declare(param, false), it.block(result, depth))
        });
        self.scope = outer;
        written
    }

    fn block(&mut self, ty: &Type, depth: u32) -> String {
        self.scoped(|it| {
            let count = it.rng.u32(..=2 * depth);
            let statements: String = (0..count).map(|_| it.statement(depth - 1) + "\n").collect();
            format!("{{\n{statements}{}\n}}", it.expr(ty, depth.saturating_sub(1)))
        })
    }

    fn statement(&mut self, depth: u32) -> String {
        let ty = self.ty(2);
        match self.rng.u32(..14) {
            0..3 => {
                let (value, is_mutable) = (self.expr(&ty, depth), self.rng.bool());
                let keyword = if is_mutable { "var" } else { "seja" };
                format!("{keyword} {}: {ty} = {value}", self.declare(&ty, is_mutable))
            }
            3 => {
                let value = self.expr(&Type::Pair(ty.clone().into(), Type::Int.into()), depth);
                format!(
                    "var ({}, {}) = {value}",
                    self.declare(&ty, true),
                    self.declare(&Type::Int, true)
                )
            }
            4..8 => self.assignment(depth),
            8 | 9 => format!("imprimir({})", self.pick(&self.scope.clone()).name),
            10 | 11 => self.repetition(&ty, depth),
            12 => {
                let leave = match self.is_in_loop && self.rng.bool() {
                    true => self.pick(&["pare", "continue"]).to_owned(),
                    false => format!("retorne {}", self.expr(&self.result.clone(), depth)),
                };
                format!("se {} && contador % 3 == 1 {{ {leave} }}", self.expr(&Type::Bool, depth))
            }
            _ => format!("tente {} capture e {{ imprimir(e) }}", self.block(&ty, depth)),
        }
    }

    fn assignment(&mut self, depth: u32) -> String {
        let (target, ty) = self.target(depth);
        let operator = match ty {
            Type::Int | Type::Real => self.pick(&["=", "=", "+=", "-=", "*=", "%="]),
            _ => "=",
        };
        if self.rng.u32(..5) > 0 {
            return format!("{target} {operator} {}", self.expr(&ty, depth));
        }
        let (other, other_ty) = self.target(depth);
        format!(
            "({target}, {other}) = ({}, {})",
            self.expr(&ty, depth),
            self.expr(&other_ty, depth)
        )
    }

    fn target(&mut self, depth: u32) -> (String, Type) {
        let Variable { name, ty, is_mutable } = self.pick(&self.scope.clone());
        match ty {
            _ if is_mutable && self.rng.u32(..4) > 0 => (name, ty),
            Type::List(item) | Type::Map(item) => {
                (format!("{name}[{} & 1]", self.expr(&Type::Int, depth)), *item)
            }
            Type::Record(inner) => (format!("{name}.valor"), *inner),
            _ => ("contador".into(), Type::Int),
        }
    }

    fn repetition(&mut self, ty: &Type, depth: u32) -> String {
        let head = match self.rng.u32(..6) {
            0 => (self.expr(&ty.wrapped(Type::List), depth), ty.clone()),
            1 => (
                self.expr(&ty.wrapped(Type::Map), depth),
                Type::Pair(Type::Int.into(), ty.clone().into()),
            ),
            2 => (format!("{}.fatia(0, 3)", self.expr(&Type::Text, depth)), Type::Text),
            3 => (self.expr(&Type::Range, depth), Type::Int),
            4 => (self.range(depth), Type::Int),
            _ => (String::new(), Type::Int),
        };
        self.scoped(|it| {
            let name = it.declare(&head.1, false);
            it.is_in_loop = true;
            let body = it.block(&Type::Unit, depth);
            match &*head.0 {
                "" => format!("var {name} = 0\nenquanto {name} < 3 {{ {name} += 1\n{body} }}"),
                over => format!("para {name} em {over} {body}"),
            }
        })
    }

    fn range(&mut self, depth: u32) -> String {
        let (start, end) = (self.expr(&Type::Int, depth), self.expr(&Type::Int, depth));
        format!("({start} % 2){}({end} % 4)", self.pick(&["..", "..="]))
    }

    /// An operand of any operator, whose type needs no context.
    fn expr(&mut self, ty: &Type, depth: u32) -> String {
        let visible: Vec<_> = self.scope.iter().filter(|it| it.ty == *ty).cloned().collect();
        if !visible.is_empty() && self.rng.u32(..=depth + 1) <= u32::from(self.rng.bool()) {
            return self.pick(&visible).name;
        }
        match depth.checked_sub(1) {
            None => self.construction(ty, 0),
            Some(depth) if self.rng.bool() => self.operation(ty, depth),
            Some(depth) => self.derivation(ty, depth),
        }
    }

    fn construction(&mut self, ty: &Type, depth: u32) -> String {
        let typed = |value: String| format!("({{ seja t: {ty} = {value}; t }})");
        let choice = self.rng.u32(..8);
        match ty {
            Type::Int if self.rng.u32(..30) == 0 => {
                self.pick(&["INTEIRO_MAX", "INTEIRO_MIN", "0"]).into()
            }
            Type::Int => self.pick(&["1", "2", "3", "5", "8", "(-1)", "(-4)", "CONSTANTE"]).into(),
            Type::Real => self.pick(&["0.0", "1.5", "(-2.25)", "PI", "(0.0 / 0.0)"]).into(),
            Type::Bool => self.pick(&["verdadeiro", "falso"]).into(),
            Type::Text => {
                self.pick(&["\"\"", "\"a\"", "\"ação\"", "\"um texto mais comprido\""]).into()
            }
            Type::Unit => "()".into(),
            Type::Range => format!("({}..{})", self.rng.i32(-1..2), self.rng.i32(0..4)),
            Type::List(_) if choice == 0 => typed("[]".into()),
            Type::List(item) => format!("[{}, {}]", self.expr(item, depth), self.expr(item, depth)),
            Type::Map(value) => {
                format!("[1: {}, 0: {}]", self.expr(value, depth), self.expr(value, depth))
            }
            Type::Optional(_) if choice < 2 => typed("nulo".into()),
            Type::Optional(inner) => typed(self.expr(inner, depth)),
            Type::Pair(a, b) => format!("({}, {})", self.expr(a, depth), self.expr(b, depth)),
            Type::Record(inner) if choice < 4 => {
                format!("Caixa(valor: {})", self.expr(inner, depth))
            }
            Type::Record(inner) => {
                format!(
                    "Caixa(valor: {}, n: {})",
                    self.expr(inner, depth),
                    self.expr(&Type::Int, depth)
                )
            }
            Type::Enum(_) if choice < 2 => {
                typed(self.pick(&["Talvez.Nada", "Talvez.Vazia"]).into())
            }
            Type::Enum(inner) if choice < 5 => format!("Talvez.Um({})", self.expr(inner, depth)),
            Type::Enum(inner) => format!(
                "Talvez.Dois({}, {})",
                self.expr(&Type::Int, depth),
                self.expr(inner, depth)
            ),
            Type::Function(result) => {
                let (param, body) = self.function_body(&Type::Int, result, depth);
                format!("(|{param}: Inteiro| -> {result} {body})")
            }
        }
    }

    /// What is particular to `ty`.
    fn operation(&mut self, ty: &Type, depth: u32) -> String {
        let other = self.ty(1);
        let mut binary = |ty: &Type, operators: &[&str]| {
            format!("({} {} {})", self.expr(ty, depth), self.pick(operators), self.expr(ty, depth))
        };
        match (ty, &other) {
            (Type::Int, Type::Text | Type::List(_) | Type::Map(_)) => {
                format!("{}.tamanho()", self.expr(&other, depth))
            }
            (Type::Int, Type::Bool) => {
                format!("({}{})", self.pick(&["-", "~"]), self.expr(ty, depth))
            }
            (Type::Int, _) => binary(ty, &["+", "+", "-", "-", "*", "/", "%", "&", "|", "^", ">>"]),
            (Type::Real, Type::Int) => format!("{}.real()", self.expr(&other, depth)),
            (Type::Real, _) => binary(ty, &["+", "-", "*", "/", "%"]),
            (Type::Bool, Type::Bool) => binary(ty, &["&&", "||", "&& !", "|| !"]),
            (Type::Bool, _) if other.has_order() => {
                binary(&other, &["==", "!=", "<", "<=", ">", ">="])
            }
            (Type::Bool, _) => binary(&other, &["==", "!="]),
            (Type::Text, Type::Text) => binary(ty, &["+"]) + ".fatia(0, 30)",
            (Type::Text, _) => {
                format!("\"<${{{}}}>\".fatia(0, 30)", self.pick(&self.scope.clone()).name)
            }
            (Type::Range, _) => {
                format!("({}){}", self.range(depth), self.pick(&["", ".invertido()", ".passo(2)"]))
            }
            (Type::List(_), Type::Int) => binary(ty, &["+"]) + ".fatia(1, 4)",
            (Type::List(item), Type::Bool | Type::Text) => {
                format!("(0..3).mapear({})", self.expr(&item.wrapped(Type::Function), depth))
            }
            (Type::Optional(inner), Type::Int) => {
                format!(
                    "{}.obter({})",
                    self.expr(&inner.wrapped(Type::Map), depth),
                    self.expr(&other, depth)
                )
            }
            _ => self.construction(ty, depth),
        }
    }

    /// What gives a value of any type.
    fn derivation(&mut self, ty: &Type, depth: u32) -> String {
        let other = self.ty(1);
        let callable: Vec<_> = self.functions.iter().filter(|it| it.2 == *ty).cloned().collect();
        match self.rng.u32(..14) {
            0 => format!("eco({})", self.expr(ty, depth)),
            1 => format!("({})", self.block(ty, depth + 1)),
            2 => {
                let condition = self.expr(&Type::Bool, depth);
                format!(
                    "(se {condition} {} senao {})",
                    self.block(ty, depth),
                    self.block(ty, depth)
                )
            }
            3 => {
                format!("(tente {} capture _ {})", self.block(ty, depth + 1), self.block(ty, depth))
            }
            4 => format!(
                "({} ?? {})",
                self.expr(&ty.wrapped(Type::Optional), depth),
                self.expr(ty, depth)
            ),
            5 => format!(
                "{}[{} & 1]",
                self.expr(&ty.wrapped(Type::List), depth),
                self.expr(&Type::Int, depth)
            ),
            6 => format!("({}.1)", self.expr(&Type::Pair(other.into(), ty.clone().into()), depth)),
            7 => format!(
                "{}.trocar({})",
                self.expr(&ty.wrapped(Type::Record), depth),
                self.expr(ty, depth)
            ),
            8 => format!(
                "{}({})",
                self.expr(&ty.wrapped(Type::Function), depth),
                self.expr(&Type::Int, depth)
            ),
            9 => format!("primeiro(b: {}, a: {})", self.expr(&other, depth), self.expr(ty, depth)),
            10 => format!("({}!)", self.expr(&ty.wrapped(Type::Optional), depth)),
            11 if !callable.is_empty() => {
                let (name, param, _) = self.pick(&callable);
                format!("{name}({})", self.expr(&param, depth))
            }
            _ => self.choice(ty, depth),
        }
    }

    fn choice(&mut self, ty: &Type, depth: u32) -> String {
        let subject = self.ty(2);
        let (value, mut arms) = (self.expr(&subject, depth), String::new());
        for _ in 0..self.rng.u32(1..5) {
            arms += &self.scoped(|it| {
                let pattern = it.pattern(&subject);
                let guard = it.rng.bool().then(|| format!(" se {}", it.expr(&Type::Bool, depth)));
                format!("{pattern}{} => {},\n", guard.unwrap_or_default(), it.expr(ty, depth))
            });
        }
        format!("(escolha {value} {{\n{arms}_ => {}\n}})", self.expr(ty, depth))
    }

    fn pattern(&mut self, ty: &Type) -> String {
        match (ty, self.rng.u32(..5)) {
            (Type::Optional(_), 0) => "nulo".into(),
            (Type::Optional(inner), _) if !matches!(**inner, Type::Optional(_)) => {
                self.pattern(inner)
            }
            (Type::Optional(_), _) => "_".into(),
            (Type::Int, 1..) => self.pick(&["1", "2..=5", "-1 | 3 | 8"]).into(),
            (Type::Bool, 1..) => "verdadeiro".into(),
            (Type::Text, 1..) => self.pick(&["\"a\"", "\"\" | \"ação\""]).into(),
            (Type::Pair(a, b), 1..) => format!("({}, {})", self.pattern(a), self.pattern(b)),
            (Type::List(item), 1 | 2) => format!("[_, {}]", self.pattern(item)),
            (Type::List(item), 3..) => {
                format!("[{}, ..{}]", self.pattern(item), self.declare(ty, false))
            }
            (Type::Enum(_), 1) => self.pick(&["Nada", "Vazia"]).into(),
            (Type::Enum(inner), 2) => format!("Um({})", self.pattern(inner)),
            (Type::Enum(inner), 3) => {
                format!("Dois({}, {})", self.pattern(&Type::Int), self.pattern(inner))
            }
            (Type::Enum(inner), 4) if !matches!(**inner, Type::Optional(_)) => {
                format!("Um({0}) | Dois(1..=3, {0})", self.declare(inner, false))
            }
            _ => self.declare(ty, false),
        }
    }
}
