//! Slow results that do not depend on the width, kept so that a resize does not compute them again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::error::DrawError;
use super::worker;
use crate::line::Line;

/// Work that is too slow to do within a frame.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum SlowJob {
    Highlight { language: String, source: String },
    Diagram { source: String },
}

/// One or more ways to draw a job's source. The best comes first.
pub type Variants = Arc<[Vec<Line>]>;

/// Width and height in pixels.
pub type ImageSize = (usize, usize);

/// Its clones share their contents, across threads too.
#[derive(Clone, Default)]
pub struct RenderCache(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    results: HashMap<SlowJob, Result<Variants, DrawError>>,
    image_sizes: HashMap<String, Option<ImageSize>>,
}

impl RenderCache {
    pub fn result(&self, job: &SlowJob) -> Option<Result<Variants, DrawError>> {
        self.lock().results.get(job).cloned()
    }

    /// Waits for the job, and keeps its result.
    pub fn run(&self, job: SlowJob) -> Result<Variants, DrawError> {
        let key = job.clone();
        let result = worker::run_isolated(move || job.run()).flatten().map(Arc::from);
        self.lock().results.insert(key, result.clone());
        result
    }

    /// `None` if the host has not been asked yet, and `Some(None)` if it could not tell.
    pub fn image_size(&self, path: &str) -> Option<Option<ImageSize>> {
        self.lock().image_sizes.get(path).copied()
    }

    /// Keeps the first size that it is given for a path.
    pub fn set_image_size(&self, path: &str, size: Option<ImageSize>) {
        self.lock().image_sizes.entry(path.to_owned()).or_insert(size);
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SlowJob {
    fn run(self) -> Result<Vec<Vec<Line>>, DrawError> {
        match self {
            #[cfg(feature = "highlighting")]
            Self::Highlight { language, source } => {
                Ok(vec![super::highlight::colour(&language, &source)?])
            }
            #[cfg(not(feature = "highlighting"))]
            Self::Highlight { .. } => Err(DrawError::MissingFeature("highlighting")),
            #[cfg(feature = "diagrams")]
            Self::Diagram { source } => super::diagram::draw(&source),
            #[cfg(not(feature = "diagrams"))]
            Self::Diagram { .. } => Err(DrawError::MissingFeature("diagrams")),
        }
    }
}
