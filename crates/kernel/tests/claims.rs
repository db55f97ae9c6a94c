//! What a header may claim without a proof, and what a private function may leave to its callers.

mod common;

use std::collections::BTreeSet;

use common::read;
use llrefine_kernel::{Rejection, module};
use llrefine_semantics::{Reading, Registry};

#[test]
fn more_writable_bytes_are_not_checked() {
    let (four, eight) = ("writable dereferenceable(4)", "writable dereferenceable(8)");
    let refusal = |(old, new)| {
        let modules = [old, new].map(|it| read(&format!("define void @f(ptr {it} %p) {{; ret void; }}")));
        let (subjects, semantics) = (module::subjects(modules.each_ref(), ["f"; 2]), Registry::builtin().parse(""));
        module::added_claims(subjects.unwrap(), &Reading::new(&semantics.unwrap())).err().map(|it| it.to_string())
    };
    assert_eq!([(eight, four), ("dereferenceable(4)", "dereferenceable(8)")].map(refusal), [None, None]);
    assert_eq!(refusal((four, eight)).unwrap(), "the target claims `writable`, which is not checked");
}

#[test]
fn a_private_function_gains_norecurse_only_if_that_is_plain() {
    let caller = "define void @g() {; call void @f(); ret void; }";
    for (body, is_plain) in [("", true), ("call void @g()", false)] {
        let modules = ["", "norecurse"]
            .map(|it| read(&format!("define internal void @f() {it} {{; {body}; ret void; }}; {caller}")));
        let checked = module::check_private(modules.each_ref(), "f", &BTreeSet::new());
        assert_eq!(matches!(checked, Err(Rejection::Unchecked(_))), !is_plain, "{body}");
    }
}
