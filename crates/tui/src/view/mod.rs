//! Drawing the panel: a bar, a body that scrolls, a notice and hints.

mod bar;
mod content;
mod helping;
mod hints;
mod keys;
mod ledger;
mod options;
mod question;
mod review;
mod sheet;
mod window;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use querent_core::Millis;

pub use self::bar::clock;
use self::sheet::Sheet;
use self::window::Window;
use crate::content::Document;
use crate::line::{Line, Tone};
use crate::panel::{Layer, Page, PanelMode, Row};
use crate::{Action, InterviewHandle, Panel};

/// The cells that the panel may use. It takes fewer rows when it needs fewer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

/// What one frame leaves for the next, and for the mouse.
#[derive(Default)]
pub(crate) struct View {
    pub window: Window,
    targets: Vec<(usize, Range<usize>, Target)>,
    /// The most rows that this page has needed, so that the panel does not jump as previews change.
    tallest: usize,
    size: Option<Size>,
    /// Options' descriptions by width, since a long list is too much to wrap for every key.
    wrapped: HashMap<usize, HashMap<String, Arc<Document>>>,
    /// The first option that shows, when only some do.
    first_option: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Page(Page),
    Row(Row),
}

/// The rows given to each part. As the screen shrinks, the gap goes first, then the hints make
/// way for a notice, then the bar goes, and the body last.
struct Heights {
    bar: usize,
    body: usize,
    gap: usize,
    notice: usize,
    hints: usize,
}

impl Heights {
    fn share(height: usize, notice: usize) -> Self {
        const USABLE_BODY: usize = 3;
        let notice = notice.min(height / 3).max(usize::from(notice > 0 && height > 1));
        let bar = usize::from(height > USABLE_BODY + 1);
        let spare = height - bar - notice;
        let hints = usize::from(if notice > 0 { spare > USABLE_BODY } else { spare > 1 });
        let gap = usize::from(spare - hints > USABLE_BODY + 2);
        Self { bar, body: spare - hints - gap, gap, notice, hints }
    }
}

impl View {
    pub fn turn_page(&mut self) {
        *self = Self::default();
    }

    pub fn follow_cursor(&mut self) {
        self.window.follow_focus();
    }

    pub fn scroll_by(&mut self, rows: isize) {
        self.window.scroll_by(rows);
    }

    pub fn scroll_pages(&mut self, pages: isize) {
        self.window.scroll_pages(pages);
    }

    pub fn fits_notice(&self, text: &str) -> bool {
        self.size.is_none_or(|Size { width, height }| {
            let rows = Line::new(text, Tone::Text).wrap(width.saturating_sub(2)).len();
            Heights::share(height, rows + 1).notice > rows
        })
    }

    pub fn target_at(&self, x: usize, y: usize) -> Option<Target> {
        let hit = self.targets.iter().find(|(row, columns, _)| *row == y && columns.contains(&x));
        hit.map(|(.., target)| *target)
    }

    fn detail(&mut self, text: &str, cells: usize) -> Arc<Document> {
        let wrapped = self.wrapped.entry(cells).or_default();
        if let Some(known) = wrapped.get(text) {
            return known.clone();
        }
        let document = Arc::new(Document::from(Line::new(text, Tone::Muted).wrap(cells)));
        wrapped.entry(text.to_owned()).or_insert(document).clone()
    }
}

impl Panel {
    /// The next frame: at most `size.height` lines, none wider than `size.width`.
    pub fn draw(&mut self, desk: &dyn InterviewHandle, size: Size, now: Millis) -> Vec<Line> {
        let interview = desk.interview();
        self.catch_up(desk, now);
        self.documents.begin_frame(desk);
        if self.view.size.replace(size) != Some(size) {
            self.view.tallest = 0;
            self.view.wrapped.clear();
        }
        let margin = Line::blank(usize::from(size.width >= 20));
        let inner = size.width - 2 * margin.width();
        let notice = self.notices(desk, inner, now);
        // Sets the hints apart from the footer that an agent draws right under them.
        let has_base = self.host == PanelMode::Embedded && size.height >= 14;
        let heights = Heights::share(size.height - usize::from(has_base), notice.len());
        let bar = bar::lay_out(self, interview, size.width, now);

        let mut frame = Vec::new();
        self.view.targets.clear();
        if heights.bar > 0 {
            let tabs =
                bar.tabs.iter().map(|(columns, page)| (0, columns.clone(), Target::Page(*page)));
            self.view.targets.extend(tabs);
            frame.push(bar.line.clone());
        }
        let sheet = self.sheet(desk, inner - bar.ledger.width(), heights.body, &bar);
        self.view.tallest = self.view.tallest.max(sheet.lines.len()).max(bar.ledger.height());
        let shown = self.view.window.show(&sheet, self.view.tallest.min(heights.body));
        let more = shown.more().map(|more| {
            let key = self.key_for(if shown.below > 0 { Action::PageDown } else { Action::PageUp });
            Line::new(format!("{more} · {key}"), Tone::Muted)
        });
        let mut body = shown.rows;
        if heights.gap > 0 {
            body.insert(shown.fold, (more.clone().unwrap_or_default(), None));
        }
        let mut ledger = bar.ledger.window(self.page, body.len() - heights.gap).into_iter();
        for (line, row) in body {
            let (lead, page) = ledger.next().unwrap_or((Line::blank(bar.ledger.width()), None));
            let lead = margin.clone().join(lead);
            let (y, split) = (frame.len(), lead.width());
            self.view.targets.extend(page.map(|page| (y, 0..split, Target::Page(page))));
            let columns = split..split + sheet.row_width;
            self.view.targets.extend(row.map(|row| (y, columns, Target::Row(row))));
            frame.push(lead.join(line));
        }
        let hints = hints::line(self, desk, more.filter(|_| heights.gap == 0), inner);
        let footer =
            notice.into_iter().take(heights.notice).chain((heights.hints > 0).then_some(hints));
        frame.extend(footer.map(|line| margin.clone().join(line)));
        frame.extend(has_base.then(|| Line::new("─".repeat(size.width), Tone::Border)));
        frame.into_iter().map(|line| line.clip(size.width)).collect()
    }

    fn sheet(
        &mut self,
        desk: &dyn InterviewHandle,
        cells: usize,
        rows: usize,
        bar: &bar::Bar,
    ) -> Sheet {
        let interview = desk.interview();
        let mut sheet = Sheet::new(cells);
        match (&self.layer, self.entry(interview)) {
            (Layer::Keys, ..) => keys::write(self, desk, &mut sheet),
            (Layer::Aid(aid), Some(entry)) => helping::write(self, *aid, entry, desk, &mut sheet),
            (Layer::News(news), ..) => sheet.paragraph(Line::new(news, Tone::Text)),
            (Layer::Expanded(subject), Some(entry)) => {
                content::write_expanded(self, interview, entry, *subject, &mut sheet);
            }
            (.., Some(entry)) => {
                self.context_is_cut = false;
                question::introduce(self, interview, bar, &mut sheet);
                question::write(self, interview, entry, rows, &mut sheet);
            }
            (.., None) => review::write(self, interview, &mut sheet),
        }
        sheet
    }

    fn notices(&self, desk: &dyn InterviewHandle, cells: usize, now: Millis) -> Vec<Line> {
        let waiting = (Tone::Warning, "Waiting for you to stop typing…".to_owned());
        let waiting = self.arming.waits_for_typing(now).then_some(waiting);
        let passing =
            waiting.or(self.notice.clone()).or_else(|| question::verdict(self, desk.interview()));
        let lasting = desk.warning().map(|warning| (Tone::Warning, warning.to_owned()));
        let request = self.help.consultation.request.as_ref();
        let busy = request.map(|request| (Tone::Accent, request.activity().to_owned()));
        let notices = passing.into_iter().chain(busy).chain(lasting);
        notices.flat_map(|(tone, text)| Line::new(text, tone).wrap(cells)).collect()
    }
}
