//! The panel through its public API: a request, a size and raw terminal input go in; the screen
//! and the result come out.

mod answering;
mod content;
mod diagrams;
mod fitting;
mod grill;
mod live;
mod numbers;
mod origin;
mod presets;
mod prompts;
mod reading;
mod review;
mod screens;
mod scripts;
mod secrets;
mod seen;
mod typing;
mod unsent;

use std::cell::RefCell;

use querent_config::keys::Keymap;
use querent_core::secret::{Destination, GivenSecret};
use querent_core::{Edit, Interview, Millis, Policy, Report, Via};
use querent_tui::{
    Arming, EditError, Effect, Input, InterviewHandle, Line, Panel, PanelMode, Size, decode,
};
use serde_json::Value;

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const LEFT: &str = "\x1b[D";
pub const RIGHT: &str = "\x1b[C";
pub const END: &str = "\x1b[F";
pub const ESC: &str = "\x1b";
pub const PAGE_DOWN: &str = "\x1b[6~";
pub const CTRL_A: &str = "\x01";
pub const CTRL_N: &str = "\x0e";
pub const CTRL_P: &str = "\x10";
pub const CTRL_S: &str = "\x13";

thread_local! {
    /// The secrets that this test has given.
    pub static WRITTEN: RefCell<Vec<String>> = RefCell::default();
}

pub struct InMemory(pub Interview);

impl InterviewHandle for InMemory {
    fn interview(&self) -> &Interview {
        &self.0
    }

    fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        Ok(self.0.apply(&edit, Via::Terminal, 0).map(drop)?)
    }

    fn attach(&mut self, question: &str, path: &str) -> Result<Option<String>, EditError> {
        self.edit(Edit::Attach { question: question.into(), path: path.into() }).map(|()| None)
    }

    fn secret_destination(&self, _question: &str) -> Result<Destination, EditError> {
        let (name, file) = ("KEY".to_owned(), "/p/.env".to_owned());
        let short_file = file.clone();
        Ok(Destination {
            name,
            file,
            short_file,
            is_own_file: false,
            replaces: false,
            could_be_committed: false,
        })
    }

    fn give_secret(&mut self, given: &GivenSecret<'_>) -> Result<(), EditError> {
        self.edit(given.edit(self.secret_destination(given.question)?.saved_at(0))?)?;
        WRITTEN.with_borrow_mut(|written| written.push(given.value.expose().into()));
        Ok(())
    }

    fn warning(&self) -> Option<&str> {
        None
    }

    fn image_size(&self, path: &str) -> Option<(usize, usize)> {
        (path == "shots/home.png").then_some((1280, 720))
    }
}

pub struct Person {
    pub handle: InMemory,
    pub panel: Panel,
    pub size: Size,
    pub now: Millis,
    pub effect: Option<Effect>,
}

pub fn ask(request: Value) -> Person {
    ask_with(request, Keymap::default(), Arming::done())
}

pub fn ask_with(request: Value, keys: Keymap, arming: Arming) -> Person {
    let call = querent_core::read(request.to_string().as_bytes()).unwrap();
    let handle = InMemory(Interview::new(call, Policy::default(), 0));
    let panel = Panel::new(&handle.0, keys, PanelMode::Standalone, arming, 0);
    Person { handle, panel, size: Size { width: 80, height: 24 }, now: 0, effect: None }
}

impl Person {
    pub fn at(mut self, width: usize, height: usize) -> Self {
        self.size = Size { width, height };
        self
    }

    /// Each key counts as a press of its own, as if it had passed the `RepeatFilter`.
    pub fn send(&mut self, data: &str) -> &mut Self {
        for input in decode(data) {
            self.input(&input);
        }
        self
    }

    pub fn input(&mut self, input: &Input) -> &mut Self {
        self.frame();
        self.effect = self.panel.handle(input, &mut self.handle, self.now);
        self
    }

    pub fn pause(&mut self, span: Millis) -> &mut Self {
        self.now += span;
        self
    }

    pub fn click(&mut self, text: &str) -> &mut Self {
        let lines: Vec<String> = self.frame().iter().map(Line::text).collect();
        let (y, line) = lines.iter().enumerate().find(|(_, line)| line.contains(text)).unwrap();
        let x = line[..line.find(text).unwrap()].chars().count();
        self.input(&Input::Click { x, y })
    }

    pub fn frame(&mut self) -> Vec<Line> {
        self.panel.draw(&self.handle, self.size, self.now)
    }

    /// Redraws, as a host would, until only the clock is left to change.
    pub fn waits(&mut self) -> &mut Self {
        loop {
            self.frame();
            if self.panel.next_change(self.now) % 1000 == 0 {
                return self;
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    }

    pub fn screen(&mut self) -> String {
        self.frame().iter().map(|line| line.text().trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "{text:?} is not on:\n{screen}");
        self
    }

    #[track_caller]
    pub fn is_still_asked(&mut self) -> &mut Self {
        assert!(self.handle.0.is_open(), "{}", self.result());
        self
    }

    pub fn result(&self) -> String {
        Report::new("id", &self.handle.0).to_text("")
    }
}
