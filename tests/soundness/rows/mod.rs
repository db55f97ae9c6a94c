//! Pairs of modules over the rows of the table of classes: attributes and metadata, atomics, exceptions, allocation,
//! floats, loops and defined callees. The target is the source with a slot, or a statement or two, changed.

use fastrand::Rng;

const THEMES: &[&str] = &[
    "arithmetic",
    "floats",
    "memory",
    "aliasing",
    "atomics",
    "calls",
    "exceptions",
    "allocation",
    "control",
    "bytes",
    "later",
];
const CONSTANTS: &[&str] = &["%x", "%y", "%x", "%y", "%x", "0", "1", "2", "-1", "127", "undef", "poison"];
const POINTERS: &[&str] = &["%p", "%q", "%p", "%q", "%a", "@g"];
const FLOATS: &[&str] = &["%h", "%h", "%h", "0.0", "-0.0", "1.0", "0xH7C00", "0xH7E00", "0xH7D00"];

fn section(name: &str) -> Vec<&'static str> {
    let lines = include_str!("fragments.txt").lines().skip_while(|line| *line != format!("[{name}]"));
    lines.skip(1).take_while(|line| !line.is_empty()).collect()
}

#[derive(Clone)]
enum Piece {
    Text(&'static str),
    /// The alternatives, and the one taken.
    Slot(Vec<&'static str>, usize),
    /// A constant or a parameter, or else the result of the statement with this number.
    Value(Result<&'static str, usize>),
}

#[derive(Clone)]
struct Statement {
    number: usize,
    pieces: Vec<Piece>,
    has_result: bool,
}

fn value(earlier: &[Statement], random: &mut Rng) -> Piece {
    let results: Vec<_> = earlier.iter().filter(|it| it.has_result).map(|it| it.number).collect();
    let result = random.choice(results).filter(|_| random.u8(..3) > 0);
    Piece::Value(result.map_or_else(|| Ok(CONSTANTS[random.usize(..CONSTANTS.len())]), Err))
}

impl Statement {
    fn new(template: &'static str, number: usize, earlier: &[Statement], random: &mut Rng) -> Self {
        let (mut pieces, mut rest) = (Vec::new(), template);
        while let Some((start, mark)) =
            ["{{", "$v", "$p", "$f"].iter().filter_map(|it| Some((rest.find(it)?, *it))).min()
        {
            pieces.push(Piece::Text(&rest[..start]));
            rest = &rest[start + 2..];
            pieces.push(match mark {
                "$v" => value(earlier, random),
                "$p" => Piece::Slot(POINTERS.to_vec(), random.usize(..POINTERS.len())),
                "$f" => Piece::Slot(FLOATS.to_vec(), random.usize(..FLOATS.len())),
                _ => {
                    let list;
                    (list, rest) = rest.split_once("}}").unwrap();
                    let all: Vec<_> = list.split('|').collect();
                    let taken = if random.u8(..3) == 0 { 0 } else { random.usize(..all.len()) };
                    Piece::Slot(all, taken)
                }
            });
        }
        pieces.push(Piece::Text(rest));
        Self { number, pieces, has_result: template.contains("%v$ =") }
    }

    fn text(&self) -> String {
        let (mut text, mut slot) = (String::new(), "");
        for piece in &self.pieces {
            match piece {
                Piece::Text(part) | Piece::Value(Ok(part)) => text += &part.replace("$=", slot),
                Piece::Slot(all, taken) => {
                    text += all[*taken];
                    slot = if all == POINTERS || all[0].starts_with('%') { slot } else { all[*taken] };
                }
                Piece::Value(Err(number)) => text += &format!("%v{number}"),
            }
        }
        text.replace('$', &self.number.to_string()).replace(" ;; ", "\n") + "\n"
    }

    fn uses(&self, number: usize) -> bool {
        self.pieces.iter().any(|it| matches!(it, Piece::Value(Err(used)) if *used == number))
    }

    fn change(&mut self, earlier: &[Statement], random: &mut Rng) {
        let open: Vec<_> = self.pieces.iter_mut().filter(|it| !matches!(it, Piece::Text(_))).collect();
        match random.choice(open) {
            Some(Piece::Slot(all, taken)) => {
                *taken = if *taken != 0 && random.bool() { 0 } else { random.usize(..all.len()) }
            }
            Some(other) => *other = value(earlier, random),
            None => {}
        }
    }
}

#[derive(Clone)]
struct Module {
    header: Statement,
    inner: Statement,
    /// The last one returns.
    body: Vec<Statement>,
}

impl Module {
    fn mutate(&mut self, random: &mut Rng) {
        let index = random.usize(..self.body.len() - 1);
        match random.u8(..10) {
            0 | 1 => self.header.change(&[], random),
            2 if self.body.iter().any(|it| it.text().contains("@inner")) => self.inner.change(&[], random),
            3 | 4 if index + 2 < self.body.len() && !self.body[index + 1].uses(self.body[index].number) => {
                self.body.swap(index, index + 1)
            }
            // Later statements take another value in place of its result, as they do after forwarding.
            5 | 6 if self.body.len() > 2 => {
                let number = self.body.remove(index).number;
                let stored =
                    self.body[..index].iter().flat_map(|it| &it.pieces).rfind(|it| matches!(it, Piece::Value(_)));
                let substitute =
                    stored.filter(|_| random.bool()).cloned().unwrap_or_else(|| value(&self.body[..index], random));
                let uses = self.body.iter_mut().flat_map(|it| &mut it.pieces);
                uses.filter(|it| matches!(it, Piece::Value(Err(used)) if *used == number))
                    .for_each(|it| *it = substitute.clone());
            }
            _ => {
                let (earlier, rest) = self.body.split_at_mut(index);
                rest[0].change(earlier, random);
            }
        }
    }

    fn function(&self) -> String {
        let body: String = self.body.iter().map(Statement::text).collect();
        let personality = if body.contains("invoke") { " personality ptr @personality" } else { "" };
        let inner = if body.contains("@inner") { self.inner.text() } else { String::new() };
        format!("{}{personality} {{\nentry:\n%a = alloca [2 x i8]\n{body}}}\n{inner}", self.header.text().trim_end())
    }
}

/// The source module and the target module, each with `@f`.
pub fn generate(seed: u64) -> [String; 2] {
    let random = &mut Rng::with_seed(seed);
    let themes = [(); 2].map(|()| section(THEMES[random.usize(..THEMES.len())]));
    let mut body = Vec::new();
    for number in 0..random.usize(1..5) {
        let template = random.choice(&themes[usize::from(random.clone().u8(..3) == 0)]).unwrap();
        body.push(Statement::new(template, number, &body, random));
    }
    body.push(Statement::new(
        if random.bool() { "ret i8 $v" } else { "%r = xor i8 $v, $v ;; ret i8 %r" },
        9,
        &body,
        random,
    ));
    let [header, inner] =
        ["header", "inner"].map(|name| Statement::new(random.choice(section(name)).unwrap(), 0, &[], random));
    let source = Module { header, inner, body };
    let mut target = source.clone();
    for _ in 0..[1, 1, 2][random.usize(..3)] {
        target.mutate(random);
    }
    let mut functions = [source.function(), target.function()];
    if random.u8(..3) == 0 {
        functions.reverse();
    }
    let both = functions.concat();
    let metadata: Vec<_> = section("metadata").into_iter().filter(|_| both.contains('!')).collect();
    let is_used = |line: &&str| {
        let name = line[line.find('@').unwrap()..].split(['(', ' ']).next().unwrap();
        both.contains(name) || !metadata.is_empty() && name == "@any"
    };
    let declarations: Vec<_> = section("declarations").into_iter().filter(is_used).collect();
    functions.map(|function| format!("{}\n{function}{}\n", declarations.join("\n"), metadata.join("\n")))
}
