//! The interviews, kept in memory under the core's rules, with a log of what each press sent.

use querent_core::{Edit, Event, EventDetails, Interview, Millis, Upload, Via};
use querent_tui::{ClipboardHandle, EditError, InterviewHandle};

pub const SLOWEST_PASTE: Millis = 3000;

#[derive(Default)]
pub struct Store {
    pub interviews: Vec<Stored>,
}

pub struct Stored {
    pub interview: Interview,
    /// As on a full disk: a session still holds drafts, and takes no decision.
    pub is_failing: bool,
    /// When the press that is being handled was made.
    pub press_at: Millis,
    pub log: Vec<Logged>,
    /// Every image that the panel began to paste.
    pub pasted: Vec<String>,
    pastes: Vec<(Millis, Edit)>,
    number: usize,
}

pub struct Logged {
    pub press_at: Millis,
    pub event: Event,
    pub details: EventDetails,
}

impl Store {
    pub fn add(&mut self, interview: Interview) {
        self.interviews.push(Stored {
            interview,
            is_failing: false,
            press_at: 0,
            log: Vec::new(),
            pasted: Vec::new(),
            pastes: Vec::new(),
            number: self.interviews.len(),
        });
    }

    pub fn next_change(&self) -> Option<Millis> {
        self.interviews.iter().flat_map(|it| &it.pastes).map(|(due, _)| *due).min()
    }

    pub fn tick(&mut self, now: Millis) {
        for Stored { interview, pastes, pasted, .. } in &mut self.interviews {
            for (_, arrival) in pastes.extract_if(.., |(due, _)| *due <= now) {
                // One that comes after the end is still on the clipboard, and is named as missing.
                if !interview.is_open() && !interview.unsent().is_empty() {
                    pasted.pop();
                }
                // If it is refused otherwise, the oracle will miss the image.
                interview.apply(&arrival, Via::Terminal, now).ok();
            }
        }
    }

    /// Keeps only what a new process would read.
    pub fn reload(&mut self) {
        for entry in self.interviews.iter_mut().flat_map(|it| &mut it.interview.entries) {
            let stored = serde_json::to_string(&entry.response).unwrap();
            entry.response = serde_json::from_str(&stored).unwrap();
        }
    }

    pub fn drafts(&self) -> String {
        let mut text = String::new();
        for Stored { interview, .. } in &self.interviews {
            text += &interview.note;
            for response in interview.entries.iter().map(|entry| &entry.response) {
                text += &format!("{:?}", (&response.draft, &response.note, &response.unfinished));
            }
        }
        text
    }
}

impl InterviewHandle for Stored {
    fn interview(&self) -> &Interview {
        &self.interview
    }

    fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        if self.is_failing && !edit.is_draft() {
            return Err(EditError::Failure("Not saved, so not taken: the disk is full.".into()));
        }
        // The person has removed an image that was still arriving.
        if let Edit::EndUpload { id: removed, .. } = &edit {
            for (_, arrival) in &self.pastes {
                if let Edit::EndUpload { id, path: Some(path), .. } = arrival
                    && id == removed
                {
                    self.pasted.iter_mut().filter(|it| *it == path).for_each(String::clear);
                }
            }
        }
        for event in self.interview.apply(&edit, Via::Terminal, self.press_at)? {
            let details = EventDetails::of(&event, "id", &self.interview);
            self.log.push(Logged { press_at: self.press_at, event, details });
        }
        Ok(())
    }

    fn attach(&mut self, question: &str, path: &str) -> Result<Option<String>, EditError> {
        if !path.ends_with(".png") {
            return Err(EditError::Failure("There is no such file.".into()));
        }
        self.edit(Edit::Attach { question: question.into(), path: path.into() }).map(|()| None)
    }

    fn warning(&self) -> Option<&str> {
        self.is_failing.then_some("Drafts are not being saved.")
    }

    fn image_size(&self, _: &str) -> Option<(usize, usize)> {
        None
    }

    fn clipboard(&self) -> Option<&dyn ClipboardHandle> {
        Some(self)
    }

    fn clipboard_mut(&mut self) -> Option<&mut dyn ClipboardHandle> {
        Some(self)
    }
}

impl ClipboardHandle for Stored {
    fn copy(&self, _: &str) {}

    fn start_paste(&mut self, question: &str, upload: &Upload) {
        let path = format!("shot{}x{}.png", self.number, self.pasted.len());
        self.pasted.push(path.clone());
        let (question, id) = (question.into(), upload.id.clone());
        let due = self.press_at + 1 + self.press_at % SLOWEST_PASTE;
        self.pastes.push((due, Edit::EndUpload { question, id, path: Some(path) }));
    }

    fn paste_outcome(&self) -> Option<Result<Option<String>, EditError>> {
        self.pastes.is_empty().then_some(Ok(None))
    }
}
