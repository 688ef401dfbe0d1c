//! The panel in a terminal of its own.

use std::sync::mpsc::{Sender, channel};

use crate::inbox::InboxAction;
use crate::{
    Arming, Effect, Filtered, Input, Line, Panel, PanelMode, RepeatFilter, RepeatRule, Size, Tone,
};
use anyhow::{Context, Result};
use querent_core::Millis;

use termina::escape::csi::{Csi, Cursor};
use termina::event::KeyCode;

use super::ending::{
    SECRET_CUT_SHORT, SECRET_PAUSE, has_closed_by_itself, unsent_or_unsaved_lines,
};
use super::inbox_watcher::InboxWatcher;
use super::screen::Screen;
use super::surface::{ExitReason, FromInbox, Surface};
use super::{editor, keyboard, slow_machine};
use crate::input::as_unmarked_paste;
use crate::origin;
use crate::session::{SessionHandle, SessionTasks};
use querent_answering::{Session, SessionRole};
use querent_config::Settings;
use querent_config::keys::Action;
use querent_system::events::{self, Event, Events};
use querent_system::now;

const SIGHUP: i32 = 1;
/// How long a tapped key is down.
const KEY_DOWN: Millis = 150;
/// A key that takes longer has waited for another machine.
const SLOW: Millis = 50;
/// How long keys that are already in the terminal take to reach this thread.
const TYPED_AHEAD: Millis = 20;
/// How long a person may be away, to fetch a secret, without seeing that its question has gone.
const SECRET_FETCHING: Millis = 10 * 60 * 1000;
const SECRET_THROWN_AWAY: &str =
    "The question for a secret has gone, so your paste is thrown away.";
const NOT_SAVED: &str = "Your draft is not saved. Leave again to have it printed instead.";

pub struct PanelSurface {
    screen: Screen,
    mode: PanelMode,
    settings: Settings,
    /// Lets the reader go on. It pauses after each batch, so that it takes no keys from `$EDITOR`.
    read_on: Sender<()>,
    reader_is_paused: bool,
    /// A click that waits to learn where on the screen the panel is.
    click: Option<(usize, usize)>,
    repeats: RepeatFilter,
    /// Set when a panel has closed by itself while it asked for a secret.
    expects_secret_until: Option<Millis>,
}

impl PanelSurface {
    pub fn open(mode: PanelMode, settings: &Settings, events: &Events) -> Result<Self> {
        let screen = Screen::open(settings.mouse, events.raw_flag());
        let screen = screen.context("cannot use the terminal")?;
        let (read_on, may_read) = channel();
        let (mut keyboard, sender) = (screen.keyboard()?, events.sender());
        std::thread::spawn(move || {
            while let Ok(batch) = keyboard.read() {
                if !sender.send(Event::Terminal(batch)) || may_read.recv().is_err() {
                    return;
                }
            }
            sender.send(Event::Kill(SIGHUP));
        });
        Ok(Self {
            screen,
            mode,
            settings: settings.clone(),
            read_on,
            reader_is_paused: false,
            click: None,
            repeats: RepeatFilter::after_unknown_key(now()),
            expects_secret_until: None,
        })
    }

    /// Waits for input, and leaves it in the filter. Returns false if the person interrupted.
    fn read(&mut self, events: &Events, deadline: Millis) -> Result<bool> {
        self.read_for(false, events, deadline)
    }

    fn read_for(&mut self, takes_secret: bool, events: &Events, deadline: Millis) -> Result<bool> {
        if std::mem::take(&mut self.reader_is_paused) {
            // If the reader has ended, it has said so with an event.
            let _ = self.read_on.send(());
        }
        match keyboard::next_event(events, deadline, &mut self.repeats)? {
            Some(Event::Interrupt) => return Ok(false),
            Some(Event::Suspend) => {
                self.screen.give_back()?;
                events::suspend();
                self.take_terminal()?;
            }
            Some(Event::Terminal(batch)) => {
                self.reader_is_paused = true;
                let mut inputs = Vec::new();
                for event in batch {
                    inputs.extend(self.input_of(event)?);
                }
                // Otherwise its first line would be saved, and the rest typed into the next question.
                if takes_secret && let Some(paste) = as_unmarked_paste(&inputs) {
                    inputs = vec![paste];
                }
                inputs.into_iter().for_each(|input| self.repeats.push(input, now()));
            }
            _ => {}
        }
        Ok(true)
    }

    /// Reads what was pressed during a wait, before the next frame is drawn. Afterwards it would count
    /// as meant for a question that the person had not seen.
    fn read_typed_ahead(&mut self, events: &Events) -> Result<bool> {
        let deadline = now() + TYPED_AHEAD;
        while now() < deadline {
            if !self.read(events, deadline)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes the terminal back from a program, whose last key may still be down.
    fn take_terminal(&mut self) -> Result<()> {
        self.repeats = RepeatFilter::after_unknown_key(now());
        Ok(self.screen.take()?)
    }

    /// Waits for the key that ends the program to come up. Over a slow link its release would
    /// otherwise be typed into the shell. Enter's release is never reported.
    fn await_release(&mut self, events: &Events) -> Result<()> {
        let deadline = now() + KEY_DOWN;
        while self.repeats.key_down(now()).is_some_and(|(key, _)| key.code != KeyCode::Enter)
            && now() < deadline
            && self.read(events, deadline)?
        {
            while self.repeats.next(|_| RepeatRule::OncePerPress).is_some() {}
        }
        Ok(())
    }

    /// Keeps it from the shell, or from the next question, when its own has closed.
    fn discard_rest_of_secret(&mut self, events: &Events) -> Result<()> {
        self.screen
            .show(Line::new(SECRET_CUT_SHORT, Tone::Warning).wrap(self.screen.size().width))?;
        let mut deadline = now() + SECRET_PAUSE;
        loop {
            while let Some(filtered) = self.repeats.next(|_| RepeatRule::Repeats) {
                if let Filtered::Press(Input::Key(key), _) = filtered
                    && let Some(Action::Commit | Action::Back | Action::Cancel) =
                        self.settings.keys.action(key)
                    && key.typed().is_none()
                {
                    return Ok(());
                }
                deadline = now() + SECRET_PAUSE;
            }
            if now() >= deadline || !self.read(events, deadline)? {
                return Ok(());
            }
        }
    }

    fn take_secret_expected(&mut self) -> bool {
        self.expects_secret_until.take().is_some_and(|until| now() < until)
    }

    fn input_of(&mut self, event: termina::Event) -> Result<Option<Input>> {
        if let termina::Event::Csi(Csi::Cursor(Cursor::ActivePositionReport { line, .. })) = event {
            let top = usize::from(line.get_zero_based()).saturating_sub(self.screen.cursor_row());
            let click = self.click.take();
            return Ok(click.and_then(|(x, y)| Some(Input::Click { x, y: y.checked_sub(top)? })));
        }
        let input = Input::from_event(event);
        if let Some(Input::Click { x, y }) = input {
            self.click = Some((x, y));
            self.screen.request_position()?;
            return Ok(None);
        }
        Ok(input)
    }

    fn catch_up(&mut self, watcher: &mut InboxWatcher) -> Result<()> {
        if !watcher.catch_up().is_empty() && watcher.rings_bell {
            self.screen.ring()?;
        }
        watcher.show_count_in_title();
        Ok(())
    }

    fn run_list(&mut self, watcher: &mut InboxWatcher, events: &Events) -> Result<InboxAction> {
        loop {
            self.catch_up(watcher)?;
            if let Some(item) = watcher.inbox.offer(now()) {
                return Ok(InboxAction::Open(item));
            }
            self.screen.show(watcher.inbox.draw(self.screen.size(), now()))?;
            let inbox = &mut watcher.inbox;
            if !self.read(events, inbox.next_change(now()))? {
                return Ok(InboxAction::Leave);
            }
            while let Some(filtered) = self.repeats.next(|input| inbox.repeat_rule(input)) {
                match filtered {
                    Filtered::Ignored(key) => inbox.note_ignored(key),
                    Filtered::Press(Input::Paste(_), _) if self.take_secret_expected() => {
                        inbox.tell(SECRET_THROWN_AWAY.into())
                    }
                    Filtered::Press(input, at) => match inbox.handle(&input, at) {
                        Some(InboxAction::Leave) => {
                            return self.await_release(events).map(|()| InboxAction::Leave);
                        }
                        Some(InboxAction::Jump(item)) => {
                            inbox.tell(origin::jump(item.origin.pane.as_ref()))
                        }
                        Some(choice) => return Ok(choice),
                        None => {}
                    },
                }
            }
        }
    }

    /// Leaves what was entered and not sent in the terminal's history, however the panel ends.
    fn run(
        &mut self,
        session: &mut Session,
        from_inbox: Option<FromInbox<'_>>,
        events: &Events,
    ) -> Result<ExitReason> {
        let reason = self.run_panel(session, from_inbox, events);
        let lines = unsent_or_unsaved_lines(session).join("\n");
        let said =
            lines.lines().try_for_each(|line| self.screen.say(&Line::new(line, Tone::Warning)));
        reason.and_then(|reason| Ok(said.map(|()| reason)?))
    }

    /// In an inbox the panel has a banner above it, and keys that lead back to the list.
    fn run_panel(
        &mut self,
        session: &mut Session,
        mut from_inbox: Option<FromInbox<'_>>,
        events: &Events,
    ) -> Result<ExitReason> {
        let arming = match &mut from_inbox {
            Some(FromInbox { watcher, item }) => watcher.inbox.enter(&item.id, now()),
            None => Arming::opened(now()),
        };
        let keys = self.settings.keys.clone();
        let mut panel = Panel::new(session.interview(), keys, self.mode, arming, now());
        panel.most_options = self.settings.options_shown;
        panel.shows_origin = session.role() != SessionRole::Asker;
        if self.take_secret_expected() && !panel.takes_secret() {
            panel.expect_stray_secret();
        }
        let tasks = &mut SessionTasks::new(&self.settings.assist, events.waker());
        let handle = &mut SessionHandle { session, tasks };
        let mut has_warned = false;
        while handle.session.is_open()
            && (panel.is_typing()
                || !from_inbox.as_ref().is_some_and(|it| it.is_over(handle.session)))
        {
            let Size { width, height } = self.screen.size();
            let mut frame = Vec::new();
            if let Some(FromInbox { watcher, item }) = &mut from_inbox {
                self.catch_up(watcher)?;
                frame.extend((height > 1).then(|| watcher.inbox.banner(item, width)));
            }
            let above = frame.len();
            frame.extend(panel.draw(handle, Size { width, height: height - above }, now()));
            self.screen.show(frame)?;
            let deadline = handle.session.next_tick(now()).min(panel.next_change(now()));
            if !self.read_for(panel.takes_secret(), events, deadline)? {
                return Ok(ExitReason::Interrupted);
            }
            let inbox = from_inbox.as_ref().map(|from_inbox| &from_inbox.watcher.inbox);
            while let Some(filtered) = self.repeats.next(|it| panel.repeat_rule(it, handle)) {
                let (input, at) = match filtered {
                    Filtered::Press(input, at) => (input, at),
                    Filtered::Ignored(key) => {
                        panel.note_ignored(key);
                        continue;
                    }
                };
                let Some(input) = below(above, input) else { continue };
                if inbox.is_some_and(|inbox| inbox.is_way_back(&input, &panel)) {
                    handle.session.save_drafts();
                    let is_unsaved = handle.session.warning().is_some()
                        && handle.session.interview().has_input();
                    if is_unsaved && !std::mem::replace(&mut has_warned, true) {
                        panel.tell(NOT_SAVED.into());
                        continue;
                    }
                    return Ok(ExitReason::Left);
                }
                let (started, id) = (now(), handle.session.id().clone());
                let mut press = || panel.handle(&input, handle, at);
                let effect = match id.machine() {
                    Some(machine) => slow_machine::with_notice(&mut self.screen, machine, press),
                    None => press(),
                };
                let has_waited = id.machine().is_some() && now() - started > SLOW;
                if has_waited && effect.is_none() && !self.read_typed_ahead(events)? {
                    return Ok(ExitReason::Interrupted);
                }
                match effect {
                    Some(Effect::Hide) => {
                        let leaves = inbox.is_some_and(|inbox| inbox.is_way_out(&input));
                        if leaves {
                            self.await_release(events)?;
                        }
                        return Ok(if leaves { ExitReason::Interrupted } else { ExitReason::Left });
                    }
                    Some(Effect::EditExternally(text)) => {
                        handle.session.save_drafts();
                        self.screen.give_back()?;
                        let message = events.while_child_has_terminal(|| {
                            editor::edit(&text, &self.settings, &mut panel, handle)
                        });
                        self.take_terminal()?;
                        match message {
                            Some(message) if !handle.session.is_open() => self.say(&message)?,
                            Some(message) => panel.tell(message),
                            None => {}
                        }
                    }
                    Some(Effect::Jump) => {
                        handle.session.save_drafts();
                        let pane = handle.session.interview().meta.origin.pane.as_ref();
                        panel.tell(origin::jump(pane))
                    }
                    Some(Effect::OpenBrowser) => {
                        panel.tell(handle.open_in_browser(&self.settings.web))
                    }
                    Some(Effect::MoveToChat(_) | Effect::ScrollChat(_)) => {}
                    Some(Effect::Chat) | None if handle.session.is_open() => {}
                    Some(Effect::Chat) | None => break,
                }
            }
            handle.tick(now());
        }
        if panel.is_mid_secret() {
            self.discard_rest_of_secret(events)?;
        } else if panel.takes_secret() {
            self.expects_secret_until =
                has_closed_by_itself(handle.session).then(|| now() + SECRET_FETCHING);
        }
        if let Some(FromInbox { watcher, .. }) = from_inbox {
            watcher.inbox.note_typing(self.repeats.typed_at());
        }
        Ok(ExitReason::Left)
    }
}

impl Surface for PanelSurface {
    fn ask(&mut self, session: &mut Session, events: &Events) -> Result<ExitReason> {
        let reason = self.run(session, None, events)?;
        self.await_release(events)?;
        Ok(reason)
    }

    fn choose(&mut self, watcher: &mut InboxWatcher, events: &Events) -> Result<InboxAction> {
        let action = self.run_list(watcher, events)?;
        watcher.inbox.take_stray_text().map_or(Ok(()), |line| self.say(&line))?;
        Ok(action)
    }

    fn ask_from_inbox(
        &mut self,
        session: &mut Session,
        from_inbox: FromInbox<'_>,
        events: &Events,
    ) -> Result<ExitReason> {
        self.run(session, Some(from_inbox), events)
    }

    fn say(&mut self, line: &str) -> Result<()> {
        Ok(self.screen.say(&Line::new(line, Tone::Muted))?)
    }
}

/// The input as a panel sees it that has `rows` above it.
fn below(rows: usize, input: Input) -> Option<Input> {
    match input {
        Input::Click { x, y } => Some(Input::Click { x, y: y.checked_sub(rows)? }),
        other => Some(other),
    }
}
