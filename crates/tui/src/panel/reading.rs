//! Input while the reader is open: on a review's document, or on a context or a preview.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use querent_config::keys::{Action, Chord, ReaderAction, Target};
use querent_core::review::{COMMENT_SIGN_GAP, COMMENT_SIGNS, Document, Format};
use querent_core::{Entry, Interview, Millis, TextField, text};
use termina::event::KeyCode;

use super::{ClickTarget, Effect, ExpandedContent, FieldPurpose, Layer, PageRow, Panel};
use crate::editor::Editor;
use crate::reader::{Annotations, Reader};
use crate::{Input, InterviewHandle, RepeatRule, Tone};

/// What is read. Each keeps its own place for as long as the panel lives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ReaderKey {
    position: usize,
    question_version: u32,
    pub subject: Subject,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Document,
    Context,
    Preview(usize),
}

pub(super) struct Jump {
    /// Its key, if that may have begun a comment.
    sign: Option<char>,
    from_line: usize,
    at: Millis,
}

impl Panel {
    /// What the reader shows, if it is open.
    pub(crate) fn reader_key(&self, interview: &Interview) -> Option<ReaderKey> {
        let (position, entry) = self.position().zip(self.entry(interview))?;
        let subject = match self.layer {
            Layer::Expanded(ExpandedContent::Preview) => {
                Subject::Preview(self.preview(interview)?.0)
            }
            Layer::Expanded(ExpandedContent::Context) => Subject::Context,
            Layer::Typing(FieldPurpose::Comment(_), _) => Subject::Document,
            Layer::None if !self.is_on_verdict && !entry.response.flags.withdrawn => {
                entry.question.document().map(|_| Subject::Document)?
            }
            _ => return None,
        };
        Some(ReaderKey {
            position,
            question_version: entry.response.draft.question_version,
            subject,
        })
    }

    /// Whether a reader is open, which can use all the height that there is.
    pub fn is_reading(&self, interview: &Interview) -> bool {
        self.reader_key(interview).is_some()
    }

    pub(crate) fn reader(&mut self, key: ReaderKey, interview: &Interview) -> &mut Reader {
        if !self.readers.contains_key(&key) {
            let question = &interview.entries[key.position].question;
            let document = match (key.subject, question.document()) {
                (Subject::Document, Some(document)) => document.clone(),
                (Subject::Preview(at), _) => Arc::new(Document::markdown(
                    question.choices()[at].preview.as_deref().unwrap_or_default(),
                )),
                _ => Arc::new(Document::markdown(&self.contexts(interview).join("\n\n"))),
            };
            self.readers.insert(key, Reader::new(document));
        }
        self.readers.get_mut(&key).expect("it was just put there")
    }

    pub(super) fn is_searching(&self) -> bool {
        self.readers.values().any(|reader| reader.search_field.is_some())
    }

    pub(super) fn close_search(&mut self) {
        self.readers.values_mut().for_each(|reader| reader.search_field = None);
    }

    /// The rule for a key that means something else in the reader than on a page.
    pub(super) fn reader_repeat_rule(
        &self,
        chord: Chord,
        interview: &Interview,
    ) -> Option<RepeatRule> {
        self.reader_key(interview)?;
        match self.keys.reader_action(chord)? {
            ReaderAction::Go(..) | ReaderAction::Extend(_) => Some(RepeatRule::Repeats),
            _ => Some(RepeatRule::OncePerPress),
        }
    }

    /// Continues with input that means the same as anywhere else.
    pub(super) fn handle_reader_input(
        &mut self,
        input: &Input,
        handle: &mut dyn InterviewHandle,
        now: Millis,
    ) -> ControlFlow<Option<Effect>> {
        let last_jump = self.last_jump.take().filter(|jump| now - jump.at <= COMMENT_SIGN_GAP);
        let Some(key) = self.reader_key(handle.interview()) else { return Continue(()) };
        let entry = handle.interview().entries[key.position].clone();
        let mut annotations = annotations(key, &entry);
        let was_asked_to_delete = std::mem::take(&mut self.is_about_to_delete);
        if let Layer::Typing(FieldPurpose::Comment(lines), editor) = &mut self.layer {
            let cells = self.readers.get(&key).map_or(80, Reader::cells);
            annotations.typing = Some((*lines, editor.lines(cells)));
        }
        let (action, is_typing) = (input.action(&self.keys), annotations.typing.is_some());
        let target = match input {
            Input::Click { x, y } => self.viewport.target_at(*x, *y),
            _ => None,
        };
        let reader = self.reader(key, handle.interview());
        match (input, action, target) {
            (Input::Wheel(rows), ..) => reader.scroll_by(*rows, &annotations),
            (_, Some(Action::PageUp), _) => reader.scroll_pages(-1, &annotations),
            (_, Some(Action::PageDown), _) => reader.scroll_pages(1, &annotations),
            (.., Some(ClickTarget::PageRow(PageRow::LayerItem(line)))) => {
                reader.go_to(line);
                self.close_comment();
            }
            (Input::Click { .. }, ..) => return Continue(()),
            _ if reader.search_field.is_some() => {
                return self.handle_search_input(key, input, handle);
            }
            _ if is_typing => {
                reader.reveal_cursor();
                return self.handle_comment_input(key, input, handle);
            }
            (Input::Key(chord), ..) => {
                if key.subject == Subject::Document
                    && self.takes_back_jump(key, *chord, (last_jump, now), handle)
                {
                    return Break(None);
                }
                let own = self.keys.reader_action(*chord);
                return match own
                    .filter(|it| key.subject == Subject::Document || !is_for_review(*it))
                {
                    Some(ReaderAction::DeleteComment) => {
                        self.delete_comment(key, *chord, was_asked_to_delete, handle);
                        Break(None)
                    }
                    Some(own) => {
                        self.run_reader_action(key, own, &annotations, handle.interview());
                        Break(None)
                    }
                    None => self.handle_reader_key(key, *chord, &annotations, handle),
                };
            }
            (Input::Paste(text), ..) if key.subject == Subject::Document => {
                self.start_comment(key, text, handle)
            }
            _ => return Continue(()),
        }
        Break(None)
    }

    /// Notes a jump, or begins a comment with the last one's sign. Returns whether it began one.
    fn takes_back_jump(
        &mut self,
        key: ReaderKey,
        chord: Chord,
        (last_jump, now): (Option<Jump>, Millis),
        handle: &mut dyn InterviewHandle,
    ) -> bool {
        let Some(typed) = chord.typed() else { return false };
        if let Some(ReaderAction::Go(..)) = self.keys.reader_action(chord) {
            let sign = Some(typed).filter(|it| COMMENT_SIGNS.contains(*it) && last_jump.is_none());
            let from_line = self.reader(key, handle.interview()).cursor();
            self.last_jump = Some(Jump { sign, from_line, at: now });
        } else if let Some(Jump { sign: Some(sign), from_line, .. }) = last_jump
            && self.action_in_reader(chord).is_none()
        {
            self.reader(key, handle.interview()).go_to(from_line);
            self.start_comment(key, &format!("{sign}{typed}"), handle);
            return true;
        }
        false
    }

    fn action_in_reader(&self, chord: Chord) -> Option<Action> {
        self.keys.action(chord).filter(|it| !matches!(it, Action::Toggle | Action::Filter))
    }

    fn handle_reader_key(
        &mut self,
        key: ReaderKey,
        chord: Chord,
        annotations: &Annotations<'_>,
        handle: &mut dyn InterviewHandle,
    ) -> ControlFlow<Option<Effect>> {
        let action = self.action_in_reader(chord);
        let reader = self.reader(key, handle.interview());
        let pans = reader.can_pan() || key.subject != Subject::Document;
        match (chord.code, action) {
            (KeyCode::Home, _) => reader.go_to(1),
            (KeyCode::End, _) => reader.go_to(usize::MAX),
            (_, Some(Action::Up)) => reader.step(-1, annotations),
            (_, Some(Action::Down)) => reader.step(1, annotations),
            (KeyCode::Left | KeyCode::Char(_), Some(Action::Previous)) if pans => reader.pan_by(-1),
            (KeyCode::Right | KeyCode::Char(_), Some(Action::Next | Action::Choose)) if pans => {
                reader.pan_by(1)
            }
            (_, Some(Action::Back)) if reader.dismiss() => {}
            _ if key.subject != Subject::Document => return Continue(()),
            (_, Some(Action::Preview)) => {
                reader.shows_source ^= reader.document.format == Format::Markdown;
            }
            // It is beside the down arrow, and an Enter after it would approve.
            (KeyCode::Right, _) => {}
            (_, Some(Action::Next | Action::Choose)) => self.go_to_verdict(handle.interview()),
            (KeyCode::Backspace, _) | (_, Some(Action::Commit)) => {
                self.start_comment(key, "", handle)
            }
            (_, Some(Action::ExternalEditor)) => {
                self.start_comment(key, "", handle);
                return Break(self.edit_externally(handle));
            }
            (_, Some(Action::SwitchPane | Action::AcceptAll)) => {}
            (_, Some(_)) => return Continue(()),
            (_, None) if let Some(c) = chord.typed() => {
                self.start_comment(key, &c.to_string(), handle)
            }
            (_, None) => return Continue(()),
        }
        Break(None)
    }

    fn run_reader_action(
        &mut self,
        key: ReaderKey,
        action: ReaderAction,
        annotations: &Annotations<'_>,
        interview: &Interview,
    ) {
        let reader = self.reader(key, interview);
        match action {
            ReaderAction::Verdict => self.go_to_verdict(interview),
            ReaderAction::Search => reader.search_field = Some(Editor::default()),
            ReaderAction::Select => reader.select(!reader.is_selecting()),
            ReaderAction::Extend(step) => {
                reader.select(true);
                reader.step(step, annotations);
            }
            ReaderAction::Go(target, step) if !reader.jump(target, step, annotations) => {
                let what = match target {
                    Target::Match => "match",
                    Target::Section => "heading or hunk",
                    Target::File => "other file",
                    Target::Comment => "comment",
                    Target::Change => "change since an earlier round",
                };
                self.notice = Some((Tone::Muted, format!("There is no {what}.")));
            }
            ReaderAction::Go(..) | ReaderAction::DeleteComment => {}
        }
    }

    fn handle_search_input(
        &mut self,
        key: ReaderKey,
        input: &Input,
        handle: &dyn InterviewHandle,
    ) -> ControlFlow<Option<Effect>> {
        let action = input.action(&self.keys);
        let reader = self.reader(key, handle.interview());
        let Some(field) = &mut reader.search_field else { return Continue(()) };
        match (input, action) {
            _ if let Some(typed) = input.text() => field.insert(&typed.replace('\n', " ")),
            (Input::Key(chord), _) if field.chord(*chord) => {}
            (_, Some(Action::Commit)) => {
                let words = field.text().to_owned();
                // After a miss the field stays, or the correction would become a comment.
                if reader.search(&words) || words.is_empty() {
                    reader.search_field = None;
                } else {
                    self.notice =
                        Some((Tone::Warning, format!("No line has {}.", text::excerpt(&words))));
                }
            }
            (_, Some(Action::Back | Action::Up | Action::Down)) => reader.search_field = None,
            (_, Some(action)) if action.is_global() => return Continue(()),
            _ => {}
        }
        Break(None)
    }

    fn handle_comment_input(
        &mut self,
        key: ReaderKey,
        input: &Input,
        handle: &dyn InterviewHandle,
    ) -> ControlFlow<Option<Effect>> {
        let (Input::Key(chord), Layer::Typing(_, editor)) = (input, &mut self.layer) else {
            return Continue(());
        };
        match self.keys.in_field().action(*chord) {
            _ if Editor::takes(*chord) => return Continue(()),
            _ if self.keys.reader_action(*chord) == Some(ReaderAction::Verdict) => {
                self.go_to_verdict(handle.interview())
            }
            Some(Action::Commit) => self.close_comment(),
            Some(action @ (Action::Up | Action::Down)) => {
                let step = if action == Action::Up { -1 } else { 1 };
                if !editor.step_row(step) {
                    self.close_comment();
                    let annotations = annotations(key, &handle.interview().entries[key.position]);
                    self.reader(key, handle.interview()).step(step, &annotations);
                }
            }
            _ => return Continue(()),
        }
        Break(None)
    }

    /// Opens the comment at the cursor, and adds `typed` to it.
    fn start_comment(&mut self, key: ReaderKey, typed: &str, handle: &mut dyn InterviewHandle) {
        let annotations = annotations(key, &handle.interview().entries[key.position]);
        let reader = self.reader(key, handle.interview());
        let lines = reader.comment_range(&annotations);
        if reader.is_selecting() {
            reader.select(false);
            reader.go_to(lines.last);
        }
        reader.reveal_cursor();
        self.start_typing(FieldPurpose::Comment(lines), handle.interview());
        self.change_text(handle, |editor| {
            if !typed.is_empty() && editor.text().ends_with(|c: char| !c.is_whitespace()) {
                editor.insert(" ");
            }
            editor.insert(typed);
        });
    }

    fn close_comment(&mut self) {
        if matches!(self.layer, Layer::Typing(..)) {
            self.set_layer(Layer::None);
        }
    }

    fn delete_comment(
        &mut self,
        key: ReaderKey,
        chord: Chord,
        is_repeat: bool,
        handle: &mut dyn InterviewHandle,
    ) {
        let entry = &handle.interview().entries[key.position];
        let lines = self.reader(key, handle.interview()).comment_range(&annotations(key, entry));
        if entry.response.draft.comment(lines).is_none() {
            self.notice = Some((Tone::Muted, "There is no comment on this line.".into()));
        } else if is_repeat {
            let question = entry.question.id.clone();
            self.apply(
                TextField::Comment(lines).edit(question, key.question_version, String::new()),
                handle,
            );
        } else {
            self.is_about_to_delete = true;
            let notice = format!("Press {} again to delete this comment.", chord.label());
            self.notice = Some((Tone::Warning, notice));
        }
    }

    pub(super) fn go_to_verdict(&mut self, interview: &Interview) {
        let Some(Entry { question, response }) = self.entry(interview) else { return };
        let sent = response.draft.selected.first().filter(|_| !response.edited);
        let verdict = sent.copied().unwrap_or(response.draft.likely_verdict());
        self.cursor = (!question.dangerous).then_some(PageRow::Choice(verdict));
        (self.layer, self.is_on_verdict) = (Layer::None, true);
        self.viewport.scroll = Default::default();
    }

    /// Returns whether this was the verdict's page.
    pub(super) fn back_to_document(&mut self) -> bool {
        let was_on_verdict = std::mem::take(&mut self.is_on_verdict);
        if was_on_verdict {
            (self.layer, self.cursor, self.in_sidebar) = (Layer::None, None, false);
        }
        was_on_verdict
    }
}

fn is_for_review(action: ReaderAction) -> bool {
    use ReaderAction::{Go, Search};
    !matches!(action, Search | Go(Target::Match | Target::Section, _))
}

pub(crate) fn annotations(key: ReaderKey, entry: &Entry) -> Annotations<'_> {
    if key.subject != Subject::Document {
        return Annotations::default();
    }
    let (comments, round) =
        (&entry.response.draft.comments, entry.question.review.round.as_deref());
    Annotations { comments, round, typing: None }
}
