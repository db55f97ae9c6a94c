//! The rules for whole functions accept honest witnesses, and refuse corrupted ones.

mod common;

use std::time::{Duration, Instant};

use common::read;
use llrefine_encode::{ChoiceKind, PairContext, Settings, Side, mark};
use llrefine_ir::{Module, Subject};
use llrefine_kernel::region::{Obligation, Question, Region, Witness};
use llrefine_kernel::{Claim, Proof, Rejection, module};
use llrefine_semantics::{Reading, Registry};
use llrefine_smt::{Answer, Bv, Solver, SolverConfig, Sort, Term, Terms};

fn deadline() -> Instant {
    Instant::now() + Duration::from_secs(3600)
}

fn subjects(module: &Module) -> [Subject<'_>; 2] {
    module::subjects([module; 2], ["src", "tgt"]).unwrap()
}

fn with_reading<T>(work: impl FnOnce(&Reading<'_>) -> T) -> T {
    work(&Reading::new(&Registry::builtin().parse("llvm-22").unwrap()))
}

/// The source's choices stay open, so that only a witness can set them.
fn with_context<T>(
    module: &Module,
    change: fn(&mut Settings),
    work: impl for<'a> FnOnce(&'a PairContext<'a>) -> T,
) -> T {
    with_reading(|reading| {
        let (terms, [source, target]) = (Terms::default(), subjects(module));
        let mut settings = Settings { copy_choices: false, ..Settings::new(deadline()) };
        change(&mut settings);
        work(&PairContext::new(&terms, reading, source, target, settings).unwrap())
    })
}

fn with_region<T>(text: &str, work: impl for<'a> FnOnce(&'a PairContext<'a>, &Region<'a>) -> T) -> T {
    with_context(&read(text), |_| {}, |context| work(context, &refinement(context)))
}

fn refinement<'a>(context: &'a PairContext<'a>) -> Region<'a> {
    Region::new(context, Claim::Refinement, &[], |_| None).unwrap()
}

/// Hands each part to the solver, and goes on whatever it says.
fn solve(obligation: &mut Obligation<'_>) {
    let mut solver = Solver::new(SolverConfig::new(deadline()));
    for part in 0..obligation.parts().len() {
        assert!(!matches!(obligation.refute(&mut solver, &[part]), Answer::Unknown(_)));
    }
}

fn prove<'a>(context: &'a PairContext<'a>, region: &Region<'a>, witness: &Witness) -> Result<Proof, Rejection> {
    let mut within = Obligation::new(context, region.within_bound(), witness)?;
    let mut beyond = Obligation::new(context, region.beyond_bound(), witness)?;
    solve(&mut within);
    solve(&mut beyond);
    region.conclude(&[&within, &beyond])
}

fn choices(context: &PairContext<'_>, side: Side, kind: ChoiceKind) -> Vec<Term> {
    context.choices(side).iter().filter(|it| it.kind == kind).map(|it| it.variable).collect()
}

fn probe(context: &PairContext<'_>, region: &Region<'_>) -> Term {
    context.t.variables(&region.within_bound().failures, mark::PROBE)[0]
}

const FROZEN: &str = "
define i8 @src(i8 noundef %x) {
  %r = freeze i8 poison
  ret i8 %r
}
define i8 @tgt(i8 noundef %x) {
  ret i8 %x
}";

#[test]
fn only_the_right_term_for_a_choice_gives_a_proof() {
    with_region(FROZEN, |context, region| {
        let (choice, x) = (choices(context, Side::Source, ChoiceKind::Freeze)[0], context.arguments()[0][0].bits);
        let with = |term| prove(context, region, &Witness::from_iter([(choice, term)])).map(|proof| proof.claim());
        assert_eq!(with(x), Ok(Claim::Refinement));
        assert_eq!(with(context.t.bvnot(x)), Err(Rejection::Incomplete));
        assert_eq!(with(choice), Err(Rejection::Incomplete));
        assert_eq!(with(context.t.zero(16)), Err(Rejection::NotAChoice));
    });
}

#[test]
fn a_witness_sets_neither_inputs_nor_compound_terms() {
    with_region(FROZEN, |context, region| {
        let (t, choice) = (context.t, choices(context, Side::Source, ChoiceKind::Freeze)[0]);
        for key in [context.arguments()[0][0].bits, t.bvnot(choice)] {
            let witness = Witness::from_iter([(choice, t.zero(8)), (key, t.zero(8))]);
            assert_eq!(prove(context, region, &witness).err(), Some(Rejection::NotAChoice));
        }
    });
}

const THAWED: &str = "
define i1 @src() {
  %r = freeze i1 poison
  ret i1 %r
}
define i1 @tgt() {
  ret i1 undef
}";

#[test]
fn a_freeze_cannot_foresee_the_observer() {
    with_region(THAWED, |context, region| {
        let witness =
            Witness::from_iter([(choices(context, Side::Source, ChoiceKind::Freeze)[0], probe(context, region))]);
        assert_eq!(prove(context, region, &witness).err(), Some(Rejection::Foresight));
        let mut obligation = Obligation::new(context, region.within_bound(), &Witness::default()).unwrap();
        assert_eq!(obligation.instantiate(0, &witness), Err(Rejection::Foresight));
    });
}

#[test]
fn each_way_to_freeze_meets_its_own_observer() {
    with_region(THAWED, |context, region| {
        let choice = choices(context, Side::Source, ChoiceKind::Freeze)[0];
        let [zero, one] = [0, 1].map(|bit| Witness::from_iter([(choice, context.t.int(1, bit))]));
        let mut obligation = Obligation::new(context, region.within_bound(), &zero).unwrap();
        obligation.instantiate(0, &one).unwrap();
        solve(&mut obligation);
        assert_eq!(region.conclude(&[&obligation]).err(), Some(Rejection::Incomplete));
        obligation.instantiate(0, &zero).unwrap();
        assert_eq!(obligation.instances().count(), 2);
        assert!(obligation.observers().iter().map(|it| it.1.is_empty()).eq([true, false]));
    });
}

#[test]
fn a_list_of_instances_gives_a_proof_only_if_it_is_complete() {
    with_region(&FROZEN.replace("i8", "i1"), |context, region| {
        let choice = choices(context, Side::Source, ChoiceKind::Freeze)[0];
        let [zero, one] = [0, 1].map(|bit| Witness::from_iter([(choice, context.t.int(1, bit))]));
        let mut obligation = Obligation::new(context, region.within_bound(), &zero).unwrap();
        solve(&mut obligation);
        assert_eq!(region.conclude(&[&obligation]).err(), Some(Rejection::Incomplete));
        obligation.instantiate(0, &one).unwrap();
        solve(&mut obligation);
        assert!(region.conclude(&[&obligation]).is_ok());
    });
}

#[test]
fn parts_that_look_alike_under_one_witness_are_refuted_apart() {
    with_region(FROZEN, |context, _| {
        let (t, x) = (context.t, context.t.var("x", Sort::Bv(8)));
        let [free, odd] = [(); 2].map(|()| t.marked_var("answer", Sort::Bv(8), mark::ANSWER));
        let question =
            Question { premise: Term::TRUE, failures: vec![t.ne(x, free), t.ne(x, t.bvor(odd, t.int(8, 1)))] };
        let first = Witness::from_iter([(free, t.int(8, 1)), (odd, t.int(8, 1))]);
        let mut obligation = Obligation::new(context, question, &first).unwrap();
        assert_eq!(obligation.parts()[0].instance, obligation.parts()[1].instance);
        obligation.instantiate(0, &Witness::from_iter([(free, x)])).unwrap();
        solve(&mut obligation);
        assert_eq!([obligation.is_refuted(0), obligation.is_refuted(1)], [true, false]);
    });
}

#[test]
fn an_unsolved_or_unrelated_obligation_proves_nothing() {
    with_region(FROZEN, |context, region| {
        let unsolved = Obligation::new(context, region.within_bound(), &Witness::default()).unwrap();
        let easier = Question { premise: Term::FALSE, ..region.within_bound() };
        let mut easier = Obligation::new(context, easier, &Witness::default()).unwrap();
        solve(&mut easier);
        assert!(easier.is_refuted(0));
        assert_eq!(region.conclude(&[&unsolved, &easier]).err(), Some(Rejection::Incomplete));
    });
}

const SLOTS: &str = "
define i64 @src() {
  %a = alloca i8
  %b = alloca i8
  %r = ptrtoint ptr %a to i64
  ret i64 %r
}
define i64 @tgt() {
  %a = alloca i8
  ret i64 0
}";

#[test]
fn parts_are_tied_by_a_shared_choice_or_by_addresses() {
    with_region(FROZEN, |context, _| {
        let (t, address) = (context.t, mark::SOURCE | mark::ADDRESS);
        let flag = |marks| t.marked_var("flag", Sort::Bool, marks);
        let ties = |failures| {
            let obligation = Obligation::new(context, Question { premise: Term::TRUE, failures }, &Witness::default());
            Vec::from_iter(obligation.unwrap().parts().iter().map(|it| it.tie))
        };
        let found = ties([0, mark::SOURCE, mark::SOURCE, address, address].map(flag).into());
        assert!(found[0].is_none() && found[1] != found[2] && found[3] == found[4] && found[4].is_some(), "{found:?}");
        assert_eq!([2, 65].map(|count| ties(vec![t.any((0..count).map(|_| flag(0)))]).len()), [2, 1]);
    });
}

#[test]
fn a_choice_that_bears_on_the_bound_must_avoid_each_failure_too() {
    for (exit, divisor, is_tied) in [("%x", "1", false), ("%f", "1", true), ("%x", "%f", true), ("%f", "%f", true)] {
        let source = format!(
            "%f = freeze i8 %y; %d = udiv i8 1, {divisor}; br label %l; l:; %i = phi i8 [0, %0], [%n, %l]; \
             %n = add i8 %i, 1; %t = icmp eq i8 %n, {exit}; br i1 %t, label %e, label %l; e:; ret i8 %x"
        );
        let text = format!(
            "define i8 @src(i8 noundef %x, i8 %y) {{; {source}; }}; define i8 @tgt(i8 %x, i8 %y) {{; ret i8 0; }}"
        );
        let count = with_region(&text.replace("; ", "\n"), |_, region| region.beyond_bound().failures.len());
        assert_eq!(count > 1, is_tied, "{exit} {divisor}");
    }
}

#[test]
fn a_store_of_what_is_there_is_no_proof_where_the_source_only_loads() {
    for (store, is_proved) in [("", true), ("store i8 %v, ptr %p", false)] {
        let define = |name, store| {
            format!("define void @{name}(ptr %p) {{\n%v = load i8, ptr %p, !noundef !{{}}\n{store}\nret void\n}}\n")
        };
        with_region(&(define("src", "") + &define("tgt", store)), |context, region| {
            assert_eq!(prove(context, region, &Witness::default()).is_ok(), is_proved);
        });
    }
}

#[test]
fn an_allocation_cannot_be_put_just_anywhere() {
    with_region(SLOTS, |context, region| {
        let [a, b] = choices(context, Side::Source, ChoiceKind::Address)[..] else { panic!("there are two slots") };
        let taken = context.allocations(Side::Target)[0].placement;
        for witness in [vec![(a, context.t.zero(64))], vec![(a, b)], vec![(a, taken), (b, taken)]] {
            assert_eq!(prove(context, region, &Witness::from_iter(witness)).err(), Some(Rejection::Misplaced));
        }
    });
}

#[test]
fn two_allocations_cannot_share_a_partner() {
    let twice = vec![Some(0), Some(0)];
    with_context(
        &read(SLOTS),
        |_| {},
        |context| {
            assert_eq!(Region::new(context, Claim::Refinement, &twice, |_| None).err(), Some(Rejection::SharedPartner));
        },
    );
    with_context(
        &read(SLOTS),
        |_| {},
        |context| {
            let region = Region::new(context, Claim::Refinement, &[], |_| Some(twice.clone()));
            assert_eq!(region.err(), Some(Rejection::SharedPartner));
        },
    );
}

#[test]
fn a_loop_beyond_the_bound_gives_no_proof() {
    let text = "
define i8 @src(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %done = icmp eq i8 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %i
}
define i8 @tgt(i8 noundef %n) {
  %r = and i8 %n, 15
  ret i8 %r
}";
    with_region(text, |context, region| {
        let mut within = Obligation::new(context, region.within_bound(), &Witness::default()).unwrap();
        solve(&mut within);
        assert!((0..within.parts().len()).all(|part| within.is_refuted(part)));
        assert_eq!(region.conclude(&[&within]).err(), Some(Rejection::Incomplete));
        assert_eq!(prove(context, region, &Witness::default()).err(), Some(Rejection::Incomplete));
    });
}

fn pair_with(header: &str) -> Module {
    read(&format!("define i8 @src(i8 %x) {{ ret i8 %x }}\ndefine {header} {{ ret i8 %x }}"))
}

fn claim_of(module: &Module, claim: Claim, change: fn(&mut Settings)) -> Result<Proof, Rejection> {
    with_context(module, change, |context| {
        prove(context, &Region::new(context, claim, &[], |_| None)?, &Witness::default())
    })
}

#[test]
fn narrowed_inputs_are_refused_or_stated() {
    let module = pair_with("i8 @tgt(i8 %x)");
    let with = |change| claim_of(&module, Claim::Refinement, change);
    assert_eq!(with(|it| it.fixed_arguments = vec![Some(Bv::zero(8))]).err(), Some(Rejection::NarrowInputs));
    assert_eq!(with(|it| it.partial_sets = false).err(), Some(Rejection::NarrowInputs));
    assert!(with(|it| it.poison_inputs = false).unwrap().assumptions().contains("No input is poison."));
    for claim in [Claim::Replacement, Claim::Repeatable] {
        assert_eq!(claim_of(&module, claim, |_| {}).err(), Some(Rejection::Incomplete));
    }
}

#[test]
fn a_replacement_needs_each_claim_proved_of_this_pair() {
    let [module, other] = [(); 2].map(|()| pair_with("i8 @tgt(i8 %x) speculatable"));
    let proofs = |module| [Claim::Refinement, Claim::Speculatable].map(|it| claim_of(module, it, |_| {}).unwrap());
    let replace = |proofs: &[Proof]| with_reading(|it| module::replacement(subjects(&module), it, proofs));
    let own = proofs(&module);
    assert_eq!(replace(&own).unwrap().claim(), Claim::Replacement);
    for wrong in [&own[..1], &own[1..], &proofs(&other)] {
        assert_eq!(replace(wrong).err(), Some(Rejection::Incomplete));
    }
}

#[test]
fn a_fixed_change_is_refused_though_the_body_is_the_same() {
    for header in ["fastcc i8 @tgt(i8 %x)", "i8 @tgt(i8 %x) section \"other\""] {
        let module = pair_with(header);
        let ([source, target], body) = (subjects(&module), claim_of(&module, Claim::Refinement, |_| {}).unwrap());
        assert!(module::identity(source, target).is_none());
        let outcome = with_reading(|reading| module::replacement([source, target], reading, &[body]));
        assert!(matches!(outcome, Err(Rejection::Changed(_))), "{header}");
    }
}

#[test]
fn a_private_function_needs_its_callers_proved() {
    let version = |result: u8| {
        read(&format!(
            "define internal i8 @f() {{ ret i8 {result} }}
             define i8 @caller() {{
               %r = call i8 @f()
               ret i8 %r
             }}"
        ))
    };
    let [old, same, changed] = [1, 1, 2].map(version);
    let identity = |new| module::subjects([&old, new], ["caller"; 2]).and_then(|[a, b]| module::identity(a, b));
    assert!(identity(&changed).is_none());
    let proofs = [identity(&same).unwrap()];
    assert!(module::through_callers([&old, &same], "f", &proofs).is_ok());
    assert_eq!(module::through_callers([&old, &changed], "f", &proofs).err(), Some(Rejection::Incomplete));
    assert!(module::dropped([&old, &changed], "f").is_none());
}
