//! The panel in a terminal of its own.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use crate::inbox::InboxAction;
use crate::{Arming, EditorError, Effect, Input, Line, Panel, PanelMode, Size, Tone};
use anyhow::{Context, Result};
use querent_core::Millis;

use termina::escape::csi::{Csi, Cursor};

use super::editor;
use super::inbox_watcher::InboxWatcher;
use super::screen::Screen;
use super::surface::{ExitReason, FromInbox, Surface};
use crate::session::{SessionHandle, SessionTasks};
use querent_answering::Session;
use querent_config::Settings;
use querent_system::events::{self, Event, Events};
use querent_system::now;

const SIGHUP: i32 = 1;

pub struct PanelSurface {
    screen: Screen,
    mode: PanelMode,
    settings: Settings,
    /// Lets the reader go on. It pauses after each batch, so that it takes no keys from `$EDITOR`.
    read_on: Sender<()>,
    reader_is_paused: bool,
    /// A click that waits to learn where on the screen the panel is.
    click: Option<(usize, usize)>,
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
        })
    }

    /// Waits for input. `None` means that the person interrupted.
    fn next_inputs(&mut self, events: &Events, deadline: Millis) -> Result<Option<Vec<Input>>> {
        if std::mem::take(&mut self.reader_is_paused) {
            // If the reader has ended, it has said so with an event.
            let _ = self.read_on.send(());
        }
        let mut inputs = Vec::new();
        match events.next(deadline)? {
            Some(Event::Interrupt) => return Ok(None),
            Some(Event::Suspend) => {
                self.screen.give_back()?;
                events::suspend();
                self.screen.take()?;
            }
            Some(Event::Terminal(batch)) => {
                self.reader_is_paused = true;
                for event in batch {
                    inputs.extend(self.input_of(event)?);
                }
            }
            _ => {}
        }
        Ok(Some(inputs))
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
        Ok(())
    }

    /// In an inbox the panel has a banner above it, and keys that lead back to the list.
    fn run(
        &mut self,
        session: &mut Session,
        mut from_inbox: Option<FromInbox<'_>>,
        events: &Events,
    ) -> Result<ExitReason> {
        let arming = match &mut from_inbox {
            Some(FromInbox { watcher, item }) => watcher.inbox.enter(&item.id, now()),
            None => Arming::new(now(), None),
        };
        let keys = self.settings.keys.clone();
        let mut panel = Panel::new(session.interview(), keys, self.mode, arming, now());
        panel.most_options = self.settings.options_shown;
        let tasks = &mut SessionTasks::new(&self.settings.assist, events.waker());
        let handle = &mut SessionHandle { session, tasks };
        while handle.session.is_open()
            && !from_inbox.as_ref().is_some_and(|from_inbox| from_inbox.is_over(handle.session))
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
            let Some(inputs) = self.next_inputs(events, deadline)? else {
                return Ok(ExitReason::Interrupted);
            };
            let inbox = from_inbox.as_ref().map(|from_inbox| &from_inbox.watcher.inbox);
            for input in inputs.into_iter().filter_map(|input| below(above, input)) {
                if inbox.is_some_and(|inbox| inbox.is_way_back(&input, &panel)) {
                    return Ok(ExitReason::Left);
                }
                match panel.handle(&input, handle, now()) {
                    Some(Effect::Hide) => {
                        let leaves = inbox.is_some_and(|inbox| inbox.is_way_out(&input));
                        return Ok(if leaves { ExitReason::Interrupted } else { ExitReason::Left });
                    }
                    Some(Effect::EditExternally(text)) => {
                        handle.session.save_drafts();
                        self.screen.give_back()?;
                        let outcome = events.while_child_has_terminal(|| {
                            run_editor(&text, &self.settings, handle.session)
                        });
                        self.screen.take()?;
                        panel.edited(outcome, handle);
                    }
                    Some(Effect::OpenBrowser) => {
                        panel.tell(handle.open_in_browser(&self.settings.web))
                    }
                    None if handle.session.is_open() => {}
                    None => break,
                }
            }
            panel.tick(handle, now());
            handle.tick(now());
        }
        Ok(ExitReason::Left)
    }
}

impl Surface for PanelSurface {
    fn ask(&mut self, session: &mut Session, events: &Events) -> Result<ExitReason> {
        self.run(session, None, events)
    }

    fn choose(&mut self, watcher: &mut InboxWatcher, events: &Events) -> Result<InboxAction> {
        loop {
            self.catch_up(watcher)?;
            if let Some(item) = watcher.inbox.offer(now()) {
                return Ok(InboxAction::Open(item));
            }
            self.screen.show(watcher.inbox.draw(self.screen.size(), now()))?;
            let Some(inputs) = self.next_inputs(events, watcher.inbox.next_change(now()))? else {
                return Ok(InboxAction::Leave);
            };
            if let Some(choice) = inputs.iter().find_map(|it| watcher.inbox.handle(it, now())) {
                return Ok(choice);
            }
        }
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

/// Runs the editor, and meanwhile keeps the time-out from ending the interview.
fn run_editor(
    text: &str,
    settings: &Settings,
    session: &mut Session,
) -> Result<String, EditorError> {
    let (done, outcome) = channel();
    std::thread::scope(|threads| {
        threads.spawn(move || done.send(editor::edit(text, settings)));
        loop {
            match outcome.recv_timeout(Duration::from_millis(250)) {
                Err(RecvTimeoutError::Timeout) => session.pause_countdown(now()),
                outcome => return outcome.expect("the editor's thread sends its outcome"),
            }
        }
    })
}
