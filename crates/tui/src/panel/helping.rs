//! Input for model help: its menu, a talk about one option, and the choice of a model.

use querent_core::Interview;
use querent_core::assist::{CHIPS, Task};

use super::{Effect, Layer, Page, Panel, Row};
use crate::consultation::{self, Consultation, Offer, Request, STOPPED, UNDONE};
use crate::editor::Editor;
use crate::{Action, Input, InterviewHandle, Tone};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aid {
    Menu(Offer),
    /// About the option at this position.
    Asking(usize),
    Models,
}

/// It outlasts the layers, so that closing one keeps its text.
#[derive(Default)]
pub(crate) struct Help {
    pub consultation: Consultation,
    pub prompt: Picker,
    pub model: Picker,
    /// An Esc that was meant to stop a request may come just after its end.
    pub was_asked: bool,
}

/// A field with suggestions under it.
#[derive(Default)]
pub(crate) struct Picker {
    pub editor: Editor,
    /// The highlighted suggestion; `None` in the field.
    pub at: Option<usize>,
}

impl Picker {
    /// Says whether the input was for the field or moved the highlight.
    fn take(&mut self, input: &Input, action: Option<Action>, suggestions: usize) -> bool {
        match (input.text(), input, action) {
            (Some(text), ..) => {
                self.editor.insert(&text);
                self.at = None;
            }
            (_, Input::Key(chord), _) if self.editor.chord(*chord) => self.at = None,
            (.., Some(Action::Up)) if self.at.is_some() => {
                self.at = self.at.and_then(|at| at.checked_sub(1));
            }
            (.., Some(Action::Down)) if self.at.map_or(0, |at| at + 1) < suggestions => {
                self.at = Some(self.at.map_or(0, |at| at + 1));
            }
            _ => return false,
        }
        true
    }

    fn picked(&self, suggestions: &[&str]) -> String {
        self.at.and_then(|at| suggestions.get(at).copied()).unwrap_or(self.editor.text()).to_owned()
    }
}

impl Panel {
    pub(super) fn open_menu(&mut self, desk: &dyn InterviewHandle) {
        let Some(position) = self.position() else { return };
        match Offer::all(position, desk).first() {
            Some(first) => self.show(Aid::Menu(*first)),
            None => {
                let why = Offer::Ask.check(position, desk).err();
                self.notice = why.map(|why| (Tone::Muted, why.to_string()));
            }
        }
    }

    pub(super) fn consult(
        &mut self,
        aid: Aid,
        input: &Input,
        desk: &mut dyn InterviewHandle,
    ) -> Option<Effect> {
        let (position, action) = (self.position()?, input.action(&self.keys));
        let is_taken = match aid {
            Aid::Menu(offer) => self.in_menu(offer, position, input, desk),
            Aid::Asking(option) => self.in_talk(option, position, input, desk),
            Aid::Models => self.in_models(input, desk),
        };
        match action {
            _ if is_taken => self.view.follow_cursor(),
            Some(Action::Back) if self.talk_request().is_some() => self.stop_help(desk),
            Some(Action::Back) => self.set_layer(Layer::None),
            Some(Action::Assist) if matches!(aid, Aid::Menu(_)) => self.set_layer(Layer::None),
            Some(Action::Up) => self.view.scroll_by(-1),
            Some(Action::Down) => self.view.scroll_by(1),
            Some(Action::Assist) => self.open_menu(desk),
            Some(action) if action.is_global() => return self.act(action, None, desk),
            _ => {}
        }
        None
    }

    fn in_menu(
        &mut self,
        offer: Offer,
        position: usize,
        input: &Input,
        desk: &mut dyn InterviewHandle,
    ) -> bool {
        let offers = Offer::all(position, desk);
        let at = offers.iter().position(|it| *it == offer).unwrap_or(0);
        let number = input.text().and_then(|digit| digit.parse::<usize>().ok());
        let next = match (input.action(&self.keys), number) {
            (_, Some(number)) => number.wrapping_sub(1),
            (Some(Action::Up), _) => at.wrapping_sub(1),
            (Some(Action::Down), _) => at + 1,
            (Some(Action::Commit | Action::Choose), _) => {
                self.take_offer(offer, position, desk);
                return true;
            }
            _ => return false,
        };
        self.layer = Layer::Aid(Aid::Menu(offers.get(next).copied().unwrap_or(offer)));
        true
    }

    pub(super) fn highlight_listed(&mut self, at: usize, desk: &dyn InterviewHandle) {
        match (&mut self.layer, self.page) {
            (Layer::Aid(Aid::Menu(offer)), Page::Question(position)) => {
                *offer = Offer::all(position, desk).get(at).copied().unwrap_or(*offer);
            }
            (Layer::Aid(Aid::Asking(_)), _) => self.help.prompt.at = Some(at),
            (Layer::Aid(Aid::Models), _) => self.help.model.at = Some(at),
            _ => {}
        }
    }

    fn take_offer(&mut self, offer: Offer, position: usize, desk: &mut dyn InterviewHandle) {
        self.set_layer(Layer::None);
        match offer {
            Offer::More => drop(self.start_help(Task::More, position, desk)),
            Offer::Review => drop(self.start_help(Task::Review, position, desk)),
            Offer::Ask => self.talk_about(self.option_in_question(), desk.interview()),
            Offer::Undo => match consultation::undo_review(position, desk) {
                // The person made this change, so the panel need not wait for them to see it.
                Ok(()) => {
                    let arming = self.arming;
                    self.follow_wording(desk.interview());
                    (self.arming, self.notice) = (arming, Some((Tone::Muted, UNDONE.into())));
                }
                Err(why) => self.complain(why),
            },
            Offer::Model => {
                desk.assist_mut().into_iter().for_each(|helper| helper.list_models());
                self.help.model = Picker::default();
                self.show(Aid::Models);
            }
        }
    }

    pub(crate) fn option_in_question(&self) -> usize {
        if let Some(Row::Choice(option)) = self.cursor { option } else { 0 }
    }

    fn talk_about(&mut self, option: usize, interview: &Interview) {
        self.show(Aid::Asking(option));
        let is_fresh = self.chips(option, interview).len() == CHIPS.len();
        self.help.prompt.at = (is_fresh && self.help.prompt.editor.text().is_empty()).then_some(0);
    }

    fn in_talk(
        &mut self,
        option: usize,
        position: usize,
        input: &Input,
        desk: &mut dyn InterviewHandle,
    ) -> bool {
        let (chips, action) = (self.chips(option, desk.interview()), input.action(&self.keys));
        if self.help.prompt.take(input, action, chips.len()) {
            return true;
        }
        let options = desk.interview().entries[position].question.choices().len();
        match action {
            Some(Action::Next) => self.talk_about((option + 1) % options, desk.interview()),
            Some(Action::Previous) => {
                self.talk_about((option + options - 1) % options, desk.interview());
            }
            Some(Action::Commit) => {
                let prompt = self.help.prompt.picked(&chips);
                if self.start_help(Task::Ask { option, prompt }, position, desk)
                    && self.help.prompt.at.take().is_none()
                {
                    self.help.prompt.editor.replace("");
                }
            }
            _ => return false,
        }
        true
    }

    /// The ready-made questions that have not been asked about this option yet.
    pub(crate) fn chips(&self, option: usize, interview: &Interview) -> Vec<&'static str> {
        let analyses = self.entry(interview).map_or(&[][..], |entry| &entry.response.analyses);
        let is_new =
            |chip: &&str| !analyses.iter().any(|it| it.option == option && it.prompt == *chip);
        CHIPS.into_iter().filter(|_| self.talk_request().is_none()).filter(is_new).collect()
    }

    /// What is being asked at this moment about the option whose talk is open.
    pub(crate) fn talk_request(&self) -> Option<&str> {
        match (self.help.consultation.request.as_ref()?, &self.layer) {
            (Request { position, task: Task::Ask { option, prompt }, .. }, Layer::Aid(aid))
                if Some(*position) == self.position() && *aid == Aid::Asking(*option) =>
            {
                Some(prompt)
            }
            _ => None,
        }
    }

    fn in_models(&mut self, input: &Input, desk: &dyn InterviewHandle) -> bool {
        let (models, action) = (self.matching_models(desk), input.action(&self.keys));
        if self.help.model.take(input, action, models.len()) {
            return true;
        }
        if action == Some(Action::Commit) {
            self.help.consultation.choose_model(&self.help.model.picked(&models));
            self.open_menu(desk);
        }
        action == Some(Action::Commit)
    }

    pub(crate) fn matching_models<'a>(&self, desk: &'a dyn InterviewHandle) -> Vec<&'a str> {
        let typed = self.help.model.editor.text().trim().to_lowercase();
        let names =
            desk.assist().into_iter().flat_map(|helper| helper.models()).map(String::as_str);
        names.filter(|name| name.to_lowercase().contains(&typed)).collect()
    }

    fn start_help(&mut self, task: Task, position: usize, desk: &mut dyn InterviewHandle) -> bool {
        self.help.was_asked = true;
        self.help.consultation.start(task, position, desk).map_err(|why| self.complain(why)).is_ok()
    }

    pub(super) fn stop_help(&mut self, desk: &mut dyn InterviewHandle) {
        if let Some(request) = self.help.consultation.stop(desk) {
            self.hand_back(request);
        }
        self.notice = Some((Tone::Muted, STOPPED.into()));
    }

    pub(super) fn follow_help(&mut self, desk: &dyn InterviewHandle) {
        let is_watched = self.talk_request().is_some();
        match self.help.consultation.take_ended(desk) {
            Some((request, Ok(news))) if !is_watched => {
                let count = desk.interview().entries[request.position].question.options.len();
                if matches!(request.task, Task::More)
                    && self.position() == Some(request.position)
                    && matches!(self.layer, Layer::None)
                {
                    self.view.window.reveal(Row::Choice(count.saturating_sub(1)));
                }
                self.notice = Some((Tone::Success, news));
            }
            Some((request, Err(why))) => {
                self.hand_back(request);
                self.complain(why);
            }
            _ => {}
        }
    }

    /// A question that got no reply goes back in the field, to be sent again.
    fn hand_back(&mut self, request: Request) {
        if let Task::Ask { prompt, .. } = request.task
            && self.help.prompt.editor.text().is_empty()
        {
            self.help.prompt.editor.replace(&prompt);
        }
    }

    fn show(&mut self, aid: Aid) {
        self.set_layer(Layer::Aid(aid));
        self.view.follow_cursor();
    }
}
