//! What the caller and the callees supply: arguments, and functions from a call to its outcome.

use std::rc::Rc;

use llrefine_ir::{Field, Type};
use llrefine_semantics::Axis;
use llrefine_smt::{Sort, Symbol, Term, TermSet};

use crate::memory::object::{self, TAG_WIDTH};
use crate::stop::{Result, unsupported};
use crate::tables::symbols::{EnvironmentStep, Role};
use crate::tables::undefs::Shape;
use crate::value::LANE_LIMIT;
use crate::{Lane, PairContext, Provenance, Side, Value, Variation, mark};

/// The widest integer.
const WIDTH_LIMIT: u32 = 1 << 16;

impl<'a> PairContext<'a> {
    /// What an input variable stands for.
    pub fn role_of(&self, variable: Term) -> Option<Role> {
        self.symbols.borrow().variables.get(&variable).copied()
    }

    /// What a function of the environment stands for.
    pub fn role_of_symbol(&self, symbol: Symbol) -> Option<Role> {
        self.symbols.borrow().roles.get(&symbol).copied()
    }

    /// What an input variable or an application stands for.
    pub fn role_of_input(&self, input: Term) -> Option<Role> {
        self.t.as_apply(input).map_or_else(|| self.role_of(input), |(symbol, _)| self.role_of_symbol(symbol))
    }

    pub(crate) fn variable(&self, name: &str, sort: Sort, role: Role, marks: u8) -> Term {
        let variable = self.t.marked_var(name, sort, marks);
        self.symbols.borrow_mut().variables.insert(variable, role);
        variable
    }

    /// Whether a term is an input that stays the same while the function runs, given that its operands do.
    pub fn is_fixed_on_entry(&self, term: Term) -> bool {
        let symbols = self.symbols.borrow();
        match self.t.as_apply(term) {
            Some((symbol, _)) => symbols.on_entry.contains(&symbol),
            None => self.t.marks(term) == mark::INPUT | mark::ADDRESS,
        }
    }

    /// Applies the environment's function of this name, which always takes arguments of the same sorts.
    pub(crate) fn observe(&self, name: String, role: Role, arguments: &[Term], sort: Sort) -> Term {
        let symbols = &mut *self.symbols.borrow_mut();
        let symbol = *symbols.by_name.entry((name, sort)).or_insert_with_key(|(name, _)| {
            let sorts: Vec<_> = arguments.iter().map(|&argument| self.t.sort(argument)).collect();
            let symbol = self.t.named_function(name, &sorts, sort);
            symbols.roles.insert(symbol, role);
            symbols.on_entry.extend((name.starts_with("entry.") || name.starts_with("object.")).then_some(symbol));
            symbol
        });
        self.t.apply(symbol, arguments)
    }

    /// One aspect of a step's outcome.
    pub(crate) fn outcome(
        &self,
        environment_step: &EnvironmentStep,
        aspect: &str,
        role: Role,
        arguments: &[Term],
        sort: Sort,
    ) -> Term {
        let arguments: Vec<_> = environment_step.key.into_iter().chain(arguments.iter().copied()).collect();
        self.observe(format!("{}.{aspect}", environment_step.family), role, &arguments, sort)
    }

    /// Whether the environment does something in a step.
    pub(crate) fn does(&self, environment_step: &EnvironmentStep, aspect: &str, role: Role) -> Term {
        self.outcome(environment_step, aspect, role, &[], Sort::Bool)
    }

    pub(crate) fn entry_step(&self, family: &str) -> EnvironmentStep {
        EnvironmentStep { family: family.into(), key: None, known: Rc::new([]), tags: self.t.zero(TAG_WIDTH) }
    }

    /// The `{ ptr, i32 }` that landing pads receive.
    pub(crate) fn exception_type(&self) -> Type {
        let offset = u64::from(self.layout.pointer(0).width / 8);
        let fields = [Field { ty: Type::Ptr(0), offset: 0 }, Field { ty: Type::Int(32), offset }];
        Type::Struct { fields: fields.into(), size: 2 * offset }
    }

    /// Whether memory and results from the environment may be undef.
    pub(crate) fn environment_has_undef(&self) -> bool {
        self.settings.undef_inputs && self.uninitialised().undef != Term::FALSE
    }

    /// Whether the semantics lets a body compute undef values that the environment never supplies.
    pub(crate) fn narrows_supplied_undef(&self) -> bool {
        let supplies_every_set =
            self.uninitialised().undef != Term::FALSE && self.reading.of(Axis::UNDEF).inputs_may_be_partial();
        self.undef_exists() && !supplies_every_set
    }

    /// Whether uninitialised memory is undef or poison.
    pub(crate) fn uninitialised(&self) -> llrefine_semantics::axes::undef::Indeterminate {
        let mut loaded = self.reading.of(Axis::UNINIT_LOAD).meaning(self.t, Term::TRUE);
        if loaded.undef != Term::FALSE {
            let undef = self.reading.of(Axis::UNDEF).meaning(self.t, loaded.undef);
            (loaded.undef, loaded.poison) = (undef.undef, self.t.or(loaded.poison, undef.poison));
        }
        loaded
    }

    /// The provenance of a pointer from the environment: one of its own objects, or an allocation that it knows.
    pub(crate) fn supplied_provenance(
        &self,
        environment_step: &EnvironmentStep,
        aspect: &str,
        arguments: &[Term],
    ) -> Provenance {
        let t = self.t;
        let observe =
            |part: &str, role, sort| self.outcome(environment_step, &format!("{aspect}.{part}"), role, arguments, sort);
        let foreign = observe("object", Role::Object, Sort::Bv(object::WIDTH - 1));
        let mut object = self.foreign_object(foreign);
        for &(index, known) in environment_step.known.iter() {
            let id = self.allocation_id(index);
            let meant =
                t.and(observe("is_local", Role::Rare, Sort::Bool), t.eq(foreign, t.trunc(id, object::WIDTH - 1)));
            object = t.ite(t.and(known, meant), id, object);
        }
        let untagged = t.as_u64(environment_step.tags) == Some(0);
        let tags = if untagged {
            environment_step.tags
        } else {
            t.bvand(environment_step.tags, observe("tags", Role::Rare, Sort::Bv(TAG_WIDTH)))
        };
        Provenance { object, tags }
    }

    /// A value from the environment, such as a call's result.
    pub(crate) fn supplied(
        &self,
        environment_step: &EnvironmentStep,
        aspect: &str,
        ty: &Type,
        defined: bool,
    ) -> Result<Value> {
        let mut taken = TermSet::default();
        let lane = |(index, scalar): (usize, &Type)| {
            let name = format!("{aspect}{index}");
            let flag = |possible: bool, part: &str, role| {
                if possible { self.does(environment_step, &format!("{name}.{part}"), role) } else { Term::FALSE }
            };
            let plain =
                self.outcome(environment_step, &name, role_of_type(scalar), &[], Sort::Bv(self.layout.width(scalar)));
            let undef = flag(!defined && self.environment_has_undef(), "undef", Role::Undef);
            let other = || {
                self.outcome(environment_step, &format!("{name}.other"), role_of_type(scalar), &[], self.t.sort(plain))
            };
            Lane {
                bits: self.input_bits(scalar, plain, undef, other, &mut taken),
                poison: flag(!defined && self.settings.poison_inputs, "poison", Role::Poison),
                provenance: scalar.holds_pointer().then(|| self.supplied_provenance(environment_step, &name, &[])),
            }
        };
        Ok(self.lanes(ty)?.into_iter().enumerate().map(lane).collect())
    }

    /// An input that is a set when `undef` holds. With two-valued inputs, `other` gives its second member.
    fn input_bits(
        &self,
        scalar: &Type,
        plain: Term,
        undef: Term,
        other: impl FnOnce() -> Term,
        taken: &mut TermSet,
    ) -> Term {
        let any = self.shaped(Shape { plain, undef: vec![undef] }, taken);
        if any == plain || scalar.is_pointer() || !self.has_variation(Variation::TwoValuedInputs) {
            return any;
        }
        self.t.ite(self.t.eq(any, plain), plain, other())
    }

    /// The argument for one parameter.
    pub(crate) fn argument(&self, index: usize) -> Result<Value> {
        let (t, function) = (self.t, self.subject(Side::Source).function);
        let parameter = &function.parameters()[index];
        if let Some(Some(fixed)) = self.settings.fixed_arguments.get(index) {
            return Ok(vec![Lane::defined(t.constant(fixed.clone()))]);
        }
        // The source is UB on the inputs that this leaves out.
        let defined = function.attributes.parameters[index].noundef;
        let mut taken = TermSet::default();
        let lane = |scalar: &Type| {
            let input =
                |part: &str, sort, role| self.variable(&format!("{}{part}", parameter.name), sort, role, mark::INPUT);
            let flag = |possible: bool, part, role| if possible { input(part, Sort::Bool, role) } else { Term::FALSE };
            let plain = input("", Sort::Bv(self.layout.width(scalar)), role_of_type(scalar));
            let undef = flag(!defined && self.settings.undef_inputs && self.undef_exists(), ".undef", Role::Undef);
            let other = || input(".other", t.sort(plain), role_of_type(scalar));
            let provenance = scalar.holds_pointer().then(|| Provenance {
                object: self.foreign_object(input(".object", Sort::Bv(object::WIDTH - 1), Role::Object)),
                tags: t.zero(TAG_WIDTH),
            });
            let poison = flag(!defined && self.settings.poison_inputs, ".poison", Role::Poison);
            Lane { bits: self.input_bits(scalar, plain, undef, other, &mut taken), poison, provenance }
        };
        Ok(self.lanes(&parameter.ty)?.into_iter().map(lane).collect())
    }

    /// The scalars of a type that is modelled.
    pub(crate) fn lanes<'t>(&self, ty: &'t Type) -> Result<Vec<&'t Type>> {
        fn check(ty: &Type) -> Result<()> {
            match ty {
                Type::Unsupported(name) => unsupported(format!("the type {name}")),
                Type::Vector { scalable: true, .. } => unsupported(format!("the scalable vector type {ty}")),
                Type::Int(width) if *width > WIDTH_LIMIT => unsupported(format!("integers of over {WIDTH_LIMIT} bits")),
                Type::Vector { element, .. } | Type::Array { element, .. } => check(element),
                Type::Struct { fields, .. } => fields.iter().try_for_each(|field| check(&field.ty)),
                Type::Void | Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Byte { .. } => Ok(()),
            }
        }
        check(ty)?;
        if ty.lane_count() > LANE_LIMIT {
            return unsupported(format!("values of over {LANE_LIMIT} scalars"));
        }
        Ok(ty.lanes())
    }
}

pub(crate) fn role_of_type(scalar: &Type) -> Role {
    match scalar {
        Type::Ptr(_) => Role::Address,
        Type::Float(_) => Role::Float,
        _ => Role::Integer,
    }
}
