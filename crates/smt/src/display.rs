//! Terms as text, for seeing why a query did not fold.

use crate::node::Op;
use crate::{Sort, Term, Terms};

impl Terms {
    /// `term` as an S-expression. Compound terms more than `depth` levels down appear only by name.
    pub fn display(&self, term: Term, depth: u8) -> String {
        let (op, args) = self.view(term);
        let head = match (op, self.value(term)) {
            (_, Some(value)) if self.sort(term) == Sort::Bool => return (!value.is_zero()).to_string(),
            (_, Some(value)) => return format!("{value:#x}:{}", value.width()),
            _ if op == Op::Var || depth == 0 => return self.name(term),
            (Op::Apply(symbol), _) => self.signature(symbol).name.clone(),
            (Op::Extract { low }, _) => format!("bits {}..{low}", low + self.width(term) - 1),
            (Op::Sext, _) => format!("sext {}", self.width(term)),
            _ => format!("{op:?}").to_lowercase(),
        };
        args.iter().fold(format!("({head}"), |text, &arg| text + " " + &self.display(arg, depth - 1)) + ")"
    }
}
