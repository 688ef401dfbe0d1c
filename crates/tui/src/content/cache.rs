//! Documents at once: a rough one first if need be, which a thread then finishes.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use super::studio::{Effort, Shelf, Studio};
use super::{Document, Layout, guard};
use crate::InterviewHandle;
use crate::line::{Line, Tone};

/// As much as is set within a frame: a few screens, in about a millisecond.
pub const OPENING_BYTES: usize = 8 << 10;
const MOST_KEPT: usize = 48;
/// Work starts only for what is on screen, so running down a list leaves no queue behind.
const MOST_THREADS: usize = 3;
/// Each is a file for the host to open within a frame.
const MOST_MEASURED: usize = 32;

#[derive(Default)]
pub struct Documents {
    /// The most recently shown is last.
    kept: Vec<Kept>,
    shelf: Shelf,
    awaited: bool,
}

struct Kept {
    source: Arc<str>,
    layout: Layout,
    document: Arc<Document>,
    work: Work,
}

enum Work {
    Due,
    Running(Receiver<Document>),
    Done,
}

impl Documents {
    /// Takes in what was finished since the last frame.
    pub fn begin_frame(&mut self, desk: &dyn InterviewHandle) {
        self.awaited = false;
        self.kept.iter_mut().for_each(Kept::receive);
        for kept in self.kept.extract_if(.., |kept| !kept.document.unmeasured.is_empty()) {
            for (nth, path) in kept.document.unmeasured.iter().enumerate() {
                let size = (nth < MOST_MEASURED).then(|| desk.image_size(path)).flatten();
                self.shelf.open().image_sizes.entry(path.clone()).or_insert(size);
            }
        }
    }

    /// Whether something in this frame is still being worked on.
    pub fn is_awaited(&self) -> bool {
        self.awaited
    }

    pub fn get(&mut self, source: &str, layout: Layout) -> Arc<Document> {
        let running = self.kept.iter().filter(|kept| kept.is_running()).count();
        let found = self.kept.iter().position(|it| it.layout == layout && *it.source == *source);
        let mut kept = match found {
            Some(at) => self.kept.remove(at),
            None => Kept::new(source, layout, &self.shelf),
        };
        let is_measured = kept.document.unmeasured.is_empty();
        if matches!(kept.work, Work::Due) && is_measured && running < MOST_THREADS {
            kept.start(self.shelf.clone());
        }
        self.awaited |= !is_measured || !matches!(kept.work, Work::Done);
        if self.kept.len() >= MOST_KEPT
            && let Some(oldest) = self.kept.iter().position(|kept| !kept.is_running())
        {
            self.kept.remove(oldest);
        }
        self.kept.push_mut(kept).document.clone()
    }
}

impl Kept {
    fn new(source: &str, layout: Layout, shelf: &Shelf) -> Self {
        let document = if source.len() <= OPENING_BYTES {
            Studio::new(&layout, shelf, Effort::Quick).set(source)
        } else {
            let opening = &source[..source.floor_char_boundary(OPENING_BYTES)];
            let mut document = Studio::new(&layout, shelf, Effort::Opening).set(opening);
            if document.height() > 0 {
                document.lines.push(Line::new("Loading the rest…", Tone::Muted));
            }
            document
        };
        let work = if document.is_rough { Work::Due } else { Work::Done };
        Self { source: source.into(), layout, document: Arc::new(document), work }
    }

    fn is_running(&self) -> bool {
        matches!(self.work, Work::Running(_))
    }

    /// All the text comes first, and then its colours and diagrams.
    fn start(&mut self, shelf: Shelf) {
        let (source, layout) = (self.source.clone(), self.layout.clone());
        self.work = Work::Running(guard::start(move |versions| {
            for effort in [Effort::Quick, Effort::Full] {
                let document = Studio::new(&layout, &shelf, effort).set(&source);
                let is_rough = document.is_rough;
                if versions.send(document).is_err() || !is_rough {
                    break;
                }
            }
        }));
    }

    fn receive(&mut self) {
        while let Work::Running(versions) = &self.work {
            match versions.try_recv() {
                Ok(document) => self.document = Arc::new(document),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.work = Work::Done,
            }
        }
    }
}
