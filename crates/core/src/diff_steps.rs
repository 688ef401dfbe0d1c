//! The steps that turn one list of words or lines into another.
//!
//! Each names its algorithm, since `similar::capture_diff_slices` would compile all six.

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers, patience};

pub fn between_words(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut steps, old, 0..old.len(), new, 0..new.len());
    steps.into_inner().into_inner().into_ops()
}

/// Lines that occur only once are matched first, so a moved brace does not split a change.
pub fn between_lines(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = patience::diff(&mut steps, old, 0..old.len(), new, 0..new.len());
    steps.into_inner().into_inner().into_ops()
}
