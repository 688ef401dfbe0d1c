//! Drawing the panel: a bar, a body that scrolls, a notice and hints.

mod assist;
mod bar;
mod comments;
mod content;
mod fit;
mod hints;
mod keys;
mod marks;
mod options;
mod origin;
mod page_body;
mod question;
mod reader;
mod script;
mod secret;
mod sidebar;
mod summary;
mod unsent;
mod window;

use querent_config::keys::Action;
use querent_core::{Millis, text};

pub use self::bar::clock;
use self::fit::Fit;
use self::page_body::PageBody;
use crate::layout::{Heights, Size};
use crate::line::{Line, Tone};
use crate::panel::{ClickTarget, ExpandedContent, Layer, PanelMode, Passage};
use crate::{InterviewHandle, Panel};

/// On a narrower screen the sidebar gives way to a question whose options do not fit beside it.
const NARROWEST_WITH_FIXED_SIDEBAR: usize = 110;

impl Panel {
    /// The next frame: at most `size.height` lines, none wider than `size.width`.
    pub fn draw(&mut self, handle: &dyn InterviewHandle, size: Size, now: Millis) -> Vec<Line> {
        let interview = handle.interview();
        self.catch_up(handle, now);
        self.documents.begin_frame(handle);
        if self.viewport.size.replace(size) != Some(size) {
            self.viewport.tallest = 0;
            self.viewport.wrapped.clear();
        }
        let margin = Line::blank(usize::from(size.width >= 20));
        let inner = size.width - 2 * margin.width();
        let notice = self.notices(handle, inner, now);
        // Sets the hints apart from the footer that an agent draws right under them.
        let has_bottom_rule = self.mode == PanelMode::Embedded && size.height >= 14;
        let heights = Heights::share(size.height - usize::from(has_bottom_rule), notice.len());
        let (bar, body) = self.fit_page(handle, size.width, inner, heights.body, now);

        let mut frame = Vec::new();
        self.viewport.targets.clear();
        if heights.bar > 0 {
            let tabs = bar
                .tabs
                .iter()
                .map(|(columns, page)| (0, columns.clone(), ClickTarget::Page(*page)));
            self.viewport.targets.extend(tabs);
            frame.push(bar.line.clone());
        }
        self.viewport.tallest =
            self.viewport.tallest.max(body.lines.len()).max(bar.sidebar.height());
        let spare = heights.body.saturating_sub(self.viewport.tallest);
        let origin = origin::above_page(self, interview, inner, spare);
        frame.extend(origin.into_iter().map(|line| margin.clone().join(line)));
        let shown =
            window::show(&mut self.viewport.scroll, &body, self.viewport.tallest.min(heights.body));
        self.seen.record(&body.passages, &shown.whole, &shown.pinned);
        let hides_options = body.passages.iter().any(|(passage, lines)| {
            matches!(passage, Passage::Choice { .. }) && !shown.whole.contains(&lines.start)
        });
        let options = self.entry(interview).filter(|_| hides_options);
        let options =
            options.map(|entry| text::count(entry.question.choices().len(), "option") + " · ");
        let more = match (body.is_cut, shown.more()) {
            (true, Some(more)) => Some(format!("Cut to fit · {more}")),
            (true, None) => Some("Cut to fit".into()),
            (false, more) => more,
        };
        let more = more.map(|more| {
            let goes_down = shown.below > 0 || body.is_cut;
            let key = self.key_for(if goes_down { Action::PageDown } else { Action::PageUp });
            let key = if body.is_cut && shown.below == 0 { key + " shows all" } else { key };
            Line::new(format!("{}{more} · {key}", options.unwrap_or_default()), Tone::Muted)
        });
        let mut lines = shown.rows;
        if heights.gap > 0 {
            lines.insert(shown.fold, (more.clone().unwrap_or_default(), None));
        }
        let mut sidebar = bar.sidebar.window(self.page, lines.len() - heights.gap).into_iter();
        for (line, row) in lines {
            let (lead, page) = sidebar.next().unwrap_or((Line::blank(bar.sidebar.width()), None));
            let lead = margin.clone().join(lead);
            let (y, split) = (frame.len(), lead.width());
            self.viewport.targets.extend(page.map(|page| (y, 0..split, ClickTarget::Page(page))));
            let columns = split..split + body.row_width;
            self.viewport.targets.extend(row.map(|row| (y, columns, ClickTarget::PageRow(row))));
            frame.push(lead.join(line));
        }
        let hints = hints::line(self, handle, more.filter(|_| heights.gap == 0), inner);
        let footer =
            notice.into_iter().take(heights.notice).chain((heights.hints > 0).then_some(hints));
        frame.extend(footer.map(|line| margin.clone().join(line)));
        frame.extend(has_bottom_rule.then(|| Line::new("─".repeat(size.width), Tone::Border)));
        frame.into_iter().map(|line| line.clip(size.width)).collect()
    }

    /// The sidebar, the context and descriptions give way, in that order, until the options fit.
    fn fit_page(
        &mut self,
        handle: &dyn InterviewHandle,
        width: usize,
        cells: usize,
        rows: usize,
        now: Millis,
    ) -> (bar::Bar, PageBody) {
        self.viewport.hides_sidebar = false;
        self.short_names.update(handle.interview(), width);
        let mut bar = bar::lay_out(self, handle.interview(), width, now);
        let mut body = self.write_body(handle, cells - bar.sidebar.width(), rows, &bar, Fit::WHOLE);
        let may_go =
            bar.sidebar.width() > 0 && width < NARROWEST_WITH_FIXED_SIDEBAR && !self.in_sidebar;
        if may_go && body.needs.total > rows && body.needs.details.len() < rows {
            self.viewport.hides_sidebar = true;
            bar = bar::lay_out(self, handle.interview(), width, now);
            body = self.write_body(handle, cells, rows, &bar, Fit::WHOLE);
        }
        let fit = Fit::within(rows, &body.needs);
        self.viewport.is_amid_context = fit.is_some()
            && !self.viewport.may_cut()
            && self.viewport.scroll.top + rows <= body.context_end;
        if let Some(fit) = fit.filter(|_| self.viewport.may_cut()) {
            body = self.write_body(handle, body.cells, rows, &bar, fit);
        }
        self.viewport.is_cut_to_fit = body.is_cut;
        (bar, body)
    }

    fn write_body(
        &mut self,
        handle: &dyn InterviewHandle,
        cells: usize,
        rows: usize,
        bar: &bar::Bar,
        fit: Fit,
    ) -> PageBody {
        let interview = handle.interview();
        let mut body = PageBody::new(cells);
        body.fit = fit;
        match (&self.layer, self.entry(interview)) {
            _ if let Some(key) = self.reader_key(interview) => {
                reader::write(self, key, interview, rows, &mut body)
            }
            (Layer::Keys, ..) => keys::write(self, handle, &mut body),
            (Layer::Assist(page), Some(entry)) => {
                assist::write(self, *page, entry, handle, &mut body)
            }
            (Layer::Unsent(at), _) => unsent::write_list(self, *at, interview, &mut body),
            (Layer::AcceptAll(list), _) => summary::write_accept_list(list, interview, &mut body),
            (Layer::Message(message), ..) => body.paragraph(Line::new(message, Tone::Text)),
            (Layer::Expanded(ExpandedContent::Origin), _) => {
                origin::write_expanded(self, interview, &mut body)
            }
            (.., Some(entry)) if self.script.is_some() => {
                script::write(self, entry, rows, &mut body)
            }
            (.., Some(entry)) => {
                self.context_is_cut = false;
                question::introduce(self, interview, bar, &mut body);
                question::write(self, interview, entry, rows, &mut body);
            }
            (.., None) => summary::write(self, interview, &mut body),
        }
        body
    }

    fn notices(&self, handle: &dyn InterviewHandle, cells: usize, now: Millis) -> Vec<Line> {
        let waiting = (Tone::Warning, "Waiting for you to stop typing…".to_owned());
        let waiting = self.arming.waits_for_typing(now).then_some(waiting);
        let transient = waiting
            .or(self.notice.clone())
            .or_else(|| question::number_notice(self, handle.interview()));
        let warning_notice = handle.warning().map(|warning| (Tone::Warning, warning.to_owned()));
        let request = self.assist.client.request.as_ref();
        let busy = request.map(|request| (Tone::Accent, request.activity().to_owned()));
        let pasting = self.is_pasting.then(|| (Tone::Accent, "Reading the clipboard…".to_owned()));
        let failure = self.assist.failure.as_ref().map(|(position, why)| {
            let name = handle.interview().entries[*position].question.shown_name();
            let about =
                (self.position() != Some(*position)).then(|| format!("Model help for “{name}”: "));
            (Tone::Error, about.unwrap_or_default() + why)
        });
        let notices =
            transient.into_iter().chain(failure).chain(pasting).chain(busy).chain(warning_notice);
        notices.flat_map(|(tone, text)| Line::new(text, tone).wrap(cells)).collect()
    }
}
