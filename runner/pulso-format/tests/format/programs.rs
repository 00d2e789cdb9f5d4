//! Random programs that parse, with lines of every length.

use fastrand::Rng;

/// `E` is any expression, `A` an operand, `B` a block, `S` a statement and `N` a name.
const EXPRESSIONS: &[&str] = &[
    "A",
    "A + A * A",
    "A && A || A",
    "A ?? A ?? A",
    "A..A",
    "A == A",
    "-A",
    "|N| E",
    "|N, N| B",
    "se A B senao B",
    "se seja N = A B senao se A B",
    "escolha A { 1 => (E), N se A => B }",
    "tente B capture N B",
    "A.N(E).N(E)",
    "A?.N.N(E)!.N(|| B)",
];
const OPERANDS: &[&str] = &[
    "N",
    "N(E)",
    "N(E, N: E,)",
    "N.N[E]",
    "(E)",
    "(E, E)",
    "[E, E]",
    "[E: E]",
    "[1, -2, \"N\", \"N\"]",
    "\"a${N}\"",
    "\"\"\"\n  N\n\n   ${N} \n  \"\"\"",
    "N()",
];
const STATEMENTS: &[&str] =
    &["E", "seja N = E", "N += E", "retorne E", "para N em A B", "funcao N(N: N<N>, N: N = E) B"];
const BLOCKS: &[&str] = &["{}", "{ S }", "{\nS\n}", "{ S; S }"];
const DECLARATIONS: &[&str] = &[
    "teste \"N\" B",
    "seja N = E",
    "registro N { N: N, N: N = E }",
    "enum N { N(N: N), N }",
    "grupo \"N\" { @N(E) teste \"N\" para N em A B }",
];

pub fn generate(random: &mut Rng) -> String {
    let mut text = String::new();
    expand(DECLARATIONS, 5, random, &mut text);
    text
}

fn expand(choices: &[&str], depth: u32, random: &mut Rng, text: &mut String) {
    // The first choice of each kind ends the recursion.
    let template = if depth == 0 { choices[0] } else { choices[random.usize(..choices.len())] };
    for c in template.chars() {
        let choices = match c {
            'E' => EXPRESSIONS,
            'A' => OPERANDS,
            'S' => STATEMENTS,
            'B' => BLOCKS,
            'N' => {
                text.push_str(&"x".repeat(random.usize(1..16)));
                continue;
            }
            _ => {
                text.push(c);
                continue;
            }
        };
        expand(choices, depth.saturating_sub(1), random, text);
    }
}
