//! The panel's state and what input does to it. It holds only what belongs to one view, such as
//! the cursor and the open layer; everything entered lives in the interview.

mod actions;
mod answering;
mod browsing;
mod digits;
mod following;
mod helping;
mod hold;
mod reading;
mod rows;
mod typing;

use querent_core::{Draft, Edit, Entry, Interview, Millis};

use self::digits::Digits;
use self::following::Watch;
use self::helping::Help;
pub(crate) use self::helping::{Aid, Picker};
use self::hold::Hold;
use self::rows::first_row;
pub(crate) use self::rows::{Row, row_number};
use crate::content::Documents;
pub(crate) use crate::course::Page;
use crate::editor::Editor;
use crate::view::View;
use crate::{Action, Arming, Input, InterviewHandle, Keymap, Tone, course};

/// How often to look whether a thread has finished something that is on screen.
const CONTENT_POLL: Millis = 20;

pub struct Panel {
    pub(crate) keys: Keymap,
    pub(crate) host: PanelMode,
    pub(crate) page: Page,
    /// The highlighted row. A highlight is not a choice.
    pub(crate) cursor: Option<Row>,
    pub(crate) layer: Layer,
    pub(crate) filter: String,
    pub(crate) notice: Option<(Tone, String)>,
    pub(crate) opened_at: Millis,
    pub(crate) view: View,
    pub(crate) documents: Documents,
    pub(crate) help: Help,
    /// Whether the page, as last drawn, was too narrow for a block of its context.
    pub(crate) context_is_cut: bool,
    /// Whether up and down go from question to question.
    pub(crate) in_ledger: bool,
    /// Whether the page is one of a field, where every letter is text.
    is_field: bool,
    pub arming: Arming,
    /// How many options show before the list scrolls, if fewer than would fit.
    pub most_options: Option<usize>,
    /// What was typed before the panel took keys.
    early_text: String,
    digits: Digits,
    enter: Hold,
    watch: Watch,
    /// The action that the last key asked to have repeated before it takes effect.
    awaits_repeat: Option<Action>,
}

/// Who owns the terminal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PanelMode {
    Standalone,
    /// A place where many agents' questions come up. Leaving it cancels none of them.
    Inbox,
    /// An agent with a chat, which the panel can make way for.
    Embedded,
}

/// What only the host can do.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// Open this text in the person's editor, and pass the result to [`Panel::edited`].
    EditExternally(String),
    /// Open the form, and [`Panel::tell`] the person how that went.
    OpenBrowser,
    /// Take the panel away and leave the interview open.
    Hide,
}

/// What lies over the page and sees keys first.
pub(crate) enum Layer {
    None,
    Keys,
    Expanded(Subject),
    /// News that is too long for a notice on this screen.
    News(String),
    Typing(Purpose, Editor),
    Aid(Aid),
}

impl Layer {
    pub(crate) fn covers_page(&self) -> bool {
        !matches!(self, Layer::None | Layer::Typing(..))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Preview,
    Context,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Purpose {
    Words,
    /// The words that this option requires.
    WordsFor(usize),
    Note,
    WholeNote,
    Filter,
    /// Confirming this dangerous answer.
    Phrase(Draft),
}

impl Panel {
    pub fn new(
        interview: &Interview,
        keys: Keymap,
        host: PanelMode,
        arming: Arming,
        now: Millis,
    ) -> Self {
        let mut panel = Self {
            keys,
            host,
            page: Page::Review,
            cursor: None,
            layer: Layer::None,
            filter: String::new(),
            notice: None,
            opened_at: now,
            view: View::default(),
            documents: Documents::default(),
            help: Help::default(),
            context_is_cut: false,
            in_ledger: false,
            is_field: false,
            arming,
            most_options: None,
            early_text: String::new(),
            digits: Digits::default(),
            enter: Hold::default(),
            watch: Watch::default(),
            awaits_repeat: None,
        };
        panel.open(course::first(interview), interview);
        panel
    }

    pub fn handle(
        &mut self,
        input: &Input,
        desk: &mut dyn InterviewHandle,
        now: Millis,
    ) -> Option<Effect> {
        if !(self.answers(input) && self.enter.is_repeat(now)) {
            self.press_doubted(desk, now);
        }
        self.catch_up(desk, now);
        if desk.interview().expires_at().is_some() {
            self.apply(Edit::Touch, desk);
        }
        if self.arming.ready_at(now).is_some() {
            return self.too_early(input, desk, now);
        }
        if !self.answers(input) {
            self.enter = Hold::default();
        } else if !self.enter.admits(input, now) {
            return None;
        }
        self.dispatch(input, desk, now)
    }

    /// Does what is due by [`Panel::next_change`].
    pub fn tick(&mut self, desk: &mut dyn InterviewHandle, now: Millis) {
        if self.enter.due().is_some_and(|due| due <= now) {
            self.press_doubted(desk, now);
        }
    }

    fn press_doubted(&mut self, desk: &mut dyn InterviewHandle, now: Millis) {
        for input in self.enter.take_doubted() {
            self.catch_up(desk, now);
            if self.arming.ready_at(now).is_none() {
                self.dispatch(&input, desk, now);
            }
        }
    }

    fn answers(&self, input: &Input) -> bool {
        match input.action(&self.keys) {
            Some(Action::Choose) => matches!(self.layer, Layer::None),
            action => action == Some(Action::Commit),
        }
    }

    /// Gives the input to the top layer.
    fn dispatch(
        &mut self,
        input: &Input,
        desk: &mut dyn InterviewHandle,
        now: Millis,
    ) -> Option<Effect> {
        self.notice = None;
        self.watch.key_at = Some(now);
        let repeated = self.awaits_repeat.take();
        match (input, &self.layer) {
            (Input::Wheel(rows), _) => self.view.scroll_by(*rows),
            (Input::Click { x, y }, _) => self.click(*x, *y, desk),
            (_, Layer::None) => return self.browse(input, repeated, desk, now),
            (_, Layer::Typing(..)) => return self.type_in(input, repeated, desk),
            (_, Layer::Aid(aid)) => return self.consult(*aid, input, desk),
            // Somebody who goes on typing meant words, not help.
            (_, Layer::Keys) if input.text().is_some() && input.action(&self.keys).is_none() => {
                self.set_layer(Layer::None);
                return self.browse(input, None, desk, now);
            }
            (_, Layer::Keys | Layer::Expanded(_) | Layer::News(_)) => {
                return self.read(input, desk);
            }
        }
        None
    }

    pub fn tell(&mut self, news: String) {
        if self.view.fits_notice(&news) {
            self.notice = Some((Tone::Text, news));
        } else {
            self.set_layer(Layer::News(news));
        }
    }

    pub fn is_typing(&self) -> bool {
        matches!(self.layer, Layer::Typing(..) | Layer::Aid(_))
    }

    /// Whether Esc has nothing left to close, clear or stop.
    pub(crate) fn is_at_top(&self) -> bool {
        matches!(self.layer, Layer::None)
            && self.filter.is_empty()
            && self.help.consultation.request.is_none()
    }

    /// When the panel will next look different without any input.
    pub fn next_change(&self, now: Millis) -> Millis {
        let next_second = now + 1000 - (now - self.opened_at).rem_euclid(1000);
        let content = self.documents.is_awaited().then_some(now + CONTENT_POLL);
        let changes = [self.arming.ready_at(now), self.enter.due(), content];
        changes.into_iter().flatten().fold(next_second, Millis::min)
    }

    /// Keys before arming choose nothing, but their text is kept as a draft.
    fn too_early(
        &mut self,
        input: &Input,
        desk: &mut dyn InterviewHandle,
        now: Millis,
    ) -> Option<Effect> {
        if let Some(action @ (Action::Cancel | Action::Hide)) = input.action(&self.keys) {
            return self.act(action, None, desk);
        }
        let text = input.text();
        self.arming.interrupt(now, text.is_some());
        let text = text?;
        self.early_text.push_str(&text);
        let entry = self.entry(desk.interview());
        let notice = match entry.filter(|entry| entry.takes_answer() && entry.question.allow_other)
        {
            Some(Entry { question, response }) => {
                let text = format!("{}{text}", response.draft.text);
                self.apply(Edit::Type { question: question.id.clone(), text }, desk);
                "What you were typing is kept here as a draft.".to_owned()
            }
            None => format!("You were typing: {}", self.early_text),
        };
        self.notice = Some((Tone::Muted, notice));
        None
    }

    fn open(&mut self, page: Page, interview: &Interview) {
        self.page = page;
        self.layer = Layer::None;
        self.filter.clear();
        self.digits = Digits::default();
        self.view.turn_page();
        self.watch_page(interview);
        self.context_is_cut = false;
        self.is_field = self
            .entry(interview)
            .is_some_and(|it| it.takes_answer() && !it.question.kind.has_choices());
        self.cursor = self.entry(interview).and_then(first_row);
    }

    fn set_layer(&mut self, layer: Layer) {
        if self.layer.covers_page() || layer.covers_page() {
            self.view.turn_page();
        }
        if !layer.covers_page() {
            self.view.follow_cursor();
        }
        self.layer = layer;
    }

    /// Sends an edit, and shows the reason if it is declined.
    fn apply(&mut self, edit: Edit, desk: &mut dyn InterviewHandle) -> bool {
        desk.edit(edit).map_err(|why| self.complain(why)).is_ok()
    }

    fn complain(&mut self, why: impl ToString) {
        self.notice = Some((Tone::Error, why.to_string()));
    }

    pub(crate) fn key_for(&self, action: Action) -> String {
        self.label(action).unwrap_or_default()
    }

    /// A key that does this on this page. In a field that cannot be a letter.
    pub(crate) fn label(&self, action: Action) -> Option<String> {
        if self.is_field && !matches!(action, Action::Help | Action::NewLine) {
            return self.keys.chords(action).find(|it| it.typed().is_none()).map(|it| it.label());
        }
        self.keys.label(action)
    }

    pub(crate) fn position(&self) -> Option<usize> {
        match self.page {
            Page::Question(position) => Some(position),
            Page::Review => None,
        }
    }

    pub(crate) fn entry<'a>(&self, interview: &'a Interview) -> Option<&'a Entry> {
        interview.entries.get(self.position()?)
    }
}
