//! An attribute whose meaning a user has given as a function.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{Function, Module, Type};

/// One use of such an attribute. The axis with its name says what follows when it is false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// The attribute's name, without quotes.
    pub attribute: Arc<str>,
    /// The number that the attribute has here, as in `"multiple_of"="4"`.
    pub number: Option<i128>,
    /// A definition for each type of scalar. It takes the scalar and any number, has no loop, and always gives one `i1`.
    pub tests: Arc<Module>,
}

impl Hash for Condition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.attribute, self.number).hash(state);
    }
}

impl Condition {
    /// The function that tests a scalar of some type, if there is one that takes the number too.
    pub fn test(&self, scalar: &Type) -> Option<&Function> {
        let scalar = if scalar.is_pointer() { &Type::Ptr(0) } else { scalar };
        let fits = |function: &&Function| match (function.parameters(), self.number) {
            ([value], None) => value.ty == *scalar,
            ([value, crate::Local { ty: Type::Int(width), .. }], Some(number)) => {
                value.ty == *scalar && (-(1 << (width - 1))..1 << width).contains(&number)
            }
            _ => false,
        };
        self.tests.functions.iter().filter(|it| it.is_definition()).find(fits)
    }

    /// Says that [`Self::test`] has found none.
    pub fn lacks(&self, scalar: &Type) -> String {
        let number = self.number.map_or_else(String::new, |number| format!(" with {number}"));
        format!("`{}`{number} on {scalar}, for which it has no condition", self.attribute)
    }
}
