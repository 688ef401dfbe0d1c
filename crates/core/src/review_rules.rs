//! What questions, drafts and answers do in a review.

use std::borrow::Cow;
use std::sync::Arc;

use crate::answer::check_words;
use crate::document::LineRange;
use crate::review::{APPROVE, Comment, Document, REQUEST_CHANGES, Review, Round};
use crate::{Answer, Draft, Interview, Kind, Question, RuleError, State, text};

impl Question {
    /// A review of `contents`, for a caller that has read them itself.
    pub fn review_of(text: &str, file: Option<&str>, contents: &str) -> Self {
        let mut review = Review::of_file(file.map(|file| text::one_line(&text::clean(file))));
        review.set_copy(contents);
        let question = Self::new("q1".into(), Kind::Review, text::clean(text));
        Self { review, allow_other: false, ..question }
    }

    /// The document, if this is a review.
    pub fn document(&self) -> Option<&Arc<Document>> {
        self.review.document(self.context.as_deref().filter(|_| self.kind == Kind::Review))
    }

    /// The context, unless that is the document under review.
    pub fn introduction(&self) -> Option<&String> {
        self.context.as_ref().filter(|_| self.kind != Kind::Review || self.review.copy.is_some())
    }

    /// For example `src/db.rs, line 12`.
    pub fn place_in_words(&self, lines: LineRange) -> String {
        self.document().map(|document| document.place(lines).in_words()).unwrap_or_default()
    }

    /// Finds the review that this one follows among its asker's `earlier` interviews, latest first.
    pub fn find_round(&mut self, earlier: &[Interview]) {
        let sent =
            earlier.iter().filter(|it| it.is_live() || matches!(it.state, State::Submitted(_)));
        let mut entries = sent.flat_map(|interview| interview.entries.iter().rev());
        let round = entries.find_map(|entry| self.round_after(&entry.question, entry.sent()?));
        self.review.round = round.map(Arc::new);
    }

    /// The question as its asker sent it.
    pub fn without_round(&self) -> Cow<'_, Self> {
        let mut question = Cow::Borrowed(self);
        if self.review.round.is_some() {
            question.to_mut().review.round = None;
        }
        question
    }

    fn round_after(&self, earlier: &Question, answer: &Answer) -> Option<Round> {
        let (old, new) = (earlier.document()?, self.document()?);
        // After a request for changes, a document may come back wholly rewritten.
        let is_expected = answer.selected != [APPROVE]
            && (old.format, &old.name) == (new.format, &new.name)
            && (new.name.is_some() || earlier.normalized_text() == self.normalized_text());
        let round = Round::between((old, new), &answer.comments, is_expected)?;
        let number = earlier.review.round.as_ref().map_or(round.number, |it| it.number + 1);
        Some(Round { number, text: answer.text.clone(), ..round })
    }

    pub(crate) fn check_lines(&self, lines: LineRange) -> Result<(), RuleError> {
        let count = self.document().map_or(0, |document| document.lines.len());
        let is_within = 1 <= lines.first && lines.first <= lines.last && lines.last <= count;
        is_within.then_some(()).ok_or(RuleError::NoSuchLine(count))
    }

    /// The comments that say something, cleaned and in the document's order.
    pub fn check_comments(&self, comments: &[Comment]) -> Result<Vec<Comment>, RuleError> {
        let mut checked = Draft::default();
        for Comment { lines, text } in comments {
            self.check_lines(*lines)?;
            checked.set_comment(*lines, check_words(text)?);
        }
        Ok(checked.comments)
    }
}

impl Answer {
    /// A review takes a verdict, and a request for changes must say what to change.
    pub(crate) fn check_verdict(&self) -> Result<(), RuleError> {
        let is_silent =
            self.comments.is_empty() && self.text.is_none() && self.attachments.is_empty();
        match self.selected[..] {
            [] => Err(RuleError::NoVerdict),
            [REQUEST_CHANGES] if is_silent => Err(RuleError::NoComment),
            _ => Ok(()),
        }
    }
}

impl Draft {
    pub fn comment(&self, lines: LineRange) -> Option<&str> {
        self.comments.iter().find(|it| it.lines == lines).map(|it| it.text.as_str())
    }

    /// Blank text deletes the comment.
    pub fn set_comment(&mut self, lines: LineRange, text: String) {
        self.comments.retain(|it| it.lines != lines);
        if !text.trim().is_empty() {
            let at = self.comments.partition_point(|it| it.lines < lines);
            self.comments.insert(at, Comment { lines, text });
        }
    }

    /// The verdict to highlight first.
    pub fn likely_verdict(&self) -> usize {
        if self.comments.is_empty() && self.text.trim().is_empty() {
            APPROVE
        } else {
            REQUEST_CHANGES
        }
    }
}
