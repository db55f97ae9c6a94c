//! `check --widths` and `--lanes`: one fold at many types.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use clap::Args;
use llrefine_check::{Pair, Verdict};
use llrefine_report::{Form, FormOutcome};
use llrefine_semantics::Semantics;
use llrefine_workbench::Modules;
use llrefine_workbench::fold::forms::{Template, on_vectors};
use rayon::prelude::*;

use crate::engine::{Engine, Outcome, Progress, Target, Transform};
use crate::input::Input;
use crate::selection::Selection;
use crate::worker::{LoadError, Pairing, Subject};

const MOST_BITS: u32 = 1024;
const MOST_LANES: u32 = 64;
/// Each form is a copy of the input.
const MOST_BYTES: usize = 1 << 20;
/// Once so many types in a row have run out of time, the wider ones are not tried.
const PATIENCE: usize = 4;
/// A narrower form is too special to give advice on.
const TYPICAL_WIDTH: u32 = 8;

#[derive(Args)]
pub struct FormFlags {
    /// Check a fold at these integer widths, such as 1..64 or 8,16,32. A float fold goes through each float type
    #[arg(long, value_name = "LIST", value_parser = |text: &str| numbers(text, MOST_BITS), conflicts_with = "each_pass")]
    widths: Option<BTreeSet<u32>>,
    /// Also check a fold on vectors with these numbers of lanes [default: 2,4]
    #[arg(long, value_name = "LIST", value_parser = |text: &str| numbers(text, MOST_LANES), conflicts_with = "each_pass")]
    #[arg(num_args = 0..=1, default_missing_value = "2,4")]
    lanes: Option<BTreeSet<u32>>,
}

fn numbers(text: &str, most: u32) -> Result<BTreeSet<u32>, String> {
    let range = |part: &str| {
        let (first, last) = ["..=", "..", "-"].iter().find_map(|it| part.split_once(it)).unwrap_or((part, part));
        let [first, last] = [first, last].map(|it| it.trim().trim_start_matches('i').parse::<u32>().ok());
        first.zip(last).filter(|&(first, last)| 1 <= first && first <= last && last <= most).map(|it| it.0..=it.1)
    };
    let ranges: Option<Vec<_>> = text.split(',').map(range).collect();
    let ranges = ranges.ok_or_else(|| format!("expected numbers from 1 to {most}, such as 4 or 1..16 or 2,4,8"))?;
    Ok(ranges.into_iter().flatten().collect())
}

/// One pair's results.
pub struct Checked {
    /// That of the narrowest form with the worst verdict.
    pub outcome: Outcome,
    pub forms: Vec<Form>,
    /// A form with that verdict, and its pair, for `--suggest`.
    pub typical: (Arc<Subject>, Pair),
}

/// The input at one type, unless it cannot be written there.
struct Instance {
    ty: String,
    subject: Result<Arc<Subject>, String>,
}

/// A form with what was checked for it, if anything was.
type Tried = (Form, Option<(Arc<Subject>, Outcome)>);

pub struct Forms<'a> {
    engine: &'a Engine,
    lanes: Vec<u32>,
    has_widths: bool,
    instances: Vec<Instance>,
}

impl FormFlags {
    pub fn are_given(&self) -> bool {
        self.widths.is_some() || self.lanes.is_some()
    }

    /// Writes a transform at each type.
    pub fn apply<'a>(&self, engine: &'a Engine, transform: &Transform) -> Result<Forms<'a>> {
        let (lanes, name) = (self.lanes.iter().flatten().copied().collect(), &transform.source.name);
        let Some(widths) = &self.widths else {
            let instances = vec![Instance { ty: String::new(), subject: Ok(Arc::new(engine.subject(transform)?)) }];
            return Ok(Forms { engine, lanes, has_widths: false, instances });
        };
        let inputs = Vec::from_iter(transform.inputs());
        for input in &inputs {
            ensure!(!input.is_bitcode(), "{}: --widths needs textual IR", input.name);
            ensure!(input.bytes.len() <= MOST_BYTES, "{}: --widths takes at most {MOST_BYTES} bytes", input.name);
        }
        let texts: Vec<_> = inputs.iter().map(|it| it.text().into_owned()).collect();
        let template = Template::of(&texts).with_context(|| format!("{name}: --widths"))?;
        let instance = |ty: String| {
            let fill = |index: usize| {
                Some(Arc::new(Input {
                    name: inputs[index].name.clone(),
                    bytes: template.fill(&texts[index], &ty)?.into_bytes(),
                }))
            };
            let Some(filled) = (0..inputs.len()).map(fill).collect::<Option<Vec<_>>>() else {
                return Ok(Instance { subject: Err(format!("{name}: a literal does not fit {ty}")), ty });
            };
            if let Err(error) =
                engine.pairs(&Subject::new(filled[0].clone(), filled.get(1).cloned(), Pairing::Named(Vec::new())))
            {
                return error.downcast::<LoadError>().map(|error| Instance { ty, subject: Err(error.to_string()) });
            }
            let target = match &transform.target {
                Target::Within => Target::Within,
                Target::Module(_) => Target::Module(filled[1].clone()),
                Target::Passes(pipeline) => Target::Passes(pipeline.clone()),
            };
            Ok(Instance {
                ty,
                subject: Ok(Arc::new(engine.subject(&Transform { source: filled[0].clone(), target })?)),
            })
        };
        let instances = template.types(&Vec::from_iter(widths.iter().copied())).into_par_iter().map(instance);
        Ok(Forms { engine, lanes, has_widths: true, instances: instances.collect::<Result<_>>()? })
    }
}

impl Forms<'_> {
    /// The pairs that were asked for. If no type gives a valid module, the error is that of the widest.
    pub fn pairs(&self) -> Result<Vec<Pair>> {
        let subjects = || self.instances.iter().rev().map(|it| it.subject.as_ref());
        let subject = subjects().find(Result::is_ok).or(subjects().next()).context("there is no type to check")?;
        let (pairs, wanted) =
            (self.engine.pairs(subject.map_err(|cause| anyhow::anyhow!("{cause}"))?)?, &self.engine.functions);
        Ok(pairs
            .into_iter()
            .map(|it| it.pair)
            .filter(|it| wanted.select(&it.source) | wanted.select(&it.target))
            .collect())
    }

    /// A pair at one type: what to call the type, the subject that holds it, and its names there.
    fn form(
        &self,
        instance: &Instance,
        pair: &Pair,
        lanes: Option<u32>,
    ) -> Result<Option<(String, Arc<Subject>, Pair)>> {
        let Ok(subject) = &instance.subject else { return Ok(None) };
        if self.has_widths && lanes.is_none() {
            return Ok(Some((instance.ty.clone(), subject.clone(), pair.clone())));
        }
        let read = || on_vectors(&Modules::read(subject.inputs().map(|it| &it.bytes[..]))?, pair, lanes.unwrap_or(1));
        let (text, element) =
            crate::on_big_stack(read)?.with_context(|| format!("{}: @{}", subject.source.name, pair.name()))?;
        let ty = if self.has_widths { instance.ty.clone() } else { element };
        if lanes.is_none() {
            return Ok(Some((ty, subject.clone(), pair.clone())));
        }
        let input = Arc::new(Input { name: subject.source.name.clone(), bytes: text.into_bytes() });
        Ok(Some((
            ty,
            Arc::new(Subject::new(input, None, Pairing::Usual)),
            Pair { source: "src".into(), target: "tgt".into() },
        )))
    }

    /// Checks each type with one number of lanes, in parallel and the narrowest first.
    fn series(
        &self,
        pair: &Pair,
        lanes: Option<u32>,
        is_reversed: bool,
        semantics: &Semantics,
        progress: &Progress,
    ) -> Result<Vec<Tried>> {
        let forms: Vec<_> = self.instances.iter().map(|it| self.form(it, pair, lanes)).collect::<Result<_>>()?;
        let late_in_a_row = Mutex::new(0);
        let late = || late_in_a_row.lock().expect("no thread panics with this lock");
        let check = |(index, form): (usize, Option<(String, Arc<Subject>, Pair)>)| {
            let instance = &self.instances[index];
            let unchecked =
                |outcome, reason: &str| Ok((index, (Form::unchecked(&instance.ty, lanes, outcome, reason), None)));
            let Some((ty, mut subject, mut pair)) = form else {
                return unchecked(
                    FormOutcome::Invalid,
                    instance.subject.as_ref().err().and_then(|it| it.lines().next()).unwrap_or_default(),
                );
            };
            if *late() >= PATIENCE {
                return unchecked(FormOutcome::OutOfTime, "not tried, since narrower types ran out of time");
            }
            if is_reversed {
                subject = Arc::new(subject.reversed([&pair]));
                std::mem::swap(&mut pair.source, &mut pair.target);
            }
            let (only, semantics) = (Selection::only(&pair.source), std::slice::from_ref(semantics));
            let outcomes = self.engine.check_some(&subject, &only, semantics, &Progress::hidden())?.concat();
            let outcome = outcomes
                .into_iter()
                .find(|it| it.pair == pair)
                .with_context(|| format!("there is no @{} at {ty}", pair.name()))?;
            let form = Form::new(&ty, lanes, &outcome.result);
            let mut count = late();
            *count = if form.outcome == FormOutcome::OutOfTime { *count + 1 } else { 0 };
            Ok((index, (form, Some((subject, outcome)))))
        };
        progress.expect(forms.len());
        let checked = forms.into_iter().enumerate().par_bridge().map(check).inspect(|_| progress.advance());
        let mut checked = checked.collect::<Result<Vec<_>>>()?;
        checked.sort_by_key(|it| it.0);
        Ok(checked.into_iter().map(|it| it.1).collect())
    }

    pub fn check(&self, pair: &Pair, is_reversed: bool, semantics: &Semantics, progress: &Progress) -> Result<Checked> {
        let shapes = [None].into_iter().chain(self.lanes.iter().copied().map(Some));
        let series = shapes.map(|lanes| self.series(pair, lanes, is_reversed, semantics, progress));
        let tried: Vec<_> = series.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let checked: Vec<_> = tried.iter().filter_map(|(form, it)| Some((form, it.as_ref()?))).collect();
        // A real proof says more than a vacuous one.
        let rank = |form: &Form, it: &Outcome| (it.result.verdict, form.outcome != FormOutcome::Vacuous);
        let worst = checked.iter().map(|(form, it)| rank(form, &it.1)).max();
        let mut alike = checked.iter().filter(|(form, it)| Some(rank(form, &it.1)) == worst);
        let (_, shown) = *alike.clone().next().context("no form was checked")?;
        let typical = alike.find(|it| it.0.width().is_none_or(|width| width >= TYPICAL_WIDTH)).map_or(shown, |it| it.1);
        let mut outcome = shown.1.clone();
        (outcome.pair.source, outcome.pair.target) = if is_reversed {
            (pair.target.clone(), pair.source.clone())
        } else {
            (pair.source.clone(), pair.target.clone())
        };
        (outcome.result.function, outcome.result.seconds) =
            (outcome.pair.name().to_owned(), checked.iter().map(|it| it.0.seconds).sum());
        if outcome.result.verdict <= Verdict::Bounded {
            let assumptions: BTreeSet<_> = checked.iter().flat_map(|(_, it)| it.1.result.assumptions.clone()).collect();
            outcome.result.assumptions = assumptions.into_iter().collect();
        }
        let typical = (typical.0.clone(), typical.1.pair.clone());
        Ok(Checked { outcome, forms: tried.into_iter().map(|it| it.0).collect(), typical })
    }
}
