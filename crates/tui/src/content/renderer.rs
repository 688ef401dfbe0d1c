//! Rendering without delaying a frame: a partial document shows first, and a thread completes it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use super::cache::RenderCache;
use super::context::Effort;
use super::layout::Layout;
use super::markdown::render;
use super::rendered::RenderedDocument;
use super::worker;
use crate::InterviewHandle;
use crate::line::{Line, Tone};

/// How much source is rendered within a frame: a few screens, in about a millisecond.
pub const EXCERPT_BYTES: usize = 8 << 10;
const MAX_ENTRIES: usize = 48;
/// Rendering starts only for what is on screen, so running down a list leaves no queue behind.
const MAX_THREADS: usize = 3;
/// The host opens a file for each of a document's images, within one frame.
const MAX_MEASURED_IMAGES: usize = 32;

#[derive(Default)]
pub struct DocumentRenderer {
    /// The most recently shown is last.
    entries: Vec<CachedDocument>,
    cache: RenderCache,
    is_awaited: bool,
}

struct CachedDocument {
    source: Arc<str>,
    layout: Layout,
    document: Arc<RenderedDocument>,
    work: RenderProgress,
}

enum RenderProgress {
    NotStarted,
    Running(Receiver<RenderedDocument>),
    Done,
}

impl DocumentRenderer {
    /// Takes in what was finished since the last frame.
    pub fn begin_frame(&mut self, interview: &dyn InterviewHandle) {
        self.is_awaited = false;
        for entry in &mut self.entries {
            entry.receive();
        }
        // These are dropped, so that they are rendered again with their images' sizes.
        for entry in self.entries.extract_if(.., |it| !it.document.unmeasured_images.is_empty()) {
            for (nth, path) in entry.document.unmeasured_images.iter().enumerate() {
                let size =
                    if nth < MAX_MEASURED_IMAGES { interview.image_size(path) } else { None };
                self.cache.set_image_size(path, size);
            }
        }
    }

    /// Whether something in this frame is still being worked on.
    pub fn is_awaited(&self) -> bool {
        self.is_awaited
    }

    pub fn get(&mut self, source: &str, layout: Layout) -> Arc<RenderedDocument> {
        let running = self.entries.iter().filter(|entry| entry.is_running()).count();
        let found = self.entries.iter().position(|it| it.layout == layout && *it.source == *source);
        let mut entry = match found {
            Some(at) => self.entries.remove(at),
            None => CachedDocument::new(source, layout, &self.cache),
        };
        let is_measured = entry.document.unmeasured_images.is_empty();
        if matches!(entry.work, RenderProgress::NotStarted) && is_measured && running < MAX_THREADS
        {
            entry.start(self.cache.clone());
        }
        self.is_awaited |= !is_measured || !matches!(entry.work, RenderProgress::Done);
        if self.entries.len() >= MAX_ENTRIES
            && let Some(oldest) = self.entries.iter().position(|entry| !entry.is_running())
        {
            self.entries.remove(oldest);
        }
        self.entries.push_mut(entry).document.clone()
    }
}

impl CachedDocument {
    fn new(source: &str, layout: Layout, cache: &RenderCache) -> Self {
        let document = if source.len() <= EXCERPT_BYTES {
            render(source, &layout, cache, Effort::Quick)
        } else {
            let excerpt = &source[..source.floor_char_boundary(EXCERPT_BYTES)];
            let mut document = render(excerpt, &layout, cache, Effort::Excerpt);
            if document.height() > 0 {
                document.lines.push(Line::new("Loading the rest…", Tone::Muted));
            }
            document
        };
        let work =
            if document.is_partial { RenderProgress::NotStarted } else { RenderProgress::Done };
        Self { source: source.into(), layout, document: Arc::new(document), work }
    }

    fn is_running(&self) -> bool {
        matches!(self.work, RenderProgress::Running(_))
    }

    /// All the text comes first, and then its colours and diagrams.
    fn start(&mut self, cache: RenderCache) {
        let (source, layout) = (self.source.clone(), self.layout.clone());
        self.work = RenderProgress::Running(worker::spawn(move |versions| {
            for effort in [Effort::Quick, Effort::Full] {
                let document = render(&source, &layout, &cache, effort);
                let is_partial = document.is_partial;
                if versions.send(document).is_err() || !is_partial {
                    break;
                }
            }
        }));
    }

    fn receive(&mut self) {
        while let RenderProgress::Running(versions) = &self.work {
            match versions.try_recv() {
                Ok(document) => self.document = Arc::new(document),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.work = RenderProgress::Done,
            }
        }
    }
}
