//! A hasty person, who knows only what is on screen. They look before each gesture, take up to a
//! quarter of a second to begin it, and do not look again until it is done.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use querent_core::Millis;
use querent_core::review::COMMENT_SIGN_GAP;
use querent_tui::{Input, Size, decode};

use crate::host::Screen;

/// The delay before a held key's first repeat, and the interval after it.
const REPEAT_RATES: [(Millis, Millis); 5] =
    [(500, 33), (150, 15), (1000, 33), (500, 120), (250, 30)];
/// What is meant on a verdict's page after typing there.
const WORDS: &str = "words";
const FIRST_CHARACTER: u32 = 0x4e00;
const ENTER: &str = "\r";
const ESC: &str = "\x1b";
const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const BACKSPACE: &str = "\x7f";
const DELETE: &str = "\x1b[3~";
const CTRL_A: &str = "\x01";
const CTRL_L: &str = "\x0c";
const CTRL_N: &str = "\x0e";
const CTRL_R: &str = "\x12";
const CTRL_S: &str = "\x13";
const CTRL_U: &str = "\x15";
const CTRL_V: &str = "\x16";

pub struct Person {
    random: Rng,
    /// What they believe that their keys go to.
    aim: Aim,
    /// What the panel was about when they last looked at it.
    last_read: Aim,
    /// By their times, which differ.
    pub presses: HashMap<Millis, Press>,
    /// No character is typed twice.
    pub entered: HashMap<char, Aim>,
    /// Characters and names of images.
    pub deleted: HashSet<String>,
    /// Whether they may have moved text from one field to another.
    pub has_opened_unsent: bool,
    planned: Vec<Press>,
    clock: Millis,
    next_character: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Aim {
    Chat,
    /// A wording's page. `option` is the highlighted one's label.
    Question {
        wording: usize,
        option: Option<String>,
    },
    /// The document of a review. `line` is the text at the cursor, such as `x3.`.
    Document {
        wording: usize,
        line: Option<String>,
    },
    /// A review, or all the questions, of the interview that has this wording.
    Overview(usize),
    /// The recommendations of the interview that has this wording.
    AcceptAll(usize),
    /// A list of interviews, or of keys.
    Other,
}

#[derive(Debug)]
pub struct Press {
    pub at: Millis,
    pub input: Input,
    /// `None` for a repeat, or the second half of a double press.
    pub aim: Option<Aim>,
}

impl Press {
    pub fn is_backspace(&self) -> bool {
        [BACKSPACE, DELETE].into_iter().flat_map(decode).any(|key| key == self.input)
    }
}

pub enum Gesture {
    Presses(Vec<Press>),
    Resize(Size),
    Restart,
}

pub fn window_size(random: &mut Rng) -> Size {
    let (width, height) = [(40, 12), (80, 12), (80, 24), (60, 8)][random.usize(..4)];
    Size { width, height }
}

impl Person {
    pub fn new(random: Rng) -> Self {
        Self {
            random,
            aim: Aim::Other,
            last_read: Aim::Other,
            presses: HashMap::new(),
            entered: HashMap::new(),
            deleted: HashSet::new(),
            has_opened_unsent: false,
            planned: Vec::new(),
            clock: 0,
            next_character: FIRST_CHARACTER,
        }
    }

    /// At least long enough to see what their last key did.
    pub fn thinking_time(&mut self) -> Millis {
        self.pick(&[140, 150, 400, 400, 700, 1700])
    }

    pub fn next_gesture(&mut self, screen: &Screen, now: Millis) -> Gesture {
        self.aim = self.read(screen);
        if self.aim != Aim::Chat {
            self.last_read = self.aim.clone();
        }
        self.clock = now + self.random.i64(60..250);
        let dice = self.random.u8(..100);
        match dice {
            0 => return Gesture::Restart,
            1 => return Gesture::Resize(window_size(&mut self.random)),
            _ if self.aim == Aim::Chat => self.use_chat(dice),
            _ if screen.text.contains("Search: ") => self.press(ESC),
            _ if matches!(self.aim, Aim::Document { .. }) && self.random.bool() => {
                self.use_reader(dice)
            }
            _ => self.use_panel(dice, screen),
        }
        Gesture::Presses(std::mem::take(&mut self.planned))
    }

    /// `before` and `after` are all the text that there was around the press.
    pub fn record(&mut self, press: Press, before: &str, after: &str) {
        if let Some(aim) = &press.aim {
            let typed = press.input.text().unwrap_or_default();
            self.entered.extend(typed.chars().filter(|c| !c.is_ascii()).map(|c| (c, aim.clone())));
        }
        // In the inbox's list, Esc clears what was typed.
        let is_in_list = press.aim == Some(Aim::Other);
        let deletes = [BACKSPACE, DELETE, CTRL_U].into_iter().chain(is_in_list.then_some(ESC));
        if deletes.flat_map(decode).any(|key| key == press.input) {
            let images = before.split('"').filter(|it| it.starts_with("shot")).map(String::from);
            let items = before.chars().filter(|c| !c.is_ascii()).map(String::from).chain(images);
            self.deleted.extend(items.filter(|item| !after.contains(item)));
        }
        self.presses.insert(press.at, press);
    }

    fn use_chat(&mut self, dice: u8) {
        match dice {
            ..25 => self.press(CTRL_R),
            25..40 => self.press_enter(),
            40..60 => {}
            _ => {
                self.type_word();
                if self.random.bool() {
                    self.clock += self.pick(&[100, 1700, 4000]);
                    self.press_enter();
                }
            }
        }
    }

    fn use_reader(&mut self, dice: u8) {
        match dice {
            ..35 => self.press("\t"),
            35..40 => self.hold_one_of(&["\t", DELETE]),
            40..65 => {
                self.type_word();
                self.press_one_of(&[ENTER, ENTER, ESC, "\t", DOWN]);
            }
            65..75 => self.press(DELETE),
            75..82 => {
                for key in ["/", "x", "2", ENTER] {
                    self.press(key);
                    self.clock += self.random.i64(40..400);
                }
            }
            82..86 => {
                self.press("<");
                // They read the comment that it leads to.
                self.clock += COMMENT_SIGN_GAP;
                self.press("\x1b[C");
            }
            86..90 => {
                self.press("[");
                self.clock += self.random.i64(40..400);
                self.type_word();
            }
            _ => self.press_one_of(&[DOWN, "\x1b[1;2B", "\x1b[F", "\x10"]),
        }
    }

    fn use_panel(&mut self, dice: u8, screen: &Screen) {
        match dice {
            ..30 => self.press_enter(),
            30..45 => {
                match self.random.u8(..4) {
                    _ if self.aim == Aim::Other => return self.press(DOWN),
                    0 => {
                        self.press_one_of(&["1", "2", "3", "5"]);
                        self.mean_verdict(None);
                    }
                    _ => {
                        self.type_word();
                        self.mean_verdict(Some(WORDS));
                    }
                }
                // A change of mind, which leaves the words on another row.
                if matches!(self.aim, Aim::Question { option: Some(_), .. }) && self.random.bool() {
                    self.clock += self.random.i64(100..600);
                    self.press_one_of(&[DOWN, UP]);
                    self.mean_verdict(None);
                }
                if self.random.bool() {
                    self.clock += self.pick(&[100, 400, 800, 1200, 4000]);
                    self.press_enter();
                }
            }
            45..55 => self.press_one_of(&[DOWN, DOWN, UP]),
            55..61 if self.aim != Aim::Other => self.press_one_of(&[" ", "\t", "\t", "\x1b[Z"]),
            61..75 => self.click(screen),
            75..78 => self.hold_one_of(&[DOWN, CTRL_S, ESC]),
            78..82 => self.press_one_of(&[BACKSPACE, BACKSPACE, CTRL_U]),
            82..86 => self.press(CTRL_V),
            86..88 if self.aim != Aim::Other => {
                let path = format!("{}.png", self.character());
                self.plan(Input::Paste(path), Some(self.aim.clone()));
            }
            88..91 => {
                if let Aim::Question { wording, .. }
                | Aim::Document { wording, .. }
                | Aim::Overview(wording) = self.aim
                {
                    self.aim = Aim::AcceptAll(wording);
                }
                self.press(CTRL_A);
            }
            91 => {
                self.has_opened_unsent = true;
                self.press(CTRL_L);
            }
            _ => self.press_one_of(&[CTRL_N, CTRL_N, CTRL_S, CTRL_R, ESC, "\x1b[6~"]),
        }
    }

    /// On a verdict's page, a key has changed what the next Enter is meant for.
    fn mean_verdict(&mut self, meant: Option<&str>) {
        if let Aim::Question { option, .. } = &mut self.aim
            && option.as_ref().is_some_and(|it| !it.starts_with('Q'))
        {
            *option = meant.map(String::from);
        }
    }

    /// What the screen is about. If it has scrolled past all that tells, they remember.
    fn read(&self, screen: &Screen) -> Aim {
        let text = &screen.text;
        let number = |word: &str| word.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok();
        let named =
            text.split([' ', '\n']).filter(|it| it.starts_with(['Q', 'H'])).find_map(number);
        // The body names its question. A row of an overview names only an answer.
        let rows = text.lines().map(|line| line.rsplit('│').next().unwrap());
        let mut rows = rows.skip(1).filter(|row| !row.contains(" H"));
        let asked = rows.find_map(|row| {
            let is_part = |word: &&str| word.ends_with('?') || row.contains(". ");
            row.split(' ').filter(|it| it.starts_with('Q')).filter(is_part).find_map(number)
        });
        let is_overview = ["Submit", "Ready to", "unanswered", "All questions"];
        let document = text.split(' ').filter(|it| it.starts_with('L')).find_map(number);
        match (asked, named) {
            _ if screen.chat.is_some() => Aim::Chat,
            _ if let Some(wording) = document => {
                let row = text.lines().find(|row| row.contains('❯')).unwrap_or_default();
                let line = row.split(' ').find(|it| it.starts_with('x')).map(String::from);
                Aim::Document { wording, line }
            }
            _ if text.contains(" Inbox") => Aim::Other,
            (_, Some(wording)) if text.contains("recommendation") && text.contains("Send ") => {
                Aim::AcceptAll(wording)
            }
            // A layer over the page that they were on.
            _ if text.contains("esc close") || text.contains("take back ·") && asked.is_none() => {
                self.last_read.clone()
            }
            (Some(wording), _) => Aim::Question { wording, option: highlighted_option(text) },
            (_, Some(wording)) if is_overview.iter().any(|it| text.contains(it)) => {
                Aim::Overview(wording)
            }
            _ => self.remembered(),
        }
    }

    fn remembered(&self) -> Aim {
        match self.aim {
            Aim::Question { wording, .. } => Aim::Question { wording, option: None },
            Aim::Document { wording, .. } => Aim::Document { wording, line: None },
            Aim::Overview(wording) | Aim::AcceptAll(wording) => Aim::Overview(wording),
            Aim::Chat | Aim::Other => Aim::Other,
        }
    }

    fn press_enter(&mut self) {
        match self.random.u8(..10) {
            0 | 1 => self.hold_one_of(&[ENTER]),
            2 => {
                self.press(ENTER);
                self.clock += self.random.i64(30..170);
                self.plan(decode(ENTER).remove(0), None);
            }
            _ => self.press(ENTER),
        }
    }

    /// No terminal tells a key that is let go after exactly one repeat from two presses.
    fn hold_one_of(&mut self, keys: &[&str]) {
        let (key, (delay, interval)) = (self.pick(keys), self.pick(&REPEAT_RATES));
        self.press(key);
        self.clock += delay;
        for _ in 0..self.random.usize(2..8) {
            self.plan(decode(key).remove(0), None);
            self.clock += interval;
        }
    }

    fn type_word(&mut self) {
        for _ in 0..self.random.usize(1..4) {
            let character = self.character().to_string();
            self.press(&character);
            self.clock += self.random.i64(40..400);
        }
    }

    fn click(&mut self, screen: &Screen) {
        let wanted = self.pick(&["Chat about", "Chat about", ". Q", "] Q", " H"]);
        let rows = screen.text.lines().enumerate();
        let spots: Vec<Input> = rows
            .filter_map(|(y, row)| {
                Some(Input::Click { x: row[..row.find(wanted)?].chars().count() + 1, y })
            })
            .collect();
        if spots.is_empty() {
            return;
        }
        let spot = spots[self.random.usize(..spots.len())].clone();
        self.plan(spot.clone(), Some(self.aim.clone()));
        if self.random.u8(..4) == 0 {
            self.clock += self.random.i64(60..350);
            self.plan(spot, None);
        }
    }

    fn press_one_of(&mut self, keys: &[&str]) {
        let key = self.pick(keys);
        self.press(key);
    }

    fn press(&mut self, key: &str) {
        self.plan(decode(key).remove(0), Some(self.aim.clone()));
    }

    fn plan(&mut self, input: Input, aim: Option<Aim>) {
        self.planned.push(Press { at: self.clock, input, aim });
    }

    fn character(&mut self) -> char {
        self.next_character += 1;
        char::from_u32(self.next_character).unwrap()
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }
}

fn highlighted_option(screen: &str) -> Option<String> {
    let row = screen.lines().find(|row| row.contains('❯') && row.contains(". "))?;
    let is_label = |word: &&str| word.starts_with('Q') || ["Approve", "Request"].contains(word);
    row.split([' ', ':']).find(is_label).map(String::from)
}
