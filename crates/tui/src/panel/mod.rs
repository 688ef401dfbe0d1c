//! The panel's state and what input does to it. It holds only what belongs to one view, such as
//! the cursor and the open layer; everything entered lives in the interview.

mod answering;
mod browsing;
mod digits;
mod following;
mod helping;
mod reading;
mod typing;

use querent_core::{Draft, Edit, Entry, Interview, Kind, Millis};

use self::digits::Digits;
use self::following::Watch;
use self::helping::Help;
pub(crate) use self::helping::{Aid, Picker};
use crate::arming::Hold;
use crate::content::Documents;
pub(crate) use crate::course::Page;
use crate::editor::Editor;
use crate::view::View;
use crate::{Action, Arming, Desk, Input, Keymap, Tone, course};

/// How often to look whether a thread has finished something that is on screen.
const CONTENT_POLL: Millis = 20;

pub struct Panel {
    pub(crate) keys: Keymap,
    pub(crate) host: Host,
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
pub enum Host {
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Row {
    Choice(usize),
    /// "Something else…", or the field of a question without options.
    Words,
    Chat,
    /// A question's line in the review.
    Summary(usize),
    Submit,
}

/// What lies over the page and sees keys first.
pub(crate) enum Layer {
    None,
    Help,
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
        host: Host,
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

    pub fn handle(&mut self, input: &Input, desk: &mut dyn Desk, now: Millis) -> Option<Effect> {
        self.catch_up(desk, now);
        if desk.interview().expires_at().is_some() {
            self.apply(Edit::Touch, desk);
        }
        if self.arming.ready_at(now).is_some() {
            return self.too_early(input, desk, now);
        }
        let answers = match self.action_of(input) {
            Some(Action::Choose) => matches!(self.layer, Layer::None),
            action => action == Some(Action::Commit),
        };
        if !answers {
            self.enter = Hold::default();
        } else if self.enter.is_repeat(now) {
            return None;
        }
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
            (_, Layer::Help) if input.text().is_some() && self.action_of(input).is_none() => {
                self.set_layer(Layer::None);
                return self.browse(input, None, desk, now);
            }
            (_, Layer::Help | Layer::Expanded(_) | Layer::News(_)) => {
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
        self.arming.ready_at(now).into_iter().chain(content).fold(next_second, Millis::min)
    }

    /// Keys before arming choose nothing, but their text is kept as a draft.
    fn too_early(&mut self, input: &Input, desk: &mut dyn Desk, now: Millis) -> Option<Effect> {
        if let Some(action @ (Action::Cancel | Action::Hide)) = self.action_of(input) {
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
    fn apply(&mut self, edit: Edit, desk: &mut dyn Desk) -> bool {
        desk.edit(edit).map_err(|why| self.complain(why)).is_ok()
    }

    fn complain(&mut self, why: impl ToString) {
        self.notice = Some((Tone::Error, why.to_string()));
    }

    fn action_of(&self, input: &Input) -> Option<Action> {
        let Input::Key(chord) = input else { return None };
        self.keys.action(*chord)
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

    /// The rows of this page that the cursor can be on, from the top.
    pub(crate) fn rows(&self, interview: &Interview) -> Vec<Row> {
        let Some(Entry { question, .. }) = self.entry(interview) else {
            let listed = course::ledger(interview).into_iter().map(|(position, _)| position);
            if interview.is_live() {
                return listed.map(Row::Summary).collect();
            }
            let answerable = listed.filter(|position| interview.entries[*position].takes_answer());
            return answerable.map(Row::Summary).chain([Row::Submit]).collect();
        };
        match question.kind {
            _ if self.is_struck_out(interview) => Vec::new(),
            Kind::Info => Vec::new(),
            Kind::Number | Kind::Text | Kind::Image => vec![Row::Words],
            Kind::Single | Kind::Multi | Kind::Confirm => {
                let filter = self.filter.trim().to_lowercase();
                let fits =
                    |text: &String| filter.is_empty() || text.to_lowercase().contains(&filter);
                let choices = question.choices().iter().enumerate();
                let shown =
                    choices.filter(|(_, it)| fits(&it.label) || it.description.iter().any(fits));
                let mut rows: Vec<Row> = shown.map(|(position, _)| Row::Choice(position)).collect();
                rows.extend(question.allow_other.then_some(Row::Words));
                rows.extend(question.allow_chat.then_some(Row::Chat));
                rows
            }
        }
    }

    /// A withdrawn question shows no way to answer, but to someone who is in the middle of it.
    pub(crate) fn is_struck_out(&self, interview: &Interview) -> bool {
        self.entry(interview).is_some_and(|entry| entry.response.marks.withdrawn)
            && !matches!(self.layer, Layer::Typing(Purpose::Words | Purpose::WordsFor(_), _))
    }

    /// The preview of the highlighted option, with that option's position.
    pub(crate) fn preview<'a>(&self, interview: &'a Interview) -> Option<(usize, &'a str)> {
        let Some(Row::Choice(position)) = self.cursor else { return None };
        Some((
            position,
            self.entry(interview)?.question.choices().get(position)?.preview.as_deref()?,
        ))
    }
}

/// The number that a row goes by. Filtering does not change it.
pub(crate) fn row_number(row: Row, Entry { question, .. }: &Entry) -> Option<usize> {
    match row {
        _ if !question.kind.has_choices() => None,
        Row::Choice(position) => Some(position + 1),
        Row::Words => Some(question.choices().len() + 1),
        Row::Chat => Some(question.choices().len() + usize::from(question.allow_other) + 1),
        Row::Summary(_) | Row::Submit => None,
    }
}

/// Where the person left off, or else where the question suggests.
fn first_row(entry: &Entry) -> Option<Row> {
    let Entry { question, response } = entry;
    if response.marks.withdrawn {
        return None;
    }
    if !question.kind.has_choices() {
        return entry.takes_answer().then_some(Row::Words);
    }
    let has_words = question.allow_other && !response.draft.text.trim().is_empty();
    let selected = &response.draft.selected;
    let is_revising = has_words && response.edited && !question.requires_text(selected);
    match selected.first() {
        _ if is_revising => Some(Row::Words),
        Some(selected) => Some(Row::Choice(*selected)),
        None if has_words => Some(Row::Words),
        None => question.first_highlight().map(Row::Choice),
    }
}
