//! Names for variants and presets, and the parser of semantics specs.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use llrefine_ir::{Class, Definition, Meaning, Namespace};
use serde::Serialize;

use crate::axis::{Entry, Variant, Variants};
use crate::defined::{Attribute, Defined};
use crate::extension::Extension;
use crate::semantics::{AXES, DEFAULT_PRESET, Setting};
use crate::{Axis, Semantics, axes};

const LLVM_23: &str = "deref-scope=entry,nofree=strong,nsz=operands,volatile=may-trap,odd-stores=zero-extend,\
                       punning=no-provenance,vscale=power-of-two";

/// An axis, for listing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AxisInfo {
    /// Its name in a spec.
    pub name: String,
    /// The question that it settles.
    pub about: String,
    /// The first is the default.
    pub variants: Vec<VariantInfo>,
}

/// A variant, for listing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct VariantInfo {
    /// Its name in a spec.
    pub name: String,
    /// What it means.
    pub rule: String,
}

/// A named semantics.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PresetInfo {
    /// Its name in a spec.
    pub name: String,
    /// Its settings. Empty for the default.
    pub spec: String,
    /// What it is for.
    pub about: String,
}

/// A spec or a name that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecError(String);

impl fmt::Display for SpecError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for SpecError {}

/// The variants and presets that a spec can name.
#[derive(Clone)]
pub struct Registry {
    variants: Variants,
    presets: Vec<PresetInfo>,
    defined: Arc<Defined>,
}

impl Registry {
    /// The variants and presets that come with llrefine.
    pub fn builtin() -> Self {
        let presets = [
            (DEFAULT_PRESET, "", "LLVM 22's LangRef: the first variant on every axis."),
            ("llvm-23", LLVM_23, "LLVM 23's LangRef."),
            ("llvm-main", LLVM_23, "That of LLVM's main branch, which has changed none of these since."),
            ("ub-attributes", "nonnull=ub,align=ub,range=ub", "The reading before D90529."),
            (
                "alive2",
                "nofree=strong,deref-scope=entry,undef=whole,uninit-load=poison,new-stores=allowed",
                "Alive2's reading.",
            ),
        ];
        let presets =
            presets.map(|(name, spec, about)| PresetInfo { name: name.into(), spec: spec.into(), about: about.into() });
        let entry =
            |&(name, about): &(&str, &str)| Entry { name: name.into(), about: about.into(), variants: Vec::new() };
        let mut variants = Variants(AXES.iter().map(entry).collect());
        axes::value_attribute::register(&mut variants);
        axes::deref_scope::register(&mut variants);
        axes::nofree::register(&mut variants);
        axes::byval::register(&mut variants);
        axes::mergeable::register(&mut variants);
        axes::ordered_load::register(&mut variants);
        axes::fence::register(&mut variants);
        axes::undef::register(&mut variants);
        axes::poison_flow::register(&mut variants);
        axes::new_stores::register(&mut variants);
        axes::nsz::register(&mut variants);
        axes::volatile::register(&mut variants);
        axes::odd_stores::register(&mut variants);
        axes::punning::register(&mut variants);
        axes::vscale::register(&mut variants);
        Self { variants, presets: presets.into(), defined: Arc::default() }
    }

    /// Adds a variant to an axis.
    ///
    /// # Errors
    /// The name is taken, or cannot be written in a spec.
    pub fn add_variant<T: ?Sized + Send + Sync + 'static>(
        &mut self,
        axis: Axis<T>,
        name: &str,
        rule: &str,
        encoder: Box<T>,
    ) -> Result<(), SpecError> {
        check_name(name, self.variants.0[axis.index].variants.iter().map(|variant| &*variant.name))?;
        self.variants.define(axis, name, rule, encoder);
        Ok(())
    }

    fn new_axis<T: ?Sized>(&mut self, name: &str, about: &str) -> Result<Axis<T>, SpecError> {
        check_name(name, self.variants.0.iter().map(|axis| &*axis.name))?;
        self.variants.0.push(Entry { name: name.into(), about: about.into(), variants: Vec::new() });
        Ok(Axis { index: self.variants.0.len() - 1, implemented: PhantomData })
    }

    fn check_attribute(&self, name: &str) -> Result<(), SpecError> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_allowed) {
            let rule = "must start with a letter, and hold only letters, digits, `_`, `-` and `.`";
            return Err(SpecError(format!("the name `{name}` {rule}")));
        }
        let is_listed = |space: Namespace| space.class(name) != Class::Fixed || space.entries().any(|it| it.0 == name);
        let spaces = [Namespace::Attribute, Namespace::LaterAttribute, Namespace::StringAttribute, Namespace::Metadata];
        if spaces.into_iter().any(is_listed) {
            let exception = "only `nonnull` and `align` can be redefined, and only by a condition";
            return Err(SpecError(format!("`{name}` has a meaning already; {exception}")));
        }
        check_name(name, self.defined.attributes.iter().map(|it| &*it.definition.name))
    }

    /// Adds an axis with its default variant, which is a name, a rule and the hooks. `attributes` are the string
    /// attributes that it gives a meaning to. [`Self::add_variant`] adds the other variants.
    ///
    /// # Errors
    /// A name is taken, or cannot be written in a spec or in IR.
    pub fn add_axis(
        &mut self,
        name: &str,
        about: &str,
        attributes: &[&str],
        (variant, rule, hooks): (&str, &str, Box<dyn Extension>),
    ) -> Result<Axis<dyn Extension>, SpecError> {
        attributes.iter().try_for_each(|it| self.check_attribute(it))?;
        check_name(variant, std::iter::empty())?;
        let axis = self.new_axis(name, about)?;
        self.variants.define(axis, variant, rule, hooks);
        let defined = Arc::make_mut(&mut self.defined);
        defined.extensions.push((axis.index, attributes.iter().map(|&it| it.into()).collect()));
        defined.attributes.extend(attributes.iter().map(|&it| Attribute {
            definition: Definition { name: it.into(), meaning: Meaning::Outside },
            axis: axis.index,
            origin: None,
        }));
        Ok(axis)
    }

    /// Adds an attribute that is a condition or an alias, with an axis of its name and that axis's default variant.
    /// `origin` is the text from which another process can do the same.
    ///
    /// # Errors
    /// The name is taken or cannot be written, or the axis has no such variant.
    #[doc(hidden)]
    pub fn add_attribute(
        &mut self,
        definition: Definition,
        about: &str,
        default: Option<&str>,
        origin: String,
    ) -> Result<(), SpecError> {
        let (name, is_alias) = (&*definition.name, matches!(definition.meaning, Meaning::Alias(..)));
        let axis = if !is_alias && Definition::KEYWORDS.contains(&name) {
            find("axis", name, self.variants.0.iter().map(|axis| &*axis.name))?
        } else if is_alias {
            self.check_attribute(name)?;
            let axis = self.new_axis(name, about)?;
            self.variants.define(axis, "on", "It means what the other attribute does.", Box::new(true));
            self.variants.define(axis, "off", "It means nothing.", Box::new(false));
            axis.index
        } else {
            self.check_attribute(name)?;
            let axis = self.new_axis(name, about)?;
            axes::value_attribute::define(&mut self.variants, axis);
            axis.index
        };
        let variants = &mut self.variants.0[axis].variants;
        if let Some(default) = default {
            let position = find("violation", default, variants.iter().map(|it| &*it.name))?;
            variants[..=position].rotate_right(1);
        }
        let attributes = &mut Arc::make_mut(&mut self.defined).attributes;
        let position = if is_alias { 0 } else { attributes.len() };
        attributes.insert(position, Attribute { definition, axis, origin: Some(origin) });
        Ok(())
    }

    /// The name and origin of each attribute from [`Self::add_attribute`], with the aliases last.
    #[doc(hidden)]
    pub fn origins(&self) -> Vec<(String, String)> {
        let attributes = self.defined.attributes.iter().rev();
        attributes.filter_map(|it| Some((it.definition.name.to_string(), it.origin.clone()?))).collect()
    }

    /// Names a semantics. The spec may use earlier presets.
    ///
    /// # Errors
    /// The name is taken or cannot be written in a spec, or the spec is wrong.
    pub fn add_preset(&mut self, name: &str, spec: &str, about: &str) -> Result<(), SpecError> {
        let spec = self.parse(spec)?.spec();
        // A user may know better what a later LLVM means.
        self.presets.retain(|preset| preset.name != name || preset.spec != LLVM_23 || !name.starts_with("llvm-"));
        check_name(name, self.presets.iter().map(|preset| &*preset.name))?;
        self.presets.push(PresetInfo { name: name.into(), spec, about: about.into() });
        Ok(())
    }

    /// Every axis with its variants.
    pub fn axes(&self) -> Vec<AxisInfo> {
        let describe = |variant: &Arc<Variant>| VariantInfo { name: variant.name.clone(), rule: variant.rule.clone() };
        let info = |axis: &Entry| AxisInfo {
            name: axis.name.to_string(),
            about: axis.about.clone(),
            variants: axis.variants.iter().map(describe).collect(),
        };
        self.variants.0.iter().map(info).collect()
    }

    /// Every preset.
    pub fn presets(&self) -> Vec<PresetInfo> {
        self.presets.clone()
    }

    /// Reads presets and `axis=variant` settings, separated by commas. The later of two settings wins, and a preset
    /// stands for its settings.
    ///
    /// # Errors
    /// It names an unknown preset, axis or variant.
    pub fn parse(&self, spec: &str) -> Result<Semantics, SpecError> {
        let chosen = self.variants.0.iter().map(|axis| setting(axis, 0)).collect();
        let mut semantics = Semantics { chosen, defined: Arc::clone(&self.defined) };
        self.apply(spec, &mut semantics)?;
        Ok(semantics)
    }

    fn apply(&self, spec: &str, semantics: &mut Semantics) -> Result<(), SpecError> {
        for item in spec.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let Some((axis, variant)) = item.split_once('=') else {
                let preset = find("preset", item, self.presets.iter().map(|preset| &*preset.name))?;
                self.apply(&self.presets[preset].spec, semantics)?;
                continue;
            };
            let index = find("axis", axis.trim(), self.variants.0.iter().map(|axis| &*axis.name))?;
            let entry = &self.variants.0[index];
            let names = entry.variants.iter().map(|variant| &*variant.name);
            let variant = find(&format!("`{}` variant", axis.trim()), variant.trim(), names)?;
            semantics.chosen[index] = setting(entry, variant);
        }
        Ok(())
    }
}

fn setting(axis: &Entry, variant: usize) -> Setting {
    Setting { axis: Arc::clone(&axis.name), variant: Arc::clone(&axis.variants[variant]), is_default: variant == 0 }
}

fn find<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Result<usize, SpecError> {
    let known: Vec<_> = known.collect();
    let position = known.iter().position(|&known| known == name);
    position.ok_or_else(|| SpecError(format!("unknown {kind} `{name}`; expected one of {}", known.join(", "))))
}

fn check_name<'a>(name: &str, mut taken: impl Iterator<Item = &'a str>) -> Result<(), SpecError> {
    if name.is_empty() || name.contains(|c: char| c.is_whitespace() || ",=()".contains(c)) {
        return Err(SpecError(format!("the name `{name}` is empty or holds a space, comma, bracket or `=`")));
    }
    if taken.any(|taken| taken == name) {
        return Err(SpecError(format!("the name `{name}` is already taken")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Reading;

    #[test]
    fn a_spec_is_canonical_and_parses_back() {
        let registry = Registry::builtin();
        let semantics = registry.parse(" ub-attributes , align = poison,undef=off").unwrap();
        assert_eq!(semantics.spec(), "nonnull=ub,range=ub,undef=off");
        assert_eq!(registry.parse(&semantics.spec()).unwrap().settings(), semantics.settings());
        assert_eq!(registry.parse("").unwrap().spec(), "llvm-22");
    }

    #[test]
    fn an_unknown_name_lists_the_known_ones() {
        let error = |spec| Registry::builtin().parse(spec).unwrap_err().to_string();
        assert_eq!(error("nofree=mild"), "unknown `nofree` variant `mild`; expected one of weak, strong");
        assert!(error("nonul=ub").starts_with("unknown axis `nonul`; expected one of nonnull,"));
        assert!(error("llvm-3").starts_with("unknown preset `llvm-3`"));
    }

    #[test]
    fn a_preset_needs_a_free_name() {
        let mut registry = Registry::builtin();
        registry.add_preset("mine", "alive2,nofree=weak", "").unwrap();
        assert_eq!(registry.parse("mine").unwrap().settings()["deref-scope"], "entry");
        assert!(registry.add_preset("mine", "", "").is_err());
        assert!(registry.add_preset("a,b", "", "").is_err());
        assert!(["llvm-22", "alive2"].iter().all(|it| registry.add_preset(it, "", "").is_err()));
    }

    #[test]
    fn only_the_preset_of_a_later_llvm_may_be_replaced() {
        let mut registry = Registry::builtin();
        registry.add_preset("copy", "llvm-23", "").unwrap();
        assert!(registry.add_preset("copy", "", "").is_err());
        registry.add_preset("llvm-main", "nonnull=ub", "").unwrap();
        let [replaced, kept] = ["llvm-main", "llvm-23"].map(|it| format!("{:?}", registry.parse(it).unwrap()));
        assert_eq!([&*replaced, &*kept], ["nonnull=ub", LLVM_23]);
    }

    #[test]
    fn an_attribute_needs_a_name_with_no_meaning() {
        let names = ["even", "naked", "no-builtin-even"];
        assert_eq!(names.map(|it| Registry::builtin().check_attribute(it).is_ok()), [true, false, false]);
    }

    #[test]
    fn only_consulted_axes_are_reported() {
        let semantics = Registry::builtin().parse("alive2").unwrap();
        let reading = Reading::new(&semantics);
        reading.of(Axis::NOFREE);
        assert_eq!(Vec::from_iter(reading.consulted()), [("nofree".to_owned(), "strong".to_owned())]);
    }
}
