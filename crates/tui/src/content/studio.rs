//! One pass over a source, and the slow results that passes share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::guard::guarded;
use super::{Document, Layout, markdown};
use crate::line::Line;

/// What a library made of a source, in one or more variants, or why it could not.
pub type Made = Result<Arc<[Vec<Line>]>, String>;
pub type Maker = fn(language: &str, source: &str) -> Result<Vec<Vec<Line>>, String>;
pub type Pixels = (usize, usize);

/// What does not depend on the width, so that a resize does not start again.
#[derive(Clone, Default)]
pub struct Shelf(Arc<Mutex<Shelved>>);

#[derive(Default)]
pub struct Shelved {
    made: HashMap<(String, String), Made>,
    pub image_sizes: HashMap<String, Option<Pixels>>,
}

impl Shelf {
    pub fn open(&self) -> MutexGuard<'_, Shelved> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// As `Quick`, on only the start of a source, so that a block may be cut short.
    Opening,
    /// Uses what is on the shelf, and waits for nothing.
    Quick,
    Full,
}

pub struct Studio<'a> {
    pub layout: &'a Layout,
    pub effort: Effort,
    shelf: &'a Shelf,
    is_rough: bool,
    unmeasured: Vec<String>,
}

impl<'a> Studio<'a> {
    pub fn new(layout: &'a Layout, shelf: &'a Shelf, effort: Effort) -> Self {
        Self { layout, effort, shelf, is_rough: effort == Effort::Opening, unmeasured: Vec::new() }
    }

    pub fn set(mut self, source: &str) -> Document {
        let document = markdown::render(source, self.layout.cells, 0, Vec::new(), &mut self);
        Document { is_rough: self.is_rough, unmeasured: self.unmeasured, ..document }
    }

    /// `None` if that would mean waiting, which only a full effort does.
    pub fn make(&mut self, maker: Maker, language: &str, source: &str) -> Option<Made> {
        let key = (language.to_owned(), source.to_owned());
        let shelved = self.shelf.open().made.get(&key).cloned();
        if shelved.is_some() || self.effort != Effort::Full {
            self.is_rough |= shelved.is_none();
            return shelved;
        }
        let (language, source) = key.clone();
        let made = guarded(move || maker(&language, &source)).flatten().map(Arc::from);
        self.shelf.open().made.insert(key, made.clone());
        Some(made)
    }

    pub fn image_size(&mut self, path: &str) -> Option<Pixels> {
        let known = self.shelf.open().image_sizes.get(path).copied();
        self.unmeasured.extend(known.is_none().then(|| path.to_owned()));
        known.flatten()
    }
}
