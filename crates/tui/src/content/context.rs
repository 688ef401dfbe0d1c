//! What one rendering of a document needs, and what it had to leave out.

use super::cache::{ImageSize, RenderCache, SlowJob, Variants};
use super::error::DrawError;
use super::layout::Layout;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// As `Quick`, on only a part of the source, so a block may be cut short.
    Excerpt,
    /// Uses cached colours and diagrams, and waits for nothing.
    Quick,
    /// Waits for colours and diagrams.
    Full,
}

pub struct RenderContext<'a> {
    pub layout: &'a Layout,
    pub effort: Effort,
    /// Whether more effort would show more.
    pub is_partial: bool,
    /// The image files whose size the cache lacks.
    pub unmeasured_images: Vec<String>,
    cache: &'a RenderCache,
}

impl<'a> RenderContext<'a> {
    pub fn new(layout: &'a Layout, cache: &'a RenderCache, effort: Effort) -> Self {
        let is_partial = effort == Effort::Excerpt;
        Self { layout, effort, is_partial, unmeasured_images: Vec::new(), cache }
    }

    /// The job's result, or `None` if it is not cached and this rendering may not wait.
    pub fn result(&mut self, job: SlowJob) -> Option<Result<Variants, DrawError>> {
        match self.cache.result(&job) {
            Some(result) => Some(result),
            None if self.effort == Effort::Full => Some(self.cache.run(job)),
            None => {
                self.is_partial = true;
                None
            }
        }
    }

    pub fn image_size(&mut self, path: &str) -> Option<ImageSize> {
        self.cache.image_size(path).unwrap_or_else(|| {
            self.unmeasured_images.push(path.to_owned());
            None
        })
    }
}
