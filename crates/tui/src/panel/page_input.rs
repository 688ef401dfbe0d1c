//! Input while nothing is being typed: moving about, and telling words from commands.

use querent_config::keys::Action;
use querent_core::{Interview, Kind, Millis, text};

use super::{ClickTarget, Effect, LONG_LIST, Layer, Page, PageRow, Panel, row_number};
use crate::{Input, InterviewHandle, Tone, navigation};

impl Panel {
    pub(super) fn handle_page_input(
        &mut self,
        input: &Input,
        repeated: Option<Action>,
        handle: &mut dyn InterviewHandle,
        now: Millis,
    ) -> Option<Effect> {
        if self.takes_secret() && self.handle_secret_input(input, repeated, handle) {
            return None;
        }
        self.digits.expire(now, self.field_at_cursor(handle.interview()).is_some());
        let typed = input.text();
        let action = input.action(&self.keys);
        let action = action
            .filter(|action| typed.as_ref().is_none_or(|it| self.is_command(*action, it, handle)));
        if self.in_sidebar && self.handle_sidebar_key(action, handle.interview()) {
            return None;
        }
        // A letter is easily pressed by mistake, so it must be repeated even if nothing is entered.
        if let (Some(Action::Back), Some(key), None) = (action, &typed, repeated)
            && self.is_at_top()
            && !handle.interview().is_live()
        {
            self.ask_to_cancel_again(key, handle.interview());
            return None;
        }
        if let (None, Some(typed)) = (action, typed) {
            self.start_text(input, &typed, handle, now);
            return None;
        }
        // The start of a label that is a number was the whole answer.
        if action == Some(Action::Commit) && self.digits.is_partial {
            let words = self.digits.take();
            self.start_words(&words, false, handle);
            return None;
        }
        if action == Some(Action::Toggle) && self.digits.is_in_burst(now) && !self.digits.ticked {
            self.digits.push(' ', now);
            self.digits.ticked = true;
        } else {
            self.digits.take();
        }
        let Input::Key(chord) = input else { return None };
        match (action, chord.jump()) {
            // An arrow turns the page, also in a field.
            (Some(action @ (Action::Previous | Action::Next | Action::Choose)), _) => {
                return self.run_action(action, repeated, handle);
            }
            _ if self.resumes_field(*chord, action, handle) => {}
            (Some(action), _) => return self.run_action(action, repeated, handle),
            (None, Some(number)) => self.jump(number, handle.interview()),
            (None, None) => {}
        }
        None
    }

    /// Returns whether the sidebar used the key. Most other keys move the focus back to the page.
    fn handle_sidebar_key(&mut self, action: Option<Action>, interview: &Interview) -> bool {
        match action {
            Some(Action::Up | Action::Previous) => self.turn_page(-1, interview),
            // A live interview's last page lists every question, with a cursor of its own.
            Some(Action::Down | Action::Next)
                if interview.is_live()
                    && navigation::listed_questions(interview).last().map(|(at, _)| *at)
                        == self.position() => {}
            Some(Action::Down | Action::Next) => self.turn_page(1, interview),
            Some(Action::Help | Action::Hide) => return false,
            _ => {
                self.in_sidebar = false;
                return matches!(
                    action,
                    Some(Action::SwitchPane | Action::Commit | Action::Choose | Action::Back)
                );
            }
        }
        true
    }

    /// Whether a key that also types a character, such as `/`, is a command at this moment.
    pub(super) fn is_command(
        &self,
        action: Action,
        typed: &str,
        handle: &dyn InterviewHandle,
    ) -> bool {
        let is_letter = typed.chars().any(char::is_alphanumeric);
        let question = self.entry(handle.interview()).map(|entry| &entry.question);
        let kind = question.map(|question| question.kind);
        let on_words = self.cursor == Some(PageRow::Words);
        match action {
            _ if self.takes_secret() => false,
            Action::Toggle => kind == Some(Kind::Multi) && !on_words && !self.digits.is_partial,
            // In a short list, a slash more likely begins a path.
            Action::Filter => question.is_some_and(|question| {
                let count = question.choices().len();
                let is_long =
                    count >= self.most_options.map_or(LONG_LIST, |most| LONG_LIST.min(most + 1));
                is_long && !on_words && self.digits.is_empty()
            }),
            Action::Help => self.digits.is_empty(),
            Action::Previous | Action::Next if kind == Some(Kind::Number) && !is_letter => true,
            _ => self.in_sidebar || !self.is_field,
        }
    }

    fn start_text(
        &mut self,
        input: &Input,
        typed: &str,
        handle: &mut dyn InterviewHandle,
        now: Millis,
    ) {
        let key = if let Input::Key(chord) = input { chord.typed() } else { None };
        let digit = key.filter(|c| text::is_digit(*c));
        if self.digits.ticked && key.is_some_and(char::is_alphabetic) {
            self.toggle(handle);
        } else if self.digits.ticked {
            self.digits.take();
        }
        if key.is_some_and(|c| self.goes_to_label(c, handle, now)) {
            return;
        }
        if let Some(digit) = digit
            && let Some(row) = self.row_for(digit, handle.interview(), now)
        {
            if self.keys.digits_choose {
                return self.choose_row(row, handle);
            }
            self.digits.push(digit, now);
            self.highlight(row);
        } else if key == Some(' ') && !self.digits.is_empty() && !self.digits.is_partial {
            self.digits.push(' ', now);
        } else if key != Some(' ') || self.digits.is_partial || self.has_words(handle.interview()) {
            let words = self.digits.take() + typed;
            self.start_words(&words, matches!(input, Input::Paste(_)), handle);
        }
    }

    /// Where labels are numbers, typing one goes to it. Returns whether `c` was taken for that.
    fn goes_to_label(&mut self, c: char, handle: &mut dyn InterviewHandle, now: Millis) -> bool {
        let Some(entry) = self.entry(handle.interview()).filter(|_| !c.is_whitespace()) else {
            return false;
        };
        let (question, rows) = (entry.question.clone(), self.rows(handle.interview()));
        for number in self.digits.numbers_meant(c, now) {
            let row = question
                .option_labelled(&number)
                .map(PageRow::Choice)
                .filter(|row| rows.contains(row));
            let may_go_on = question.has_label_continuing(&number) && !rows.is_empty();
            if row.is_none() && !may_go_on {
                continue;
            }
            self.digits.take();
            match row {
                Some(row) if self.keys.digits_choose && !may_go_on => {
                    self.choose_row(row, handle);
                    return true;
                }
                Some(row) => self.highlight(row),
                None => {
                    (self.cursor, self.digits.is_partial) = (None, true);
                    self.notice = Some((Tone::Muted, format!("{number}…")));
                }
            }
            number.chars().for_each(|c| self.digits.push(c, now));
            return true;
        }
        false
    }

    fn has_words(&self, interview: &Interview) -> bool {
        self.field_at_cursor(interview).is_some_and(|(_, text)| !text.is_empty())
    }

    fn row_for(&self, digit: char, interview: &Interview, now: Millis) -> Option<PageRow> {
        if self.entry(interview).is_some_and(|entry| !entry.question.has_row_numbers()) {
            return None;
        }
        let rows = self.rows(interview);
        self.digits.rows_meant(digit, now).find_map(|number| match self.entry(interview) {
            Some(entry) => rows.iter().copied().find(|row| row_number(*row, entry) == Some(number)),
            None => rows.get(number.checked_sub(1)?).copied().filter(|row| *row != PageRow::Submit),
        })
    }

    pub(super) fn step(&mut self, step: isize, handle: &mut dyn InterviewHandle) {
        let interview = handle.interview();
        if self.entry(interview).is_some_and(|entry| entry.question.kind == Kind::Number) {
            return self.nudge(-step as i64, handle);
        }
        let rows = self.rows(interview);
        let next = match rows.iter().position(|row| Some(*row) == self.cursor) {
            Some(current) => current.checked_add_signed(step).and_then(|next| rows.get(next)),
            None => rows.first(),
        };
        match next {
            Some(row) => self.highlight(*row),
            // Past the ends the arrows scroll, for keyboards without page keys.
            None => self.viewport.scroll_past_list(step),
        }
    }

    pub(super) fn highlight(&mut self, row: PageRow) {
        self.cursor = Some(row);
        self.viewport.show_options();
    }

    pub(super) fn turn_page(&mut self, step: isize, interview: &Interview) {
        let pages = navigation::pages(interview);
        let current = pages.iter().position(|page| *page == self.page).unwrap_or(0);
        if let Some(page) = current.checked_add_signed(step).and_then(|next| pages.get(next)) {
            self.open(*page, interview);
        }
    }

    pub(super) fn jump(&mut self, number: usize, interview: &Interview) {
        let listed = navigation::listed_questions(interview);
        if let Some((position, _)) = number.checked_sub(1).and_then(|index| listed.get(index)) {
            self.open(Page::Question(*position), interview);
        }
    }

    /// A click selects and never sends: it may only have been meant to focus the window.
    pub(super) fn click(&mut self, x: usize, y: usize, handle: &mut dyn InterviewHandle) {
        self.digits.take();
        self.in_sidebar = false;
        match self.viewport.target_at(x, y) {
            Some(ClickTarget::Page(page)) => self.open(page, handle.interview()),
            Some(ClickTarget::PageRow(PageRow::LayerItem(at)))
                if matches!(self.layer, Layer::Unsent(_)) =>
            {
                self.highlight_unsent(at)
            }
            Some(ClickTarget::PageRow(PageRow::LayerItem(at))) => {
                self.highlight_assist_item(at, handle)
            }
            Some(ClickTarget::PageRow(row)) if self.rows(handle.interview()).contains(&row) => {
                let stays = self.cursor == Some(row) && matches!(self.layer, Layer::Typing(..));
                if !stays {
                    self.layer = Layer::None;
                    self.cursor = Some(row);
                    self.toggle(handle);
                }
            }
            _ => {}
        }
    }
}
