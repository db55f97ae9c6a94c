//! The semantics axes, their variants, the presets and the registry.
