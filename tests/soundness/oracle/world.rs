//! Everything that a function does not choose: its arguments, its memory, and what its callees do.
//!
//! A fact is fixed only when a run asks for it, and then every answer is tried. So the search covers all inputs, at the
//! cost of those that matter.

use super::value::Value;
use crate::pairs::{Base, Type};

/// Addresses index one small array of cells.
///
/// | Cells | Object |
/// |---|---|
/// | 1, 2 | The global. 0 and 3 are just outside it |
/// | 4 to 7 | That of the first pointer argument, with a cell on each side for the second to overlap from |
/// | 8, 9 | That of the second pointer argument |
/// | 10 to 13 | The two allocas |
pub const CELLS: u8 = 14;
pub const FIRST_ALLOCA: u8 = 10;

/// Each way that a pointer argument can overlap the global or the other, or neither. A null, undef, poison or dangling
/// pointer behaves as one whose cells do not exist.
const PLACES: [&[u8]; 2] = [&[5, 1, 0, 2], &[8, 5, 4, 6, 1, 0, 2]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Parameter(usize),
    Place(u8),
    Exists(u8),
    /// `epoch` counts the opaque calls made so far.
    Contents {
        cell: u8,
        epoch: u8,
    },
    /// Whether the call that ended an epoch freed the object of a pointer argument.
    Freed {
        object: u8,
        epoch: u8,
    },
    Result {
        call: usize,
    },
    Returns {
        call: usize,
    },
}

/// A fact that is not fixed yet, and how many answers it has.
pub struct Question(pub Fact, pub usize);

#[derive(Debug, Default)]
pub struct World {
    pub answers: Vec<(Fact, usize)>,
}

impl World {
    fn ask(&self, fact: Fact, answers: usize) -> Result<usize, Question> {
        self.answers.iter().find(|it| it.0 == fact).map(|it| it.1).ok_or(Question(fact, answers))
    }

    pub fn holds(&self, fact: Fact) -> Result<bool, Question> {
        Ok(self.ask(fact, 2)? == 1)
    }

    /// Poison, undef, or any one value.
    pub fn value(&self, fact: Fact, ty: Type) -> Result<Value, Question> {
        Ok(match self.ask(fact, usize::from(ty.ones()) + 3)? {
            0 => Value::Poison,
            1 => Value::undef(ty),
            answer => Value::One(u8::try_from(answer - 2).unwrap()),
        })
    }

    pub fn address(&self, base: Base) -> Result<u8, Question> {
        Ok(match base {
            Base::Global => 1,
            Base::Alloca(index) => FIRST_ALLOCA + 2 * index,
            Base::Argument(index) => {
                let places = PLACES[usize::from(index)];
                places[self.ask(Fact::Place(index), places.len())?]
            }
        })
    }

    pub fn is_live(&self, cell: u8, epoch: u8) -> Result<bool, Question> {
        if !(4..FIRST_ALLOCA).contains(&cell) {
            return Ok(cell != 0 && cell != 3);
        }
        for epoch in 0..epoch {
            if self.holds(Fact::Freed { object: u8::from(cell >= 8), epoch })? {
                return Ok(false);
            }
        }
        self.holds(Fact::Exists(cell))
    }
}
