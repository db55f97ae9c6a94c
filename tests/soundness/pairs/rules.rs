//! Puts the two sides of a peephole rule at the same place in two copies of a function.

use super::build::{Builder, FUNNEL_SHIFTS, PREDICATES, UNARY_INTRINSICS};
use super::sites::sites;
use super::{Atom, BOOLEAN, Block, Function, Op, Operand, Type};

type Tokens = std::str::SplitWhitespace<'static>;

impl Builder {
    pub fn apply_rule(&mut self, source: &mut Function, target: &mut Function) {
        let rules: Vec<_> = include_str!("rules.txt").lines().filter_map(|line| line.split_once(" = ")).collect();
        let (left, right) = self.pick(&rules);
        let mut places = sites(source);
        places.retain(|(_, statement)| statement.operands[0].ty != Type::Pointer);
        let (site, statement) = places.swap_remove(self.random.usize(..places.len()));
        let used = statement.operands[0];
        let ([a, b, d], [p, q]) = (self.operands(&site.scope, self.word), self.operands(&site.scope, BOOLEAN));
        let (a, constant) = (if used.ty == a.ty { used } else { a }, Operand::constant(self.word, self.random.u8(..)));
        let variables = [("a", a), ("b", b), ("d", d), ("p", p), ("q", q), ("K", constant)];
        let shared = self.random.fork();
        for (function, side) in [(source, left), (target, right)] {
            let mut added = Block::new();
            let value = self.expression(&mut added, &mut side.split_whitespace(), &variables, self.word);
            // Both sides convert their result alike.
            let random = std::mem::replace(&mut self.random, shared.clone());
            let value = self.convert(&mut added, value, used.ty);
            self.random = random;
            let block = site.block(function);
            block[site.index].operands[0] = value;
            block.splice(site.index..site.index, added);
        }
    }

    /// `ty` is the type of a bare constant.
    fn expression(
        &mut self,
        block: &mut Block,
        tokens: &mut Tokens,
        variables: &[(&str, Operand)],
        ty: Type,
    ) -> Operand {
        let token = tokens.next().unwrap();
        if let Some(value) = variables.iter().find(|it| it.0 == token).map(|it| it.1).or_else(|| literal(token, ty)) {
            return value;
        }
        let word = self.word;
        let mut next = |ty| self.expression(block, tokens, variables, ty);
        let first = next(if token == "select" { BOOLEAN } else { word });
        let (ty, op, operands) = match token {
            "zext" | "sext" | "trunc" if word == BOOLEAN => return first,
            "zext" | "sext" => (word, Op::Arithmetic(token), vec![first]),
            "trunc" => (BOOLEAN, Op::Arithmetic(token), vec![first]),
            "freeze" => (first.ty, Op::Freeze, vec![first]),
            "select" => {
                let then = next(word);
                (then.ty, Op::Select, vec![first, then, next(then.ty)])
            }
            _ if UNARY_INTRINSICS.contains(&token) => (word, Op::Arithmetic(token), vec![first]),
            _ if FUNNEL_SHIFTS.contains(&token) => (word, Op::Arithmetic(token), vec![first, next(word), next(word)]),
            _ if PREDICATES.contains(&token) => (BOOLEAN, Op::Arithmetic(token), vec![first, next(word)]),
            _ => (first.ty, Op::Arithmetic(token), vec![first, next(first.ty)]),
        };
        self.push(block, ty, op, &operands)
    }
}

fn literal(token: &str, ty: Type) -> Option<Operand> {
    Some(match token {
        "undef" => Operand { ty, atom: Atom::Undef },
        "poison" => Operand { ty, atom: Atom::Poison },
        "true" | "false" => Operand::constant(BOOLEAN, u8::from(token == "true")),
        "min" => Operand::constant(ty, 1 << (ty.width() - 1)),
        "top" => Operand::constant(ty, ty.width() - 1),
        _ => Operand::constant(ty, token.parse::<i8>().ok()?.cast_unsigned()),
    })
}
